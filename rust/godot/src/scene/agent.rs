//! Which nodes make up an agent, and finding its mover or its brain.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::{PhysicsBody2D, PhysicsBody3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::{Class, Dimension, ancestry, cast, id_of};
use crate::engine;

/// The character that a sensor or a hit box belongs to.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Agent {
    pub id: Option<InstanceId>,
    /// Whether everything under it is part of it. A mere parent may be the whole level.
    pub is_certain: bool,
    /// The static body or area above a mere parent: a turret's base, or else a floor or a room.
    pub enclosing: Option<InstanceId>,
}

impl Agent {
    /// The `chosen` node, else the body that carries `part`, else its parent.
    pub fn of<D: Dimension>(part: &Gd<Node>, chosen: Option<InstanceId>) -> Self {
        let certain = chosen.and_then(engine::node).or_else(|| carrier::<D>(part));
        let mut above = ancestry(part).skip(1).filter(|_| certain.is_none());
        Self {
            is_certain: certain.is_some(),
            enclosing: (above.find(|node| D::rid(node).is_some())).map(|node| node.instance_id()),
            id: (certain.or_else(|| part.get_parent())).map(|node| node.instance_id()),
        }
    }

    pub fn node(&self) -> Option<Gd<Node>> {
        engine::node(self.id?)
    }

    /// The agent, unless it is a mere parent.
    pub fn certain_node(&self) -> Option<Gd<Node>> {
        self.node().filter(|_| self.is_certain)
    }
}

/// The agent's first child of class `T`: its mover, its brain or its attack queue.
pub fn part_of<T: Class>(agent: &Gd<Node>) -> Option<Rc<T>> {
    let children = agent.get_children();
    (children.iter_shared()).find_map(|child| super::instance(child.instance_id_unchecked()))
}

/// `node`, or the nearest node above it, that is a Node2D or a Node3D.
pub fn spatial_node(node: &Gd<Node>) -> Option<Gd<Node>> {
    ancestry(node).find(|node| node.is_class("Node3D") || node.is_class("Node2D"))
}

/// The body that `node` is or is part of, or else `node` itself.
pub fn body_id<D: Dimension>(node: &Gd<Node>) -> i64 {
    let collider = (!is_body(node)).then(|| carrier::<D>(node));
    id_of(collider.flatten().as_ref().unwrap_or(node))
}

pub fn is_body(node: &Gd<Node>) -> bool {
    cast::<PhysicsBody3D>(node).is_some() || cast::<PhysicsBody2D>(node).is_some()
}

pub fn is_static(node: &Gd<Node>) -> bool {
    node.is_class("StaticBody3D") || node.is_class("StaticBody2D")
}

/// The nearest body above `node`, else its parent if that is an area.
///
/// A static body or an area further up than the parent is passed over: it may be a whole level.
fn carrier<D: Dimension>(node: &Gd<Node>) -> Option<Gd<Node>> {
    let mut above = ancestry(node).skip(1).enumerate();
    let body = above.find(|(_, node)| is_body(node));
    let body = body.filter(|(steps, body)| *steps == 0 || !is_static(body));
    let area = || node.get_parent().filter(|parent| D::rid(parent).is_some());
    body.map(|(_, body)| body).or_else(area)
}

/// The node that each mover in the tree drives, and how many movers each such node has.
#[derive(Default)]
struct Driven {
    by_mover: RefCell<FxHashMap<InstanceId, InstanceId>>,
    movers: RefCell<FxHashMap<InstanceId, u32>>,
}

/// Notes which node a mover drives, for the layers that know nothing of movers.
pub fn set_driven(mover: InstanceId, node: Option<InstanceId>) {
    let driven = engine::global::<Driven>();
    let (mut by_mover, mut movers) = (driven.by_mover.borrow_mut(), driven.movers.borrow_mut());
    if let Some(old) = by_mover.remove(&mover)
        && let Some(others @ 1..) = movers.remove(&old).map(|count| count - 1)
    {
        movers.insert(old, others);
    }
    if let Some(node) = node {
        by_mover.insert(mover, node);
        *movers.entry(node).or_default() += 1;
    }
}

/// Whether a mover drives `node`. Unlike [`part_of`], it does not go through the node's children.
pub fn is_driven(node: &Gd<Node>) -> bool {
    let driven = engine::global::<Driven>();
    (driven.movers.borrow()).contains_key(&node.instance_id_unchecked())
}
