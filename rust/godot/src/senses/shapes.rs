//! The collision shapes of a body or an area, and the outline of a target.

use glam::{Affine3A, Mat3A, Vec3, Vec3A};
use godot::classes::{
    AnimatedSprite2D, CapsuleShape3D, CollisionObject2D, CollisionObject3D, CylinderShape3D,
    GeometryInstance3D, Shape2D, Shape3D, SphereShape3D, Sprite2D, WorldBoundaryShape2D,
};
use godot::prelude::*;
use wits_core::senses::{Bounds, Outline, bounds_around, corners};

use crate::nav;
use crate::scene::agent::is_body;
use crate::scene::{Dim2, Dim3, Dimension, cast};

/// An enabled collision shape.
#[derive(Clone, PartialEq)]
pub struct Shape {
    /// Its owner and its index there, which name it from tick to tick.
    pub key: (u32, i32),
    pub rid: Rid,
    /// In the axes of its body or area.
    pub pose: Affine3A,
    /// `None` for a shape that is empty or endless.
    pub bounds: Option<Bounds>,
    /// The axes that must have one scale, for the shape to stay round.
    pub round_axes: Vec3,
}

pub fn shapes_of(node: &Gd<Node>) -> Vec<Shape> {
    let mut shapes = Vec::new();
    if let Some(body) = cast::<CollisionObject3D>(node) {
        for owner in body.get_shape_owners().as_slice() {
            let owner = owner.cast_unsigned();
            let pose = pose_3d(body.shape_owner_get_transform(owner));
            let all = 0..body.shape_owner_get_shape_count(owner);
            let all = all.filter(|_| !body.is_shape_owner_disabled(owner));
            let read = |at| {
                Some(shape_3d(
                    (owner, at),
                    pose,
                    body.shape_owner_get_shape(owner, at)?,
                ))
            };
            shapes.extend(all.filter_map(read));
        }
    } else if let Some(body) = cast::<CollisionObject2D>(node) {
        for owner in body.get_shape_owners().as_slice() {
            let owner = owner.cast_unsigned();
            let pose = pose_2d(body.shape_owner_get_transform(owner));
            let all = 0..body.shape_owner_get_shape_count(owner);
            let all = all.filter(|_| !body.is_shape_owner_disabled(owner));
            let read = |at| {
                Some(shape_2d(
                    (owner, at),
                    pose,
                    body.shape_owner_get_shape(owner, at)?,
                ))
            };
            shapes.extend(all.filter_map(read));
        }
    }
    shapes
}

fn shape_2d(key: (u32, i32), pose: Affine3A, shape: Gd<Shape2D>) -> Shape {
    let is_endless = shape.clone().try_cast::<WorldBoundaryShape2D>().is_ok();
    Shape {
        key,
        rid: shape.get_rid(),
        pose,
        bounds: (!is_endless).then(|| rect_bounds(shape.get_rect())),
        round_axes: Vec3::ZERO,
    }
}

fn shape_3d(key: (u32, i32), pose: Affine3A, shape: Gd<Shape3D>) -> Shape {
    Shape {
        key,
        rid: shape.get_rid(),
        pose,
        bounds: nav::bounds_of(shape.clone()).map(aabb_bounds),
        round_axes: match_class! { shape,
            _ @ SphereShape3D => Vec3::ONE,
            _ @ CapsuleShape3D => Vec3::ONE,
            _ @ CylinderShape3D => Vec3::new(1.0, 0.0, 1.0),
            _ => Vec3::ZERO,
        },
    }
}

/// Around all the shapes of a target, else those of a body just under it, else its first mesh or
/// sprite.
pub fn outline_of<D: Dimension>(target: &Gd<Node>) -> Option<Outline> {
    let outline = |node: &Gd<Node>, bounds| {
        let pose = D::transform(&cast(node).filter(|_| node.is_inside_tree())?)?;
        Outline::new(pose, bounds, D::pick(Vec3::NEG_Z, Vec3::Y))
    };
    let of_shapes = |body: &Gd<Node>| {
        let shapes = shapes_of(body).into_iter();
        let boxes = shapes.filter_map(|shape| Some((shape.pose, shape.bounds?)));
        let points =
            boxes.flat_map(|(pose, it)| corners(it).map(move |at| pose.transform_point3(at)));
        outline(body, bounds_around(points)?)
    };
    of_shapes(target).or_else(|| {
        let children = target.get_children();
        let mut bodies = children.iter_shared().filter(is_body);
        let mut pictures = children.iter_shared().chain([target.clone()]);
        (bodies.find_map(|body| of_shapes(&body)))
            .or_else(|| pictures.find_map(|node| outline(&node, picture_bounds(&node)?)))
    })
}

fn picture_bounds(node: &Gd<Node>) -> Option<Bounds> {
    match_class! { node.clone(),
        mesh @ GeometryInstance3D => Some(aabb_bounds(mesh.get_aabb())),
        sprite @ Sprite2D => Some(rect_bounds(sprite.get_rect())),
        sprite @ AnimatedSprite2D => animated_rect(&sprite).map(rect_bounds),
        _ => None,
    }
}

fn animated_rect(sprite: &Gd<AnimatedSprite2D>) -> Option<Rect2> {
    let name = sprite.get_animation();
    let frames = sprite
        .get_sprite_frames()
        .filter(|it| it.has_animation(&name))?;
    let size = frames
        .get_frame_texture(&name, sprite.get_frame())?
        .get_size();
    let share = if sprite.is_centered() { 0.5 } else { 0.0 };
    Some(Rect2::new(sprite.get_offset() - size * share, size))
}

fn rect_bounds(rect: Rect2) -> Bounds {
    [rect.position, rect.end()].map(Dim2::to_core)
}

fn aabb_bounds(aabb: Aabb) -> Bounds {
    [aabb.position, aabb.end()].map(Dim3::to_core)
}

pub fn pose_2d(Transform2D { a, b, origin }: Transform2D) -> Affine3A {
    let [x, z, origin] = [a, b, origin].map(|vector| Dim2::to_core(vector).into());
    Affine3A::from_cols(x, Vec3A::Y, z, origin)
}

pub fn pose_3d(transform: Transform3D) -> Affine3A {
    let [x, y, z] = transform.basis.rows.map(|row| Dim3::to_core(row).into());
    Affine3A {
        matrix3: Mat3A::from_cols(x, y, z).transpose(),
        translation: Dim3::to_core(transform.origin).into(),
    }
}
