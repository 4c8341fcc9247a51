//! The checks on what scripts pass in. Each gives the value, or the cause and the fix.

use std::ops::RangeInclusive;
use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;

use super::{Class, Dim2, Dim3, Dimension, Result};
use crate::engine;

/// The limit on coordinates, distances and times. Its square still fits an `f32`.
pub const LARGEST: f64 = 1e9;

/// For [`number`], where only being finite limits it.
pub const ZERO_OR_MORE: RangeInclusive<f64> = 0.0..=f64::MAX;

/// For [`number`], where `INF` means no limit.
pub const ZERO_TO_INF: RangeInclusive<f64> = 0.0..=f64::INFINITY;

#[inline]
pub fn number(name: &str, value: f64, range: RangeInclusive<f64>) -> Result<f64> {
    if range.contains(&value) {
        return Ok(value);
    }
    let wanted = match range.into_inner() {
        (least, f64::INFINITY) => format!("{least} or more, or INF for no limit"),
        (least, f64::MAX) => format!("a finite number, {least} or more"),
        (least, most) => format!("a number from {least} to {most}"),
    };
    // Debug formatting keeps 1e300 short.
    let value = format!("{value:?}");
    Err(refusal(name, value.trim_end_matches(".0"), &wanted))
}

#[inline]
pub fn count(name: &str, value: i64, range: RangeInclusive<i64>) -> Result<i64> {
    if range.contains(&value) {
        return Ok(value);
    }
    let wanted = match range.into_inner() {
        (least, i64::MAX) => format!("{least} or more"),
        (least, most) => format!("a number from {least} to {most}"),
    };
    Err(refusal(name, value, &wanted))
}

/// The bits of 32 layers. A negative number is welcome, since `~1` means all but the first.
pub fn mask(name: &str, value: i64) -> Result<u32> {
    let bits = u32::try_from(value).or(i32::try_from(value).map(i32::cast_unsigned));
    bits.map_err(|_| refusal(name, value, "bits for layers 1 to 32"))
}

/// The item of `all` that the constant `value` numbers. `prefix` starts the constants' names.
pub fn choice<T: Copy>(name: &str, value: i64, prefix: &str, all: &[T]) -> Result<T> {
    let chosen = usize::try_from(value).ok().and_then(|index| all.get(index));
    chosen
        .copied()
        .ok_or_else(|| no_constant(name, value, prefix))
}

pub fn no_constant(name: &str, value: i64, prefix: &str) -> String {
    refusal(name, value, &format!("one of the {prefix} constants"))
}

/// Whether a point's coordinates are within [`LARGEST`].
#[inline]
pub fn is_in_bounds(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(LARGEST as f32)).all()
}

#[inline]
pub fn point<D: Dimension>(name: &str, value: D::Vector) -> Result<Vec3> {
    let point = Some(D::to_core(value)).filter(|&point| is_in_bounds(point));
    let wanted = || format!("finite coordinates, at most {LARGEST:e} from 0");
    point.ok_or_else(|| refusal(name, value, &wanted()))
}

/// A Vector2 or a Vector3, for classes that serve both dimensions.
pub fn any_point(name: &str, value: &Variant) -> Result<Vec3> {
    match value.get_type() {
        VariantType::VECTOR2 => point::<Dim2>(name, value.to()),
        VariantType::VECTOR3 => point::<Dim3>(name, value.to()),
        _ => Err(wrong_type(name, value, "a Vector2 or a Vector3")),
    }
}

/// What a question is about.
pub enum NodeOrPoint<D: Dimension> {
    Node(Gd<D::Node>),
    Point(Vec3),
}

pub fn node_or_point<D: Dimension>(name: &str, value: &Variant) -> Result<NodeOrPoint<D>> {
    if let Ok(given) = value.try_to_relaxed() {
        return point::<D>(name, given).map(NodeOrPoint::Point);
    }
    let wanted = || format!("a {} or a {}", D::NODE_CLASS, D::pick("Vector2", "Vector3"));
    let node = value.try_to().map(NodeOrPoint::Node);
    node.map_err(|_| wrong_type(name, value, &wanted()))
}

/// A live engine object of class `T`.
pub fn object<T: GodotClass>(name: &str, value: &Variant) -> Result<Gd<T>> {
    let refuse = |_| wrong_type(name, value, &format!("a {}", T::class_id()));
    value.try_to().map_err(refuse)
}

