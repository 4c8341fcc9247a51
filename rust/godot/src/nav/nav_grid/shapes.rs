//! The boxes around collision shapes, which give a level its size.

use glam::Vec3;
use godot::classes::{
    BoxShape3D, CapsuleShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D, CsgShape3D,
    CylinderShape3D, HeightMapShape3D, Shape3D, SphereShape3D, StaticBody2D, StaticBody3D,
};
use godot::prelude::*;

use crate::scene::{self, Dim2, Dim3, Dimension};

/// The global corners of boxes around the shapes of `node`, if it is a part of the level.
pub fn corners_of(node: &Gd<Node>, mask: u32) -> Vec<Vec3> {
    let mut found = Vec::new();
    if let Some(csg) = scene::cast::<CsgShape3D>(node) {
        if csg.is_root_shape() && csg.is_using_collision() && csg.get_collision_layer() & mask != 0
        {
            found.extend(box_corners(csg.get_global_transform(), csg.get_aabb()));
        }
    } else if let Some(body) = scene::cast::<StaticBody3D>(node) {
        let owners = body.get_shape_owners().to_vec().into_iter();
        for owner in
            (owners.map(i32::cast_unsigned)).filter(|_| body.get_collision_layer() & mask != 0)
        {
            let pose = body.get_global_transform() * body.shape_owner_get_transform(owner);
            let indices = 0..body.shape_owner_get_shape_count(owner);
            let boxes = indices.filter_map(|at| bounds_of(body.shape_owner_get_shape(owner, at)?));
            found.extend(boxes.flat_map(|bounds| box_corners(pose, bounds)));
        }
    } else if let Some(body) = scene::cast::<StaticBody2D>(node) {
        let owners = body.get_shape_owners().to_vec().into_iter();
        for owner in
            (owners.map(i32::cast_unsigned)).filter(|_| body.get_collision_layer() & mask != 0)
        {
            let pose = body.get_global_transform() * body.shape_owner_get_transform(owner);
            let indices = 0..body.shape_owner_get_shape_count(owner);
            for shape in indices.filter_map(|at| body.shape_owner_get_shape(owner, at)) {
                found.extend(rect_corners(shape.get_rect()).map(|at| Dim2::to_core(pose * at)));
            }
        }
    }
    found
}

/// `None` for a shape that is empty or endless.
pub fn bounds_of(shape: Gd<Shape3D>) -> Option<Aabb> {
    let centered = |size: Vector3| Some(Aabb::new(-size / 2.0, size));
    let upright = |radius: f32, height| centered(Vector3::new(2.0 * radius, height, 2.0 * radius));
    match_class! { shape,
        it @ BoxShape3D => centered(it.get_size()),
        it @ SphereShape3D => upright(it.get_radius(), 2.0 * it.get_radius()),
        it @ CapsuleShape3D => upright(it.get_radius(), it.get_height()),
        it @ CylinderShape3D => upright(it.get_radius(), it.get_height()),
        it @ ConvexPolygonShape3D => around(&it.get_points()),
        it @ ConcavePolygonShape3D => around(&it.get_faces()),
        it @ HeightMapShape3D => {
            let (width, depth) = (it.get_map_width() as f32 - 1.0, it.get_map_depth() as f32 - 1.0);
            let (low, high) = (it.get_min_height(), it.get_max_height());
            let start = Vector3::new(-width / 2.0, low, -depth / 2.0);
            Some(Aabb::new(start, Vector3::new(width, high - low, depth)))
        },
        _ => None,
    }
}

pub fn box_corners(pose: Transform3D, aabb: Aabb) -> [Vec3; 8] {
    std::array::from_fn(|index| Dim3::to_core(pose * aabb.get_corner(index)))
}

pub fn rect_corners(rect: Rect2) -> [Vector2; 4] {
    let (a, b) = (rect.position, rect.end());
    [a, Vector2::new(b.x, a.y), b, Vector2::new(a.x, b.y)]
}

fn around(points: &PackedVector3Array) -> Option<Aabb> {
    let first = points.get(0)?;
    let (mut low, mut high) = (first, first);
    for at in points.as_slice() {
        (low.x, low.y, low.z) = (low.x.min(at.x), low.y.min(at.y), low.z.min(at.z));
        (high.x, high.y, high.z) = (high.x.max(at.x), high.y.max(at.y), high.z.max(at.z));
    }
    Some(Aabb::new(low, high - low))
}
