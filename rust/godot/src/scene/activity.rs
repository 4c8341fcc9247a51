//! Pause and `process_mode`.
//!
//! A disabled node is not there at all, just as its body is not in the physics world. A paused node
//! does nothing, but can still be seen and followed.

use godot::classes::node::ProcessMode;
use godot::prelude::*;

use super::ancestry;
use crate::engine::{self, NodeStatus};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Activity {
    /// It is freed, queued for deletion, outside the tree or disabled.
    Absent,
    Paused,
    Running,
}

impl Activity {
    #[inline]
    pub fn of<T: Inherits<Node>>(node: &Gd<T>) -> Self {
        engine::status(node).map_or(Self::Absent, |status| Self::from_status(node, status))
    }

    #[inline]
    pub fn from_status<T: Inherits<Node>>(node: &Gd<T>, status: NodeStatus) -> Self {
        match status.is_queued_for_deletion {
            true => Self::Absent,
            false => Self::until_freed(node, status),
        }
    }

    /// For our own nodes, which work on while they are queued for deletion, as scripts do.
    #[inline]
    pub(super) fn until_freed<T: Inherits<Node>>(node: &Gd<T>, status: NodeStatus) -> Self {
        if status.can_process {
            return Self::Running;
        }
        let mut modes = ancestry(&node.clone().upcast()).map(|node| node.get_process_mode());
        match modes.find(|&mode| mode != ProcessMode::INHERIT) {
            Some(ProcessMode::DISABLED) => Self::Absent,
            _ => Self::Paused,
        }
    }

    pub fn is_disabled(node: &Gd<Node>) -> bool {
        engine::status(node).is_some_and(|status| !Self::until_freed(node, status).is_present())
    }

    #[inline]
    pub fn is_present(self) -> bool {
        self != Self::Absent
    }

    /// Whether an agent in this state may hold a turn or a claim that `giver` hands out. One who is
    /// paused may not keep it from others while the giver runs on.
    pub fn may_hold_from(self, giver: Self) -> bool {
        self.is_present() && giver.is_present() && self >= giver
    }
}

pub fn activity_of(node: InstanceId) -> Activity {
    engine::node(node).map_or(Activity::Absent, |node| Activity::of(&node))
}