/// The Wits object in `value`, if it is a live `T`.
pub fn instance_in<T: Class>(value: &Variant) -> Option<Rc<T>> {
    super::instance(value.try_to::<Gd<Object>>().ok()?.instance_id_unchecked())
}

/// A live node of class `T` that is inside the tree, where only the main thread may look at it.
pub fn node_in_tree<T: Inherits<Node>>(name: &str, value: &Variant) -> Result<Gd<T>> {
    let node = value.try_to().map_err(|_| no_node::<T>(name, value))?;
    in_tree(name, engine::status(&node).is_some())?;
    main_thread("it").map(|()| node)
}

/// The id of a node to look up. A freed one is no mistake here: it is simply not found.
pub fn node_to_find(name: &str, value: &Variant) -> Result<Option<InstanceId>> {
    match value.try_to::<Gd<Node>>() {
        Ok(node) => Ok(Some(node.instance_id())),
        Err(_) if is_freed(value) => Ok(None),
        Err(_) => Err(no_node::<Node>(name, value)),
    }
}

/// A node, or none for null. A freed one is none too: an arrow may outlive its archer.
pub fn optional_node(name: &str, value: &Variant) -> Result<Option<Gd<Node>>> {
    match value.try_to() {
        Ok(node) => Ok(Some(node)),
        Err(_) if value.is_nil() || is_freed(value) => Ok(None),
        Err(_) => Err(wrong_type(name, value, "a node, or null")),
    }
}

pub fn in_tree(name: &str, is_in_tree: bool) -> Result {
    let refusal = || format!("{name} is outside the tree. Add it with add_child first.");
    is_in_tree.then_some(()).ok_or_else(refusal)
}

/// The thread rule: what touches the scene tree runs on the main thread.
#[inline]
pub fn main_thread(what: &str) -> Result {
    let refuse = || {
        format!(
            "{what} was called from another thread, but works on the main thread only. Use \
             call_deferred or set_deferred, or ask on the main thread and keep the answer."
        )
    };
    engine::is_main_thread().then_some(()).ok_or_else(refuse)
}

/// An array of any type, or a packed array.
pub fn array(name: &str, value: &Variant) -> Result<AnyArray> {
    let unpack = |_| value.try_to_relaxed().map(VarArray::upcast_any_array);
    let array = value.try_to().or_else(unpack);
    array.map_err(|_| wrong_type(name, value, "an array"))
}

/// Each item of the array `name`, which `read` gives or refuses.
pub fn items<T>(
    name: &str,
    array: &AnyArray,
    wanted: &str,
    read: impl Fn(&Variant) -> Option<T>,
) -> Result<Vec<T>> {
    let read = |(index, item): (usize, Variant)| {
        read(&item).ok_or_else(|| format!("{name}[{index}] is {}. Use {wanted}.", kind_of(&item)))
    };
    array.iter_shared().enumerate().map(read).collect()
}

/// An int or a float.
pub fn number_in(value: &Variant) -> Option<f64> {
    match value.get_type() {
        VariantType::INT => Some(value.to::<i64>() as f64),
        VariantType::FLOAT => Some(value.to()),
        _ => None,
    }
}

pub fn wrong_type(name: &str, value: &Variant, wanted: &str) -> String {
    refusal(name, kind_of(value), wanted)
}

#[cold]
pub fn refusal(name: &str, value: impl std::fmt::Display, wanted: &str) -> String {
    format!("{name} cannot be {value}. Use {wanted}.")
}

/// As GDScript spells it.
pub fn type_name(kind: VariantType) -> String {
    godot::global::type_string(kind.ord().into()).to_string()
}

fn no_node<T: GodotClass>(name: &str, value: &Variant) -> String {
    let (found, wanted) = (kind_of(value), T::class_id());
    format!("{name} is {found}. Pass a {wanted} that still exists.")
}

fn is_freed(value: &Variant) -> bool {
    value.get_type() == VariantType::OBJECT && !value.booleanize()
}

fn kind_of(value: &Variant) -> String {
    match (value.get_type(), value.try_to::<Gd<Object>>()) {
        (VariantType::NIL, _) => "null".to_owned(),
        (_, Ok(object)) => format!("a {}", object.get_class()),
        (VariantType::OBJECT, _) => "a freed object".to_owned(),
        (other, _) => format!("of type {}", type_name(other)),
    }
}
