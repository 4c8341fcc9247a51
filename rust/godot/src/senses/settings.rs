//! The settings and warnings that every kind of sensor has.

use godot::prelude::*;

use crate::scene::rule::{self, Rule};
use crate::scene::{Base, Dimension};

const MAX_GROUPS: usize = 64;

/// The inspector passes through an empty name while one is typed, so only a game refuses that.
pub fn group_rule() -> Rule<StringName, StringName> {
    rule::checked(
        |name, group: &StringName| match is_missing(group.is_empty()) {
            true => Err(format!(
                "{name} cannot be empty. Name the group that the targets are in."
            )),
            false => Ok(()),
        },
    )
}

pub fn groups_rule() -> Rule<PackedStringArray, PackedStringArray> {
    rule::checked(|name, groups: &PackedStringArray| {
        if groups.len() > MAX_GROUPS {
            return Err(format!(
                "{name} has {} names. Use at most {MAX_GROUPS}.",
                groups.len()
            ));
        }
        match is_missing(groups.as_slice().iter().any(GString::is_empty)) {
            true => Err(format!(
                "{name} cannot hold an empty name. Remove it, or name a group."
            )),
            false => Ok(()),
        }
    })
}

pub fn group_names(groups: &PackedStringArray) -> Vec<StringName> {
    groups.as_slice().iter().map(StringName::from).collect()
}

pub fn is_in_any(node: &Node, groups: &[StringName]) -> bool {
    groups.iter().any(|group| node.is_in_group(group))
}

/// A sensor under a plain `Node`, or a node of the other dimension, stays behind when its agent
/// moves.
pub fn placement_warning<D: Dimension>(sensor: &Base) -> Option<String> {
    let (parent, class) = (sensor.node()?.get_parent()?, D::NODE_CLASS);
    (!parent.is_class(class) && !parent.is_class("Viewport")).then(|| {
        format!(
            "The parent is not a {class}, so this does not move with it. Put it under the agent's \
             {class}."
        )
    })
}

fn is_missing(is_empty: bool) -> bool {
    is_empty && !godot::init::is_editor_hint()
}
