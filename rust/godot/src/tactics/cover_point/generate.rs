//! Placing cover points beside the walls of a nav grid.

use godot::prelude::*;
use wits_core::tactics::cover;

use super::CoverPoint;
use crate::engine;
use crate::nav::NavGrid;
use crate::scene::{self, Class, Dimension, List, Result, Shared, check, report};
use crate::tactics::MAX_DISTANCE;

const MAX_GENERATED: usize = 50_000;
/// The metadata that marks a generated point.
const GENERATED: &str = "_wits_generated";

impl<D: Dimension> CoverPoint<D> {
    pub(super) fn generate(nav_grid: Variant, spacing: f64) -> Result<List<Self>> {
        let node = check::node_in_tree::<D::Node>("nav_grid", &nav_grid)?.upcast::<Node>();
        let id = node.instance_id();
        let grid = scene::instance::<NavGrid<D>>(id);
        let (map, grid) = grid
            .and_then(|grid| Some((grid.placed_map()?, grid)))
            .ok_or_else(|| {
                let name = report::describe(id);
                format!("{name} is no baked nav grid. Pass one, after its baked signal.")
            })?;
        let spacing = match check::number("spacing", spacing, 0.0..=MAX_DISTANCE)? as f32 {
            0.0 => 5.0 * Self::BODY_RADIUS,
            spacing => spacing,
        };
        let places = cover::beside_walls(&map, Self::BODY_RADIUS, spacing);
        if places.len() > MAX_GENERATED {
            return Err(format!(
                "that makes more than {MAX_GENERATED} points. Use a wider spacing."
            ));
        }
        let children = node.get_children();
        (children
            .iter_shared()
            .filter(|child| child.has_meta(GENERATED)))
        .for_each(|mut old| old.queue_free());
        let mut points = Vec::new();
        // Adding a child runs scripts, which may free anything.
        for place in places.into_iter().take_while(|_| grid.base().is_in_tree()) {
            let point = Shared::<Self>::create();
            let own = point.base.id();
            // Walls that are named may have no collision.
            point.use_nav_grid.set(grid.has_named_walls());
            engine::call(own, "set_meta", vslice![GENERATED, true]);
            engine::call(id, "add_child", &[point.to_variant()]);
            if point.base.is_in_tree() {
                engine::set(own, "global_position", &D::from_core(place).to_variant());
                points.push(point);
            } else {
                engine::call(own, "queue_free", &[]);
            }
        }
        Ok(List::of(points))
    }
}
