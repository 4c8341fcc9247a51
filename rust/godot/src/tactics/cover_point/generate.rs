//! Placing cover points beside the walls of a nav grid or a navigation mesh.

use glam::Vec3;
use godot::prelude::*;
use wits_core::nav::mesh::BorderPoint;
use wits_core::tactics::cover;

use super::CoverPoint;
use crate::engine;
use crate::nav::{self, NavGrid};
use crate::scene::{self, Dimension, List, Physics, Ray, Result, Shared, World, check, report};
use crate::tactics::MAX_DISTANCE;

const MAX_GENERATED: usize = 50_000;
/// The metadata that marks a generated point.
const GENERATED: &str = "_wits_generated";

impl<D: Dimension> CoverPoint<D> {
    pub(super) fn generate(nav_grid: Variant, spacing: f64) -> Result<List<Self>> {
        let node = check::node_in_tree::<D::Node>("nav_grid", &nav_grid)?.upcast::<Node>();
        let id = node.instance_id();
        let grid = scene::instance::<NavGrid<D>>(id);
        let spacing = match check::number("spacing", spacing, 0.0..=MAX_DISTANCE)? as f32 {
            0.0 => 5.0 * Self::BODY_RADIUS,
            spacing => spacing,
        };
        let places = if let Some(map) = grid.as_ref().and_then(|grid| grid.placed_map()) {
            Some(cover::beside_walls(&map, Self::BODY_RADIUS, spacing))
        } else if let Some(mesh) = nav::mesh_of_node::<D>(&node) {
            let mut probe = WallProbe::<D>::new(&node)?;
            let at_wall = |border| probe.place_at(border, Self::BODY_RADIUS);
            cover::along_borders(&mesh, spacing, MAX_GENERATED, at_wall)
        } else {
            return Err(format!(
                "{} is no baked nav grid, and has no navigation mesh. Pass a nav grid after its \
                 baked signal, or a baked navigation region.",
                report::describe(id)
            ));
        };
        let places = (places.filter(|places| places.len() <= MAX_GENERATED)).ok_or_else(|| {
            format!("that makes more than {MAX_GENERATED} points. Use a wider spacing.")
        })?;
        let has_named_walls = grid.is_some_and(|grid| grid.has_named_walls());
        let is_in_tree = || engine::node(id).is_some_and(|node| engine::status(&node).is_some());
        let children = node.get_children();
        (children
            .iter_shared()
            .filter(|child| child.has_meta(GENERATED)))
        .for_each(|mut old| old.queue_free());
        let mut points = Vec::new();
        // Adding a child runs scripts, which may free anything.
        for place in places.into_iter().take_while(|_| is_in_tree()) {
            let point = Shared::<Self>::create();
            let own = point.base.id();
            // Walls that are named may have no collision.
            point.use_nav_grid.set(has_named_walls);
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

/// Tells a wall from a drop, which a navigation mesh does not.
struct WallProbe<D: Dimension> {
    physics: Physics<D>,
    ray: Ray<D>,
    /// How far behind a border a wall may be.
    reach: f32,
}

impl<D: Dimension> WallProbe<D> {
    /// A baked mesh floats up to this far above the floor.
    const FLOAT: f32 = 0.75;
    /// What is lower than this hides nobody.
    const LEAST_HEIGHT: f32 = 0.7;

    fn new(node: &Gd<Node>) -> Result<Self> {
        let baked = node.get(D::pick("navigation_polygon", "navigation_mesh"));
        let baked = baked.try_to::<Gd<Resource>>().ok();
        let radius = baked.and_then(|mesh| mesh.get("agent_radius").try_to::<f32>().ok());
        Ok(Self {
            physics: Physics::of(World::of::<D>(node))?,
            ray: Ray::new(1, None),
            reach: radius.unwrap_or(0.0) * 1.5 + D::pick(16.0, 0.75),
        })
    }

    /// The place on the floor, at least `radius` from the wall.
    fn place_at(&mut self, border: BorderPoint, radius: f32) -> Option<Vec3> {
        let outward = Vec3::new(border.outward.x, 0.0, border.outward.y);
        let (mut floor, up) = (border.point, Vec3::Y * D::pick(0.0, Self::LEAST_HEIGHT));
        if D::IS_3D {
            let ends = [floor + Vec3::Y * 0.25, floor - Vec3::Y * Self::FLOAT];
            floor.y = self.hit(ends).map_or(floor.y, |hit| hit.y);
        }
        // A tile's polygon touches the wall.
        let start = floor + up - outward * radius * 0.5;
        let wall = self.hit([start, floor + up + outward * self.reach])?;
        Some(floor - outward * (radius - (wall - floor).dot(outward)).max(0.0))
    }

    fn hit(&mut self, ends: [Vec3; 2]) -> Option<Vec3> {
        let walks = |met: Gd<Node>| D::is_class(&met, "CharacterBody");
        let passes = |_: &mut _, _: &mut _, met| scene::node_with(met).is_some_and(walks);
        self.ray.trace(&mut self.physics, ends, passes)?;
        self.physics.hit_position()
    }
}
