//! Reading the collision shapes of the node that a mover moves.

use glam::Vec3;
use godot::classes::{CollisionObject2D, CollisionObject3D, SeparationRayShape3D};
use godot::prelude::*;
use wits_core::movement::Shape;

use crate::nav::{bounds_of, box_corners, rect_corners};
use crate::scene::{self, Dim2, Dimension};

/// The box around the enabled shapes of a physics body inside the tree.
pub fn shape_of(node: &Gd<Node>) -> Shape {
    let mut corners = Vec::<Vec3>::new();
    if !scene::agent::is_body(node) {
        return Shape::default();
    }
    if let Some(body) = scene::cast::<CollisionObject3D>(node) {
        let scale = body.get_global_basis().get_scale().abs();
        let owners = body.get_shape_owners().to_vec().into_iter();
        for owner in
            (owners.map(i32::cast_unsigned)).filter(|&it| !body.is_shape_owner_disabled(it))
        {
            let pose = body.shape_owner_get_transform(owner).scaled(scale);
            let indices = 0..body.shape_owner_get_shape_count(owner);
            for shape in indices.filter_map(|at| body.shape_owner_get_shape(owner, at)) {
                let bounds = match shape.try_cast::<SeparationRayShape3D>() {
                    Ok(ray) => Some(Aabb::new(Vector3::ZERO, Vector3::BACK * ray.get_length())),
                    Err(shape) => bounds_of(shape),
                };
                corners.extend(bounds.into_iter().flat_map(|it| box_corners(pose, it)));
            }
        }
    } else if let Some(body) = scene::cast::<CollisionObject2D>(node) {
        let scale = body.get_global_scale().abs();
        let owners = body.get_shape_owners().to_vec().into_iter();
        for owner in
            (owners.map(i32::cast_unsigned)).filter(|&it| !body.is_shape_owner_disabled(it))
        {
            let pose = body.shape_owner_get_transform(owner).scaled(scale);
            let indices = 0..body.shape_owner_get_shape_count(owner);
            for shape in indices.filter_map(|at| body.shape_owner_get_shape(owner, at)) {
                corners.extend(rect_corners(shape.get_rect()).map(|at| Dim2::to_core(pose * at)));
            }
        }
    }
    Shape::around(corners)
}
