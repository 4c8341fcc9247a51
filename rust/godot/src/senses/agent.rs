//! Which nodes make up a sensor's own agent, and which make up a target.

use glam::Vec3;
use godot::classes::{PhysicsBody2D, PhysicsBody3D};
use godot::prelude::*;
use wits_core::senses::{Id, IdSet, Target};

use super::dimension::{Dimension, cast, frame_of};
use super::direct::Live;

/// The metadata in which a target keeps its visibility factor.
pub const VISIBILITY: &str = "wits_visibility";

/// Whose sensor it is.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Agent {
    pub id: Option<InstanceId>,
    /// Whether everything under it is part of it. A mere parent may be the whole level.
    pub is_certain: bool,
    /// The static body or area above a mere parent: a turret's base, or else a floor or a room.
    pub shell: Option<InstanceId>,
}

impl Agent {
    /// The `chosen` node, else the body that carries `sensor`, else its parent.
    pub fn of<S: Dimension>(sensor: &Gd<Node>, chosen: Option<InstanceId>) -> Self {
        let certain = live(chosen).or_else(|| carrier::<S>(sensor));
        let mut above = ancestry(sensor).skip(1).filter(|_| certain.is_none());
        Self {
            is_certain: certain.is_some(),
            shell: (above.find(|node| S::rid(node).is_some())).map(|node| node.instance_id()),
            id: (certain.or_else(|| sensor.get_parent())).map(|node| node.instance_id()),
        }
    }

    pub fn node(&self) -> Option<Gd<Node>> {
        live(self.id)
    }

    /// The ids of `sensor`, the nodes above it and the agent's parts.
    pub fn own_ids(&self, sensor: &Gd<Node>) -> IdSet {
        let mut ids: Vec<_> = ancestry(sensor).map(|node| id_of(&node)).collect();
        let mut parts = Vec::from_iter(self.node().filter(|_| self.is_certain));
        while let Some(part) = parts.pop() {
            ids.push(id_of(&part));
            parts.extend(part.get_children().iter_shared());
        }
        IdSet::new(ids)
    }
}

/// A target, with what was found out about its body.
pub struct Body<S: Dimension> {
    pub node: Gd<S::Node>,
    pub id: Id,
    collider: Id,
    /// In its own axes.
    middle: Vec3,
}

impl<S: Dimension> Body<S> {
    /// The node must be inside the tree.
    pub fn of(node: Gd<S::Node>) -> Self {
        let plain = node.clone().upcast::<Node>();
        let middle =
            find_middle::<S>(&plain).map(|at| frame_of::<S>(&node).inverse().transform_point3(at));
        Self {
            node,
            id: id_of(&plain),
            collider: body_id::<S>(&plain),
            middle: middle
                .filter(|middle| middle.is_finite())
                .unwrap_or_default(),
        }
    }

    /// `live` is its node, inside the tree. `visibility` is the name [`VISIBILITY`], if it matters.
    #[inline]
    pub fn read(&self, live: &Live<S::Node>, visibility: Option<&StringName>) -> Target {
        let frame = S::frame(live);
        let visibility = visibility.filter(|name| live.has_meta(name));
        Target {
            id: self.id,
            body: self.collider,
            position: frame.translation.into(),
            centre: frame.transform_point3(self.middle),
            visibility: visibility.map_or(1.0, |name| self.visibility(name)),
        }
    }

    fn visibility(&self, name: &StringName) -> f32 {
        let node = self.node.upcast_ref::<Node>();

        let factor = node.get_meta(name).try_to_relaxed::<f64>().unwrap_or(1.0);
        if factor.is_nan() {
            1.0
        } else {
            factor.clamp(0.0, 1e6) as f32
        }
    }
}

pub fn id_of<T: GodotClass>(node: &Gd<T>) -> Id {
    node.instance_id_unchecked().to_i64()
}

pub fn live(id: Option<InstanceId>) -> Option<Gd<Node>> {
    Gd::try_from_instance_id(id?).ok()
}

pub fn node_of<T: GodotClass>(id: Id) -> Option<Gd<T>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(id)?).ok()
}

/// Whether `inner` is `outer` or lies under it.
pub fn holds(outer: &Gd<Node>, inner: &Gd<Node>) -> bool {
    id_of(outer) == id_of(inner) || outer.is_ancestor_of(inner)
}

pub fn is_in_any(node: &Node, groups: &[StringName]) -> bool {
    groups.iter().any(|group| node.is_in_group(group))
}

/// `node`, its parent, and so on.
pub fn ancestry(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(Some(node.clone()), |node| node.get_parent())
}

/// The body that `node` is or is part of, or else `node` itself.
pub fn body_id<S: Dimension>(node: &Gd<Node>) -> Id {
    let collider = (!is_body(node)).then(|| carrier::<S>(node));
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
fn carrier<S: Dimension>(node: &Gd<Node>) -> Option<Gd<Node>> {
    let mut above = ancestry(node).skip(1).enumerate();
    let body = above.find(|(_, node)| is_body(node));
    let body = body.filter(|(steps, body)| *steps == 0 || !is_static(body));
    let area = || node.get_parent().filter(|parent| S::rid(parent).is_some());
    body.map(|(_, body)| body).or_else(area)
}

/// The global middle of the first collision shape of the node,
/// else of a body just under it, else its first picture.
fn find_middle<S: Dimension>(target: &Gd<Node>) -> Option<Vec3> {
    let among = |nodes: &Array<Gd<Node>>, middle: fn(&Gd<Node>) -> Option<Vec3>| {
        let mut nodes = nodes.iter_shared();
        nodes.find_map(|node| {
            let local = middle(&node).filter(|_| node.is_inside_tree())?;
            Some(frame_of::<S>(&cast(&node)?).transform_point3(local))
        })
    };
    let children = target.get_children();
    let of_child_body = || {
        let mut bodies = children.iter_shared().filter(is_body);
        bodies.find_map(|body| among(&body.get_children(), S::shape_middle))
    };
    among(&children, S::shape_middle)
        .or_else(of_child_body)
        .or_else(|| among(&children, S::picture_middle))
}
