//! Reading walls from 2D physics.

use glam::{IVec2, Vec2, Vec3};
use godot::classes::{ConvexPolygonShape2D, PhysicsServer2D, PhysicsShapeQueryParameters2D};
use godot::prelude::*;
use rustc_hash::FxHashSet;
use wits_core::nav::level::{Block, CELL_CORE, Cells, Placement};

use super::obstacles::{Obstacles, Query};
use crate::scene::{Dim2, Dimension, Physics, Result, World};

/// Asks physics about shapes that are given in a map's coordinates.
pub struct Probe {
    physics: Physics<Dim2>,
    placement: Placement,
    shape: Gd<ConvexPolygonShape2D>,
    query: Gd<PhysicsShapeQueryParameters2D>,
}

impl Probe {
    pub fn new(world: Option<World>, mask: u32, placement: Placement) -> Result<Self> {
        let physics = Physics::of(world)?;
        apply_new_shapes();
        let shape = ConvexPolygonShape2D::new_gd();
        let mut query = PhysicsShapeQueryParameters2D::new_gd();
        query.set_shape(&shape);
        query.set_collision_mask(mask);
        Ok(Self {
            physics,
            placement,
            shape,
            query,
        })
    }

    pub fn query(&mut self, hull: &[Vec2]) -> impl Query {
        let lift = |at: Vec2| Vec3::new(at.x, 0.0, at.y);
        let turn = |at: &Vec2| Dim2::from_core(self.placement.turn_to_world(lift(*at - hull[0])));
        self.shape.set_points(&hull.iter().map(turn).collect());
        self.physics.apply_changes();
        let origin = Dim2::from_core(self.placement.to_world(lift(hull[0])));
        (self.query).set_transform(Transform2D::IDENTITY.translated(origin));
        let mut space = self.physics.state().clone();
        move |excluded: Option<&Array<Rid>>, most| {
            excluded.inspect(|excluded| self.query.set_exclude(excluded));
            space
                .intersect_shape_ex(&self.query)
                .max_results(most)
                .done()
        }
    }

    /// Marks the cells that the level overlaps. In a `grazed` cell, the rim does not count.
    pub fn read(mut self, mut obstacles: Obstacles, grazed: &FxHashSet<IVec2>, cells: &mut Cells) {
        let lattice = *cells.lattice();
        cells.find_walls(&mut |hull| {
            let center = hull.iter().sum::<Vec2>() / hull.len() as f32;
            let cell = lattice.cell_at(center);
            if grazed.contains(&cell) && hull == lattice.hull(Block::around([cell])) {
                let core = Vec::from_iter(hull.iter().map(|at| center.lerp(*at, CELL_CORE)));
                return obstacles.overlap(self.query(&core));
            }
            obstacles.overlap(self.query(hull))
        });
    }
}

/// Godot Physics keeps new and changed shapes from queries until its next step, which does not come
/// while the tree is paused. Setting any body's velocity along an axis makes it apply them now.
fn apply_new_shapes() {
    let mut server = PhysicsServer2D::singleton();
    let body = server.body_create();
    server.body_set_axis_velocity(body, Vector2::ZERO);
    server.free_rid(body);
}
