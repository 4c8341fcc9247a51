//! The questions that a nav grid answers from its last bake, on any thread.

use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use wits_core::nav::level::{Kind, NavMap, Placement};

use super::NavGrid;
use crate::engine;
use crate::nav::MAX_LENGTH;
use crate::nav::cell::{cell_array, from_cell, to_cell};
use crate::scene::{Declaration, Dimension, Result, check};

impl<D: Dimension> NavGrid<D> {
    pub(super) fn declare_queries(class: &mut Declaration<Self>) {
        class.help("Whether there is a bake to answer from.");
        class.question("is_baked()", |it: &Self| it.map.borrow().is_some());

        Self::declare_point_queries(class);
        Self::declare_cell_queries(class);
        Self::declare_overrides(class);
    }

    fn declare_point_queries(class: &mut Declaration<Self>) {
        class.help(
            "A smooth path, in global coordinates, for a body of `radius`. It is empty when \
             there is none, unless `allow_partial_path` asks for the way to the nearest place.",
        );
        class.question(
            "get_point_path(from, to, radius = 0.0, allow_partial_path = false)",
            Self::point_path,
        );

        class.help("The length of [method get_point_path], or `INF` when there is no path.");
        class.question(
            "get_walking_distance(from, to, radius = 0.0)",
            |it: &Self, from, to, radius| {
                let distance = it.walking_distance(from, to, radius);
                it.base
                    .or_report(distance)
                    .flatten()
                    .map_or(f64::INFINITY, f64::from)
            },
        );

        class.help("Whether a body of `radius` can walk from one point to the other.");
        class.question(
            "is_reachable(from, to, radius = 0.0)",
            |it: &Self, from, to, radius| {
                let distance = it.walking_distance(from, to, radius);
                distance.map(|distance| distance.is_some())
            },
        );

        class.help("Whether no wall cell lies between the points. Heights are ignored.");
        class.question(
            "has_line_of_sight(from, to)",
            |it: &Self, from, to| -> Result<_> {
                let (from, to) = (
                    check::point::<D>("from", from)?,
                    check::point::<D>("to", to)?,
                );
                Ok(it.baked()?.has_line_of_sight_in_world(from, to))
            },
        );

        class.help("Whether the cell at `position` is floor.");
        class.question("is_walkable(position)", |it: &Self, position| {
            let position = check::point::<D>("position", position)?;
            it.baked()
                .map(|map| map.is_walkable(map.placement().to_map(position)))
        });

        class.help(
            "The nearest place where a body of `radius` can stand. It is `position` itself when \
             there is none within 64 cells.",
        );
        class.question(
            "get_closest_point(position, radius = 0.0)",
            |it: &Self, position, radius| {
                let closest = it.search_from(
                    "position",
                    position,
                    radius,
                    |map, placement, at, radius| {
                        Some(placement.to_world(map.nearest_walkable(at, radius)?))
                    },
                );
                it.base
                    .or_report(closest)
                    .flatten()
                    .map_or(position, D::from_core)
            },
        );

        class.help(
            "The floor that a body of `radius` cannot walk to from `position`: one \
             `Array[Vector2i]` of cells for each area, the largest first.",
        );
        class.question(
            "get_unreachable_areas(position, radius = 0.0)",
            |it: &Self, position, radius| -> Result<VarArray> {
                let areas =
                    it.search_from("position", position, radius, |map, _, at, radius| {
                        map.areas_cut_off_from(at, radius)
                    })?;
                Ok(areas
                    .iter()
                    .map(|area| cell_array(area).to_variant())
                    .collect())
            },
        );
    }

