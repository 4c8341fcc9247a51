//! One collision shape of a physics body, as points that are grown by a radius.

use glam::Vec3;
use godot::classes::{
    BoxShape3D, CapsuleShape2D, CapsuleShape3D, CircleShape2D, CollisionObject2D,
    CollisionObject3D, ConcavePolygonShape2D, ConcavePolygonShape3D, ConvexPolygonShape2D,
    CylinderShape3D, SeparationRayShape2D, SeparationRayShape3D, Shape2D, Shape3D, SphereShape3D,
    WorldBoundaryShape2D,
};
use godot::prelude::*;

use crate::nav::{bounds_of, box_corners, rect_corners};
use crate::scene::{self, Dim2, Dim3, Dimension};

pub struct Outline {
    /// They are in the body's own coordinates.
    pub points: Vec<Vec3>,
    pub radius: f32,
    /// Nothing can walk up it.
    pub is_steep: bool,
}

/// `index` is the number that a physics query gives to the shape.
pub fn outline_of(body: &Gd<Node>, index: i32) -> Option<Outline> {
    // The query may be a step behind the node, so the number is searched for, and not trusted.
    macro_rules! find {
        ($body:ident) => {
            ($body
                .get_shape_owners()
                .to_vec()
                .into_iter()
                .map(i32::cast_unsigned))
            .find_map(|owner| {
                let mut shapes = 0..$body.shape_owner_get_shape_count(owner);
                let at =
                    shapes.find(|at| $body.shape_owner_get_shape_index(owner, *at) == index)?;
                Some((
                    $body.shape_owner_get_shape(owner, at)?,
                    $body.shape_owner_get_transform(owner),
                ))
            })
        };
    }
    if let Some(body) = scene::cast::<CollisionObject3D>(body) {
        let (shape, pose) = find!(body)?;
        let mut outline = in_3d(shape, pose)?;
        let mut axes = (body.get_global_basis() * pose.basis).to_cols().into_iter();
        outline.is_steep &= axes.any(|axis| axis.normalized_or_zero().y.abs() > 0.99);
        return Some(outline);
    }
    let body = scene::cast::<CollisionObject2D>(body)?;
    let (shape, pose) = find!(body)?;
    in_2d(shape, pose)
}

fn in_3d(shape: Gd<Shape3D>, pose: Transform3D) -> Option<Outline> {
    let round = |radius: f32, height: f32, is_steep| {
        let half = Vector3::UP * (height / 2.0 - radius).max(0.0);
        Some(Outline {
            points: vec![Dim3::to_core(pose * half), Dim3::to_core(pose * -half)],
            radius: radius * pose.basis.col_a().length(),
            is_steep,
        })
    };
    let boxed = |is_steep| {
        Some(Outline {
            points: box_corners(pose, bounds_of(shape.clone())?).to_vec(),
            radius: 0.0,
            is_steep,
        })
    };
    match_class! { shape.clone(),
        it @ SphereShape3D => round(it.get_radius(), 0.0, true),
        it @ CapsuleShape3D => round(it.get_radius(), it.get_height(), true),
        it @ CylinderShape3D => match it.get_height() > it.get_radius() * 1.5 {
            true => round(it.get_radius(), it.get_height(), true),
            false => boxed(true),
        },
        _ @ BoxShape3D => boxed(true),
        _ @ ConcavePolygonShape3D => None,
        _ @ SeparationRayShape3D => None,
        _ => boxed(false),
    }
}

fn in_2d(shape: Gd<Shape2D>, pose: Transform2D) -> Option<Outline> {
    let outline = |points: &[Vector2], radius: f32| {
        Some(Outline {
            points: points.iter().map(|at| Dim2::to_core(pose * *at)).collect(),
            radius: radius * pose.a.length(),
            is_steep: true,
        })
    };
    match_class! { shape.clone(),
        it @ CircleShape2D => outline(&[Vector2::ZERO], it.get_radius()),
        it @ CapsuleShape2D => {
            let half = Vector2::DOWN * (it.get_height() / 2.0 - it.get_radius());
            outline(&[half, -half], it.get_radius())
        },
        it @ ConvexPolygonShape2D => outline(it.get_points().as_slice(), 0.0),
        _ @ ConcavePolygonShape2D => None,
        _ @ SeparationRayShape2D => None,
        _ @ WorldBoundaryShape2D => None,
        _ => outline(&rect_corners(shape.get_rect()), 0.0),
    }
}
