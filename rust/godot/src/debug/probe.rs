//! Questions to a node that a script may free at any moment.

use glam::Vec3;
use godot::prelude::*;

use crate::arguments::live;
use crate::space::{Space, Space2D, Space3D};

/// A node, looked up afresh for each question. Once it is freed, it has no answers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Probe(pub InstanceId);

impl Probe {
    pub fn of<T: GodotClass>(node: &Gd<T>) -> Self {
        Self(node.instance_id_unchecked())
    }

    /// The node in `value`, if it lives.
    pub fn read(value: &Variant) -> Option<Self> {
        value.try_to().ok().map(|node: Gd<Node>| Self::of(&node))
    }

    /// The node, if it is a `T` inside the tree.
    pub fn node<T: Inherits<Node>>(self) -> Option<Gd<T>> {
        live::<T>(self.0).filter(|node| node.upcast_ref::<Node>().is_inside_tree())
    }

    pub fn is_in_tree(self) -> bool {
        self.node::<Node>().is_some()
    }

    pub fn get(self, property: &str) -> Variant {
        live::<Object>(self.0).map_or_else(Variant::nil, |node| node.get(property))
    }

    pub fn call(self, method: &str) -> Variant {
        self.call_with(method, &[])
    }

    /// Calls a method that takes a node.
    pub fn about(self, method: &str, other: Self) -> Variant {
        let other = other.node::<Node>();
        other.map_or_else(Variant::nil, |other| self.call_with(method, vslice![other]))
    }

    pub fn call_with(self, method: &str, arguments: &[Variant]) -> Variant {
        let answer = live::<Object>(self.0).map(|mut node| node.try_call(method, arguments));
        answer.and_then(Result::ok).unwrap_or_default()
    }

    pub fn position(self) -> Option<Vec3> {
        let in_3d = self.node().map(|node| Space3D::position(&node));
        in_3d.or_else(|| self.node().map(|node| Space2D::position(&node)))
    }

    /// Itself or the nearest node above it that is a Node2D or Node3D.
    pub fn body(self) -> Option<Self> {
        let mut line = std::iter::successors(self.node::<Node>(), |node| node.get_parent());
        let is_spatial = |node: &Gd<Node>| {
            node.clone().try_cast::<Node3D>().is_ok() || node.clone().try_cast::<Node2D>().is_ok()
        };
        line.find(is_spatial).map(|node| Self::of(&node))
    }

    pub fn name(self) -> String {
        live::<Node>(self.0).map_or_else(String::new, |node| node.get_name().to_string())
    }
}

/// Reads an answer. One of another type counts as none.
pub trait Answer {
    fn number(&self) -> Option<f32>;
    fn is_true(&self) -> bool;
    fn point(&self) -> Option<Vec3>;
    fn points(&self) -> Vec<Vec3>;
    fn nodes(&self) -> Vec<Probe>;
    fn words(&self) -> Vec<String>;
}

impl Answer for Variant {
    fn number(&self) -> Option<f32> {
        match self.get_type() {
            VariantType::FLOAT => Some(self.to::<f64>() as f32).filter(|n| n.is_finite()),
            VariantType::INT => Some(self.to::<i64>() as f32),
            _ => None,
        }
    }

    fn is_true(&self) -> bool {
        self.booleanize()
    }

    fn point(&self) -> Option<Vec3> {
        let point = match self.get_type() {
            VariantType::VECTOR2 => Space2D::to_core(self.to()),
            VariantType::VECTOR3 => Space3D::to_core(self.to()),
            _ => return None,
        };
        point.is_finite().then_some(point)
    }

    fn points(&self) -> Vec<Vec3> {
        // By type, since a packed array converts to any other.
        if self.get_type() == VariantType::PACKED_VECTOR3_ARRAY {
            let points = self.to::<PackedVector3Array>();
            return points.to_vec().into_iter().map(Space3D::to_core).collect();
        }
        let points = self.try_to::<PackedVector2Array>().unwrap_or_default();
        points.to_vec().into_iter().map(Space2D::to_core).collect()
    }

    fn nodes(&self) -> Vec<Probe> {
        let Ok(nodes) = self.try_to::<AnyArray>() else {
            return Vec::new();
        };
        let nodes = nodes.iter_shared();
        nodes.filter_map(|node| Probe::read(&node)).collect()
    }

    fn words(&self) -> Vec<String> {
        let words = self.try_to::<PackedStringArray>().unwrap_or_default();
        words.as_slice().iter().map(GString::to_string).collect()
    }
}
