//! Checks on what scripts pass to sensors. Each failure is reported here.

use glam::Vec3;
use godot::prelude::*;

use super::dimension::Dimension;
use crate::arguments::{is_freed, wrong_type};
use crate::report;

/// The limit on distances, coordinates and times. Its square still fits an `f32`.
pub const LARGEST: f64 = 1e9;
pub const MAIN_THREAD_ONLY: &str =
    "inside the tree, it works on the main thread only. Use call_deferred.";
const MAX_AIM_POINTS: usize = 32;
const MAX_GROUPS: usize = 64;

/// A node or a place that a one-off question is about.
pub enum Subject<S: Dimension> {
    Node(Gd<S::Node>),
    Point(Vec3),
}

pub fn subject<S: Dimension>(sensor: &Gd<Node>, given: &Variant) -> Option<Subject<S>> {
    if let Ok(point) = given.try_to_relaxed::<S::Vector>() {
        return (self::point::<S>("the point", point).map(Subject::Point))
            .map_err(|message| report::error(sensor, message))
            .ok();
    }
    let node = given.try_to().ok().map(Subject::Node);
    if node.is_none() {
        let wanted = format!("a Node{0} or a Vector{1}", S::SUFFIX, &S::SUFFIX[..1]);
        report::error(sensor, wrong_type("the target", given, &wanted));
    }
    node
}

pub fn target<S: Dimension>(sensor: &Gd<Node>, given: &Variant) -> Option<Gd<S::Node>> {
    let node = given.try_to().ok();
    if node.is_none() {
        let wanted = format!("a Node{}", S::SUFFIX);
        report::error(sensor, wrong_type("the target", given, &wanted));
    }
    node
}

/// A node, or none for null. A freed one is none too: an arrow may outlive its archer.
pub fn optional_node(name: &str, given: &Variant) -> Result<Option<Gd<Node>>, String> {
    match given.try_to() {
        Ok(node) => Ok(Some(node)),
        Err(_) if given.is_nil() || is_freed(given) => Ok(None),
        Err(_) => Err(wrong_type(name, given, "a node, or null")),
    }
}

pub fn point<S: Dimension>(name: &str, given: S::Vector) -> Result<Vec3, String> {
    let point = S::to_core(given);
    if point.is_finite() && point.abs().max_element() <= LARGEST as f32 {
        Ok(point)
    } else {
        Err(format!(
            "{name} cannot be {given}. Use coordinates within {LARGEST} of zero."
        ))
    }
}

pub fn amount(name: &str, given: f64, largest: f64) -> Result<f64, String> {
    if (0.0..=largest).contains(&given) {
        Ok(given)
    } else {
        Err(format!(
            "{name} cannot be {given:?}. Use a number from 0 to {largest}."
        ))
    }
}

pub fn aim_points<S: Dimension>(given: &[S::Vector]) -> Result<(), String> {
    if given.len() > MAX_AIM_POINTS {
        return Err(format!(
            "aim_points has {} points. Use at most {MAX_AIM_POINTS}.",
            given.len()
        ));
    }
    (given.iter()).try_for_each(|&offset| point::<S>("an aim point", offset).map(drop))
}

pub fn axis<S: Dimension>(given: i64) -> Result<(), String> {
    let refusal = || format!("forward_axis cannot be {given}. Use a FORWARD_ constant.");
    S::AXES.contains(&given).then_some(()).ok_or_else(refusal)
}

pub fn mask(given: i64) -> Result<(), String> {
    let refusal = |_| format!("occlusion_mask cannot be {given}. Use bits for layers 1 to 32.");
    // `~1` is the usual way to write "all but layer 1".
    (u32::try_from(given)
        .map(drop)
        .or(i32::try_from(given).map(drop)))
    .map_err(refusal)
}

/// The inspector passes through an empty name while one is typed, and shows a warning for it.
pub fn group(given: &StringName) -> Result<(), String> {
    if given.is_empty() && !godot::init::is_editor_hint() {
        return Err("target_group cannot be empty. Name the group that the targets are in.".into());
    }
    Ok(())
}

pub fn groups(given: &PackedStringArray) -> Result<(), String> {
    if given.len() > MAX_GROUPS {
        return Err(format!(
            "ignored_groups has {} names. Use at most {MAX_GROUPS}.",
            given.len()
        ));
    }
    if given.as_slice().iter().any(GString::is_empty) && !godot::init::is_editor_hint() {
        return Err("ignored_groups cannot hold an empty name. Remove it, or name a group.".into());
    }
    Ok(())
}

pub fn names(groups: &PackedStringArray) -> Vec<StringName> {
    groups.as_slice().iter().map(StringName::from).collect()
}

/// Reports the failure, if it is one.
pub fn accept<T>(sensor: &Gd<Node>, checked: Result<T, String>) -> Option<T> {
    checked
        .map_err(|message| report::error(sensor, message))
        .ok()
}
