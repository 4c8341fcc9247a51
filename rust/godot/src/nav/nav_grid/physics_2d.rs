//! Reading walls from 2D physics.

use glam::Vec3;
use godot::classes::{ConvexPolygonShape2D, PhysicsShapeQueryParameters2D, StaticBody2D};
use godot::prelude::*;
use wits_core::nav::level::Cells;

use super::class::Options;
use super::obstacles::{BATCH, Obstacles};
use super::survey::corners;
use crate::scene::{Dim2, Dimension, Physics};

/// Marks the cells that a static body overlaps. The tile maps have been read already.
pub fn read(
    physics: &Physics<Dim2>,
    options: &Options,
    tile_maps: &[InstanceId],
    cells: &mut Cells,
) {
    let mut space = physics.state().clone();
    let mut shape = ConvexPolygonShape2D::new_gd();
    let mut query = PhysicsShapeQueryParameters2D::new_gd();
    query.set_shape(&shape);
    query.set_collision_mask(options.collision_mask);
    let mut obstacles = Obstacles::new(&["CharacterBody2D", "RigidBody2D"], tile_maps);
    cells.find_walls(&mut |hull| {
        let offsets = hull.iter().map(|corner| *corner - hull[0]);
        shape.set_points(&offsets.map(|at| Vector2::new(at.x, at.y)).collect());
        physics.apply_changes();
        let origin = Vector2::new(hull[0].x, hull[0].y);
        query.set_transform(Transform2D::IDENTITY.translated(origin));
        obstacles.overlap(|excluded| {
            excluded.inspect(|excluded| query.set_exclude(excluded));
            space.intersect_shape_ex(&query).max_results(BATCH).done()
        })
    });
}

/// Adds the corners of boxes around the shapes of `node`, if it is a static body.
pub fn add_corners(node: &Gd<Node>, mask: u32, found: &mut Vec<Vec3>) {
    let body = node.clone().try_cast::<StaticBody2D>().ok();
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
        for shape in indices.filter_map(|index| body.shape_owner_get_shape(owner, index)) {
            found.extend(corners(shape.get_rect()).map(|at| Dim2::to_core(pose * at)));
        }
    }
}
