//! Reading walls and floor from 3D physics.

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::{BoxShape3D, PhysicsServer3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;
use wits_core::nav::level::{Cells, Kind, Placement};

use super::class::Options;
use super::obstacles::{Obstacles, Query};
use crate::scene::{Dim3, Dimension, Physics, Ray, Result, World};

/// Asks physics about boxes and rays that are given in a map's coordinates.
pub struct Probe {
    physics: Physics<Dim3>,
    placement: Placement,
    shape: Gd<BoxShape3D>,
    query: Gd<PhysicsShapeQueryParameters3D>,
}

impl Probe {
    pub fn new(world: Option<World>, mask: u32, placement: Placement) -> Result<Self> {
        let physics = Physics::of(world)?;
        apply_new_shapes();
        physics.apply_changes();
        let mut shape = BoxShape3D::new_gd();
        shape.set_margin(0.0);
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_shape(&shape);
        query.set_collision_mask(mask);
        Ok(Self {
            physics,
            placement,
            shape,
            query,
        })
    }

    /// For the box over the rectangle `hull`, between two heights.
    pub fn query(&mut self, hull: &[Vec2], (low, high): (f32, f32)) -> impl Query {
        let (x, z) = (hull[1] - hull[0], hull[3] - hull[0]);
        let size = Vector3::new(x.length(), high - low, z.length());
        if size != self.shape.get_size() {
            self.shape.set_size(size);
            self.physics.apply_changes();
        }
        let x = lifted(x.normalize_or(Vec2::X), 0.0);
        let [x, y, z] = [x, Vec3::Y, x.cross(Vec3::Y)]
            .map(|axis| Dim3::from_core(self.placement.turn_to_world(axis)));
        let center = lifted(hull[0].midpoint(hull[2]), low.midpoint(high));
        let center = Dim3::from_core(self.placement.to_world(center));
        (self.query).set_transform(Transform3D::from_cols(x, y, z, center));
        let mut space = self.physics.state().clone();
        move |excluded: Option<&Array<Rid>>, most| {
            excluded.inspect(|excluded| self.query.set_exclude(excluded));
            space
                .intersect_shape_ex(&self.query)
                .max_results(most)
                .done()
        }
    }

    /// Marks the cells that the level overlaps above the floor, and those that have a floor.
    pub fn read(
        mut self,
        mut obstacles: Obstacles,
        options: &Options,
        floor: f32,
        cells: &mut Cells,
    ) {
        let (low, high) = walking_band(options, floor);
        cells.find_walls(&mut |hull| obstacles.overlap(self.query(hull, (low, high))));
        let mut first_hit = |ray: &mut Ray<Dim3>, ends: [Vec3; 2]| {
            let ends = ends.map(|end| self.placement.to_world(end));
            ray.trace(&mut self.physics, ends, |_, _, met| {
                !obstacles.contains(met)
            })?;
            Some(self.placement.to_map(self.physics.hit_position()?))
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
            let at = cells.lattice().sample(cell);
            let ends = [lifted(at, low), lifted(at, 2.0 * floor - low)];
            if cells.kind(cell) == Kind::Pit && first_hit(&mut ray, ends).is_some() {
                cells.set_kind(cell, Kind::Floor);
            }
        }
    }
}

/// The heights between which anything is a wall.
pub fn walking_band(options: &Options, floor: f32) -> (f32, f32) {
    let top = options.agent_height.max(options.step_height + 0.01);
    (floor + options.step_height as f32, floor + top as f32)
}

/// Does in 3D what its namesake in `physics_2d` does. Jolt has no need of it.
fn apply_new_shapes() {
    let mut server = PhysicsServer3D::singleton();
    let body = server.body_create();
    server.body_set_axis_velocity(body, Vector3::ZERO);
    server.free_rid(body);
}

fn lifted(point: Vec2, height: f32) -> Vec3 {
    Vec3::new(point.x, height, point.y)
}
