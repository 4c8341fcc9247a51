//! Reading a target: where it is, where its middle is, and how visible it is.

use glam::Vec3;
use godot::classes::{
    CollisionPolygon2D, CollisionShape2D, CollisionShape3D, ConvexPolygonShape2D,
    ConvexPolygonShape3D, GeometryInstance3D,
};
use godot::prelude::*;
use wits_core::senses::{Id, Target};

use crate::engine;
use crate::scene::agent::{body_id, is_body};
use crate::scene::{Dim2, Dim3, Dimension, cast, id_of};
use crate::senses::shapes::outline_of;

/// The metadata in which a target keeps its visibility factor.
pub const VISIBILITY: &str = "wits_visibility";

/// A target, with what was found out about its body.
pub struct TargetNode<D: Dimension> {
    pub node: Gd<D::Node>,
    body: Id,
    /// In its own axes.
    middle: Vec3,
}

impl<D: Dimension> TargetNode<D> {
    /// The node must be inside the tree.
    pub fn of(node: Gd<D::Node>) -> Self {
        let plain = node.clone().upcast::<Node>();
        let middle = find_middle::<D>(&plain).zip(D::transform(&node));
        let middle = middle.map(|(middle, own)| own.inverse().transform_point3(middle));
        Self {
            node,
            body: body_id::<D>(&plain),
            middle: middle.filter(|it| it.is_finite()).unwrap_or_default(),
        }
    }

    #[inline]
    pub fn id(&self) -> Id {
        id_of(&self.node)
    }

    /// The node must be inside the tree. `visibility` is the name [`VISIBILITY`], if it matters.
    #[inline]
    pub fn read(&self, visibility: Option<&StringName>) -> Option<Target> {
        let transform = D::transform(&self.node)?;
        let visibility = visibility.filter(|name| engine::has_meta(&self.node, name));
        Some(Target {
            id: self.id(),
            body: self.body,
            position: transform.translation.into(),
            centre: transform.transform_point3(self.middle),
            visibility: visibility.map_or(1.0, |name| self.visibility(name)),
            outline: None,
        })
    }

    /// `target` with the outline that its shapes have now.
    pub fn outlined(&self, mut target: Target) -> Target {
        target.outline = outline_of::<D>(&self.node.clone().upcast()).map(Box::new);
        target
    }

    fn visibility(&self, name: &StringName) -> f32 {
        let factor = self.node.upcast_ref::<Node>().get_meta(name);
        let factor = factor
            .try_to_relaxed::<f64>()
            .ok()
            .filter(|it| !it.is_nan());
        factor.map_or(1.0, |factor| factor.clamp(0.0, 1e6) as f32)
    }
}

/// The global middle of the first collision shape of the node, else of a body just under it, else
/// of its first mesh or sprite.
fn find_middle<D: Dimension>(target: &Gd<Node>) -> Option<Vec3> {
    let among = |nodes: &Array<Gd<Node>>, middle: fn(&Gd<Node>) -> Option<Vec3>| {
        nodes.iter_shared().find_map(|node| {
            let local = middle(&node).filter(|_| node.is_inside_tree())?;
            Some(D::transform(&cast(&node)?)?.transform_point3(local))
        })
    };
    let children = target.get_children();
    let of_shape = if D::IS_3D {
        shape_middle_3d
    } else {
        shape_middle_2d
    };
    let of_picture = if D::IS_3D { mesh_middle } else { sprite_middle };
    let of_child_body = || {
        let mut bodies = children.iter_shared().filter(is_body);
        bodies.find_map(|body| among(&body.get_children(), of_shape))
    };
    (among(&children, of_shape).or_else(of_child_body)).or_else(|| among(&children, of_picture))
}

fn shape_middle_2d(node: &Gd<Node>) -> Option<Vec3> {
    let corners = match cast::<CollisionPolygon2D>(node) {
        Some(polygon) => (!polygon.is_disabled()).then(|| polygon.get_polygon())?,
        None => {
            let holder = cast::<CollisionShape2D>(node).filter(|it| !it.is_disabled())?;
            let hull = holder.get_shape()?.try_cast::<ConvexPolygonShape2D>();
            hull.map(|hull| hull.get_points()).unwrap_or_default()
        }
    };
    Some(middle::<Dim2>(corners.as_slice()))
}

fn shape_middle_3d(node: &Gd<Node>) -> Option<Vec3> {
    let holder = cast::<CollisionShape3D>(node).filter(|it| !it.is_disabled())?;
    let hull = holder.get_shape()?.try_cast::<ConvexPolygonShape3D>();
    let corners = hull.map(|hull| hull.get_points()).unwrap_or_default();
    Some(middle::<Dim3>(corners.as_slice()))
}

fn sprite_middle(node: &Gd<Node>) -> Option<Vec3> {
    (node.is_class("Sprite2D") || node.is_class("AnimatedSprite2D")).then_some(Vec3::ZERO)
}

fn mesh_middle(node: &Gd<Node>) -> Option<Vec3> {
    Some(Dim3::to_core(
        cast::<GeometryInstance3D>(node)?.get_aabb().center(),
    ))
}

/// The middle of the box around `corners`, or zero without any.
fn middle<D: Dimension>(corners: &[D::Vector]) -> Vec3 {
    let corners = || corners.iter().map(|&corner| D::to_core(corner));
    let ends = corners().reduce(Vec3::min).zip(corners().reduce(Vec3::max));
    ends.map_or(Vec3::ZERO, |(low, high)| low.midpoint(high))
}
