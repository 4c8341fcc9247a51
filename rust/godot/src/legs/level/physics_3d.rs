//! Reading walls and floor from 3D physics.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use godot::classes::{
    BoxShape3D, CsgShape3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D,
    PhysicsShapeQueryParameters3D, StaticBody3D,
};
use godot::prelude::*;
use wits_core::nav::level::{Cells, Kind};

use super::survey::Options;
use crate::space::{Space, Space3D};

/// The overlaps that one query asks for.
pub const BATCH: usize = 8;
const MOVING: [&str; 4] = [
    "CharacterBody3D",
    "RigidBody3D",
    "PhysicalBone3D",
    "SoftBody3D",
];

/// Tells the level from the bodies that move about in it, which queries cannot do.
pub struct Sieve {
    moving: &'static [&'static str],
    is_static: HashMap<InstanceId, bool>,
    excluded: Array<Rid>,
    keys: [Variant; 2],
}

impl Sieve {
    pub fn new(moving: &'static [&'static str], ignored: &[InstanceId]) -> Self {
        Self {
            moving,
            is_static: ignored.iter().map(|id| (*id, false)).collect(),
            excluded: Array::new(),
            keys: ["collider", "rid"].map(|key| key.to_variant()),
        }
    }

    /// Whether `query` hits the level. It returns up to `batch` hits, and is asked again, with the
    /// bodies to leave out, while moving ones fill its answer.
    pub fn any_static(
        &mut self,
        batch: usize,
        mut query: impl FnMut(Option<&Array<Rid>>) -> Vec<VarDictionary>,
    ) -> bool {
        let mut hits = query(None);
        self.excluded.clear();
        loop {
            if hits.iter().any(|hit| self.is_level(hit)) {
                return true;
            }
            if hits.len() < batch {
                return false;
            }
            let rids = hits.iter().filter_map(|hit| hit.get(&self.keys[1]));
            let rids = rids.filter_map(|rid| rid.try_to::<Rid>().ok());
            let fresh: Vec<_> = rids.filter(|rid| !self.excluded.contains(*rid)).collect();
            if fresh.is_empty() {
                return false;
            }
            self.excluded.extend(fresh);
            hits = query(Some(&self.excluded));
        }
    }

    /// The first hit of `ray` on the level.
    fn cast(
        &mut self,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
        ray: &mut Gd<PhysicsRayQueryParameters3D>,
    ) -> Option<VarDictionary> {
        let mut last = None;
        let found = self.any_static(1, |excluded| {
            excluded.inspect(|excluded| ray.set_exclude(excluded));
            last = Some(space.intersect_ray(&*ray)).filter(|hit| !hit.is_empty());
            Vec::from_iter(last.clone())
        });
        last.filter(|_| found)
    }

    fn is_level(&mut self, hit: &VarDictionary) -> bool {
        let collider = hit.get(&self.keys[0]).unwrap_or_default();
        // A body that was made on the server has no object.
        let Ok(collider) = collider.try_to::<Gd<Object>>() else {
            return true;
        };
        let stands = || !self.moving.iter().any(|class| collider.is_class(*class));
        *(self.is_static.entry(collider.instance_id())).or_insert_with(stands)
    }
}

/// Marks the cells that a static body overlaps above the floor, and those that have a floor.
pub fn read(grid: &Gd<Node3D>, options: &Options, height: f32, cells: &mut Cells) {
    let space = grid.get_world_3d().and_then(|w| w.get_direct_space_state());
    let Some(mut space) = space.filter(|_| options.collision_mask != 0) else {
        return;
    };
    let (low, high) = walking_band(options, height);
    let mut sieve = Sieve::new(&MOVING, &[]);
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
        }
        let turn = Basis::from_axis_angle(Vector3::UP, -x.to_angle());
        let center = lifted(hull[0].midpoint(hull[2]), low.midpoint(high));
        query.set_transform(Transform3D::new(turn, center));
        sieve.any_static(BATCH, |excluded| {
            excluded.inspect(|excluded| query.set_exclude(excluded));
            let hits = space.intersect_shape_ex(&query).max_results(BATCH as i32);
            hits.done().iter_shared().collect()
        })
    });
    let mut ray = PhysicsRayQueryParameters3D::new_gd();
    ray.set_collision_mask(options.collision_mask);
    ray.set_hit_back_faces(false);
    let inset = (high - low) / 50.0;
    for level in [low + inset, low.midpoint(high), high - inset] {
        cells.find_faces(&mut |from, to| {
            ray.set_from(lifted(from, level));
            ray.set_to(lifted(to, level));
            let hit = sieve.cast(&mut space, &mut ray)?;
            let at: Vector3 = hit.get("position")?.try_to().ok()?;
            Some(Vec2::new(at.x, at.z))
        });
    }
    ray.set_hit_back_faces(true);
    ray.set_hit_from_inside(true);
    for cell in cells.block().cells() {
        if cells.kind(cell) != Kind::Pit {
            continue;
        }
        // Off the centre, where the seams of floor tiles and the diagonals of meshes lie.
        let at = (cells.lattice()).to_world(cell.as_vec2() + Vec2::new(0.013, 0.029));
        ray.set_from(lifted(at, low));
        ray.set_to(lifted(at, 2.0 * height - low));
        if sieve.cast(&mut space, &mut ray).is_some() {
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
    std::array::from_fn(|index| Space3D::to_core(pose * aabb.get_corner(index)))
}

fn lifted(point: Vec2, height: f32) -> Vector3 {
    Vector3::new(point.x, height, point.y)
}
