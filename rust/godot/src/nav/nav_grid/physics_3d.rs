//! Reading walls and floor from 3D physics.

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::{BoxShape3D, CsgShape3D, PhysicsShapeQueryParameters3D, StaticBody3D};
use godot::prelude::*;
use wits_core::nav::level::{Cells, Kind};

use super::class::Options;
use super::obstacles::{BATCH, Obstacles};
use crate::scene::{Dim3, Dimension, Physics, Ray};

const MOVING: [&str; 4] = [
    "CharacterBody3D",
    "RigidBody3D",
    "PhysicalBone3D",
    "SoftBody3D",
];

/// Marks the cells that a static body overlaps above the floor, and those that have a floor.
pub fn read(physics: &mut Physics<Dim3>, options: &Options, height: f32, cells: &mut Cells) {
    let mut space = physics.state().clone();
    let (low, high) = walking_band(options, height);
    let mut obstacles = Obstacles::new(&MOVING, &[]);
    let mut shape = BoxShape3D::new_gd();
    shape.set_margin(0.0);
    let mut query = PhysicsShapeQueryParameters3D::new_gd();
    query.set_shape(&shape);
    query.set_collision_mask(options.collision_mask);
    cells.find_walls(&mut |hull| {
        let (x, z) = (hull[1] - hull[0], hull[3] - hull[0]);
        let size = Vector3::new(x.length(), high - low, z.length());
        if size != shape.get_size() {
            shape.set_size(size);
            physics.apply_changes();
        }
        let turn = Basis::from_axis_angle(Vector3::UP, -x.to_angle());
        let center = lifted(hull[0].midpoint(hull[2]), low.midpoint(high));
        query.set_transform(Transform3D::new(turn, Dim3::from_core(center)));
        obstacles.overlap(|excluded| {
            excluded.inspect(|excluded| query.set_exclude(excluded));
            space.intersect_shape_ex(&query).max_results(BATCH).done()
        })
    });
    let mut first_hit = |ray: &mut Ray<Dim3>, ends| {
        ray.trace(physics, ends, |_, _, collider| {
            !obstacles.contains(collider)
        })?;
        physics.hit_position()
    };
    let mut ray = Ray::new(options.collision_mask, None);
    ray.set("hit_back_faces", false);
    let inset = (high - low) / 50.0;
    for level in [low + inset, low.midpoint(high), high - inset] {
        cells.find_faces(&mut |from, to| {
            Some(first_hit(&mut ray, [lifted(from, level), lifted(to, level)])?.xz())
        });
    }
    ray.set("hit_back_faces", true);
    ray.hits_from_inside = true;
    for cell in cells.block().cells() {
        if cells.kind(cell) != Kind::Pit {
            continue;
        }
        // Off the centre, where the seams of floor tiles and the diagonals of meshes lie.
        let at = (cells.lattice()).to_world(cell.as_vec2() + Vec2::new(0.013, 0.029));
        if first_hit(&mut ray, [lifted(at, low), lifted(at, 2.0 * height - low)]).is_some() {
            cells.set_kind(cell, Kind::Floor);
        }
    }
}

/// The heights between which anything is a wall.
pub fn walking_band(options: &Options, floor: f32) -> (f32, f32) {
    let top = options.agent_height.max(options.step_height + 0.01);
    (floor + options.step_height as f32, floor + top as f32)
}

/// Adds the corners of boxes around the shapes of `node`, if it is a part of the level.
pub fn add_corners(node: &Gd<Node>, mask: u32, found: &mut Vec<Vec3>) {
    if let Ok(csg) = node.clone().try_cast::<CsgShape3D>() {
        if csg.is_root_shape() && csg.is_using_collision() && csg.get_collision_layer() & mask != 0
        {
            found.extend(corners(csg.get_global_transform(), csg.get_aabb()));
        }
        return;
    }
    let body = node.clone().try_cast::<StaticBody3D>().ok();
    let Some(body) = body.filter(|body| body.get_collision_layer() & mask != 0) else {
        return;
    };
    for owner in body
        .get_shape_owners()
        .as_slice()
        .iter()
        .map(|id| *id as u32)
    {
        let pose = body.get_global_transform() * body.shape_owner_get_transform(owner);
        let indices = 0..body.shape_owner_get_shape_count(owner);
        let shapes = indices.filter_map(|index| body.shape_owner_get_shape(owner, index));
        for shape in shapes.filter(|shape| !shape.is_class("WorldBoundaryShape3D")) {
            let outline = shape.get_debug_mesh().filter(|m| m.get_surface_count() > 0);
            found.extend(outline.iter().flat_map(|m| corners(pose, m.get_aabb())));
        }
    }
}

pub fn corners(pose: Transform3D, aabb: Aabb) -> [Vec3; 8] {
    std::array::from_fn(|index| Dim3::to_core(pose * aabb.get_corner(index)))
}

fn lifted(point: Vec2, height: f32) -> Vec3 {
    Vec3::new(point.x, height, point.y)
}