    fn declare_cell_queries(class: &mut Declaration<Self>) {
        class.help(
            "The cell at a global position. On a tile map, it is the first layer's own cell.",
        );
        class.question("world_to_cell(position)", |it: &Self, position| {
            let position = check::point::<D>("position", position)?;
            it.baked()
                .map(|map| from_cell(map.world_to_cell(map.placement().to_map(position))))
        });

        class.help("The global position of a cell's centre, on the floor.");
        class.question("cell_to_world(cell)", |it: &Self, cell| {
            it.baked()
                .map(|map| D::from_core(map.placement().to_world(map.cell_to_world(to_cell(cell)))))
        });

        class.help("[constant CELL_FLOOR], [constant CELL_PIT] or [constant CELL_WALL].");
        class.question("get_cell_type(cell)", |it: &Self, cell| {
            let map = it.base.or_report(it.baked());
            map.map_or(Kind::Pit, |map| map.kind(to_cell(cell))) as i64
        });

        class.help("What crossing a cell costs, where plain floor costs 1.");
        class.question("get_cell_cost(cell)", |it: &Self, cell| {
            let map = it.base.or_report(it.baked());
            map.map_or(1.0, |map| f64::from(map.weight(to_cell(cell))))
        });

        class.help("The global corners of a cell, for drawing it.");
        class.question("get_cell_outline(cell)", |it: &Self, cell| {
            it.baked().map(|map| {
                D::points(
                    map.cell_outline(to_cell(cell))
                        .map(|at| map.placement().to_world(at)),
                )
            })
        });

        class.help(
            "Every cell of one type, such as [constant CELL_WALL]. Empty before the first bake.",
        );
        class.question("get_cells(cell_type)", |it: &Self, index| -> Result<_> {
            let kinds = [Kind::Floor, Kind::Pit, Kind::Wall];
            let kind = check::choice("cell_type", index, "CELL_", &kinds)?;
            let cells = it.map().map(|map| Vec::from_iter(map.cells_of(kind)));
            Ok(cell_array(&cells.unwrap_or_default()))
        });
    }

    fn point_path(
        &self,
        from: D::Vector,
        to: D::Vector,
        radius: f64,
        partial: bool,
    ) -> Result<PackedArray<D::Vector>> {
        let points = self.search_between(from, to, radius, |map, placement, [from, to], radius| {
            let route = map.route(from, to, radius, partial).into_iter();
            Vec::from_iter(
                route
                    .flat_map(|route| route.points)
                    .map(|at| placement.to_world(map.lift(at))),
            )
        });
        points.map(D::points)
    }

    fn walking_distance(&self, from: D::Vector, to: D::Vector, radius: f64) -> Result<Option<f32>> {
        self.search_between(from, to, radius, |map, _, [from, to], radius| {
            map.walking_distance(from, to, radius)
        })
    }

    pub(super) fn baked(&self) -> Result<Arc<NavMap>> {
        let refusal =
            || "it is not baked yet. Await its baked signal, or call bake() first.".into();
        self.placed_map().ok_or_else(refusal)
    }

    /// Lets other threads use Wits while `search` runs. That gets the point in the map's coordinates.
    fn search_from<R: Send>(
        &self,
        name: &str,
        point: D::Vector,
        radius: f64,
        search: impl FnOnce(&NavMap, Placement, Vec3, f32) -> R + Send,
    ) -> Result<R> {
        let point = check::point::<D>(name, point)?;
        let radius = check::number("radius", radius, 0.0..=MAX_LENGTH)? as f32;
        let map = self.baked()?;
        let placement = map.placement();
        Ok(engine::unlocked(move || {
            search(&map, placement, placement.to_map(point), radius)
        }))
    }

    fn search_between<R: Send>(
        &self,
        from: D::Vector,
        to: D::Vector,
        radius: f64,
        search: impl FnOnce(&NavMap, Placement, [Vec3; 2], f32) -> R + Send,
    ) -> Result<R> {
        check::point::<D>("from", from)?;
        let to = check::point::<D>("to", to)?;
        self.search_from("from", from, radius, |map, placement, from, radius| {
            search(map, placement, [from, placement.to_map(to)], radius)
        })
    }
}
