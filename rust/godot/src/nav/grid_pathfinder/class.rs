//! `WitsGridPathfinder` and its properties. Its methods are in `cells` and `queries`.

use std::cell::{Cell, RefCell};

use godot::builtin::math::ApproxEq;
use godot::prelude::*;
use wits_core::nav::grid::{
    Algorithm, Diagonals, Grid, Hex, HexLayout, MAX_RADIUS, Marks, Metric, Options, Path, Topology,
};

use super::layout::{CellShape, Layout};
use super::map::KeptMap;
use super::overrides::Overrides;
use crate::nav::cell::to_region;
use crate::scene::rule::{self, Rule};
use crate::scene::{Base, Class, Declaration, Result, check};

#[derive(Default)]
pub struct GridPathfinder {
    pub(super) base: Base,
    /// The cells as of the last `update`. A clone is a snapshot.
    pub(super) grid: RefCell<Grid>,
    pub(super) marks: RefCell<Marks>,
    pub(super) region: Cell<Rect2i>,
    pub(super) is_dirty: Cell<bool>,
    pub(super) layout: Cell<Layout>,
    pub(super) options: Cell<Options>,
    pub(super) jumping_enabled: Cell<bool>,
    pub(super) overrides: Overrides,
    /// The memory of the last path is used again, so that a query allocates only its result.
    pub(super) spare_path: RefCell<Path>,
    pub(super) maps: RefCell<Vec<KeptMap>>,
    diagonals: Cell<Diagonals>,
    has_hex_columns: Cell<bool>,
}

impl Class for GridPathfinder {
    const NAME: &str = "WitsGridPathfinder";
    const PARENT: &str = "RefCounted";

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        class.describe(
            "Finds the cheapest paths on a grid. It can take the place of [AStarGrid2D] in any \
             script.\n\
             Set [member region] and call [method update], or call [method set_cells]. Then mark \
             walls with [method set_point_solid], and ask [method get_id_path] or [method \
             find_path]. Cells can change between any two queries.",
        );
        Self::declare_layout(class);
        Self::declare_steps(class);
        Self::declare_agent(class);
        Self::declare_cells(class);
        Self::declare_queries(class);
        crate::nav::turns::declare(class, &super::turns::SIGNATURES);
        super::constants::declare(class);

        class.help(
            "Override this to give the length of the step between two neighbours. The weight of \
             `to_id` multiplies it. Searches are then much slower, and stay on the calling \
             thread.",
        );
        class.virtual_method::<(Vector2i, Vector2i), f64>("_compute_cost(from_id, to_id)");

        class.help(
            "Override this to guess the cost from a cell to the goal. Paths stay cheapest only \
             if it never guesses too high. Searches are then much slower, and stay on the \
             calling thread.",
        );
        class.virtual_method::<(Vector2i, Vector2i), f64>("_estimate_cost(from_id, end_id)");
    }
}

impl GridPathfinder {
    fn declare_layout(class: &mut Declaration<Self>) {
        class.help("The cells of the grid. Call [method update] after changing it.");
        class.property(
            "region",
            rule::any().unexported().parameter("region"),
            |it| it.region.get(),
            Self::set_region,
        );

        class.help("The size of [member region].");
        class.property(
            "size",
            rule::any().unexported().parameter("size"),
            |it| it.region.get().size,
            |it, size| it.set_region(Rect2i::new(it.region.get().position, size)),
        );

        class.help("Added to the position of every cell. Call [method update] after changing it.");
        class.property(
            "offset",
            finite().parameter("offset"),
            |it| it.layout.get().offset,
            |it, offset| it.set_vector(offset, |layout| &mut layout.offset),
        );

        class.help(
            "The size of a cell, for positions only: costs are in cells. Call [method update] \
             after changing it.",
        );
        class.property(
            "cell_size",
            finite().parameter("cell_size"),
            |it| it.layout.get().cell_size,
            |it, size| it.set_vector(size, |layout| &mut layout.cell_size),
        );

        class.help(
            "How cells turn into positions: a `CELL_SHAPE_` constant. Call [method update] after \
             changing it.",
        );
        class.property(
            "cell_shape",
            rule::any().unexported().parameter("cell_shape"),
            |it| it.layout.get().shape as i64,
            Self::set_cell_shape,
        );
    }

    fn declare_steps(class: &mut Declaration<Self>) {
        class.help(
            "If `true`, [method get_id_path] and [method get_point_path] leave out the cells \
             between turns while all weights are equal. The search is as fast either way.",
        );
        let jumping = switch().getter("is_jumping_enabled");
        class.setting("jumping_enabled", |it| &it.jumping_enabled, jumping);

        class.help("Gives a diagonal step its length: a `HEURISTIC_` constant.");
        class.property(
            "default_compute_heuristic",
            index_in("HEURISTIC_", &Metric::ALL).parameter("heuristic"),
            |it| it.grid.borrow().metric() as i64,
            |it, index| it.grid.borrow_mut().set_metric(Metric::ALL[index as usize]),
        );

        class.help(
            "Decides which cell is nearest to the goal of a partial path: a `HEURISTIC_` \
             constant. It guides the search only when a script overrides `_compute_cost`.",
        );
        class.property(
            "default_estimate_heuristic",
            index_in("HEURISTIC_", &Metric::ALL).parameter("heuristic"),
            |it| it.options.get().nearness as i64,
            |it, index| it.set_option(|options| options.nearness = Metric::ALL[index as usize]),
        );

        class.help("When a diagonal step is allowed: a `DIAGONAL_MODE_` constant.");
        class.property(
            "diagonal_mode",
            index_in("DIAGONAL_MODE_", &Diagonals::ALL).parameter("mode"),
            |it| it.diagonals.get() as i64,
            |it, index| {
                it.diagonals.set(Diagonals::ALL[index as usize]);
                it.grid.borrow_mut().set_topology(it.topology());
            },
        );

        class.help("The search to use: an `ALGORITHM_` constant.");
        const ALGORITHMS: [Algorithm; 3] = [Algorithm::Auto, Algorithm::Bfs, Algorithm::AStar];
        class.property(
            "algorithm",
            index_in("ALGORITHM_", &ALGORITHMS),
            |it| it.options.get().algorithm as i64,
            |it, index| it.set_option(|options| options.algorithm = ALGORITHMS[index as usize]),
        );

        class.help(
            "Makes the cells hexagons: a `HEX_LAYOUT_` constant, or your [member \
             TileSet.tile_layout]. Positions are then the centres of tiles of [member \
             cell_size].",
        );
        class.property(
            "hex_layout",
            rule::any().unexported().parameter("layout"),
            |it| it.layout.get().hex.map_or(-1, |hex| hex.layout as i64),
            |it, index| {
                let choose = || check::choice("hex_layout", index, "HEX_LAYOUT_", &HexLayout::ALL);
                let layout = (index != -1).then(choose).transpose();
                layout.map(|layout| it.set_hexagons(layout))
            },
        );

        class
            .help("Your [member TileSet.tile_offset_axis]: 0 for rows of hexagons, 1 for columns.");
        class.property(
            "hex_offset_axis",
            index_in("TileSet.TILE_OFFSET_AXIS_", &[false, true]).parameter("axis"),
            |it| i64::from(it.has_hex_columns.get()),
            |it, axis| {
                it.has_hex_columns.set(axis == 1);
                it.set_hexagons(it.layout.get().hex.map(|hex| hex.layout));
            },
        );
    }

    fn declare_agent(class: &mut Declaration<Self>) {
        class.help(
            "The radius of the agent in cells, up to 32. Paths keep this far from walls and from \
             the edge. Above 0, they cut no corners.",
        );
        class.property(
            "agent_radius",
            rule::number(0.0, 0.0..=MAX_RADIUS.into())
                .unexported()
                .parameter("radius"),
            |it| it.options.get().radius.into(),
            |it, radius| it.set_option(|options| options.radius = radius as f32),
        );

        class.help(
            "If `true`, paths hold only the cells at which an agent that walks in straight lines \
             must turn.",
        );
        class.property(
            "smoothing_enabled",
            switch().getter("is_smoothing_enabled"),
            |it| it.options.get().smooth,
            |it, is_on| it.set_option(|options| options.smooth = is_on),
        );

        class.help(
            "If `true`, a path that starts in a wall first leads to the nearest free cell. If \
             `false`, there is no path, and its status is [constant \
             WitsPath.STATUS_START_SOLID].",
        );
        class.property(
            "walk_out_of_walls",
            switch(),
            |it| it.options.get().escape,
            |it, is_on| it.set_option(|options| options.escape = is_on),
        );
    }

    pub(super) fn topology(&self) -> Topology {
        let square = Topology::Square(self.diagonals.get());
        self.layout.get().hex.map_or(square, Topology::Hex)
    }

    fn set_region(&self, region: Rect2i) -> Result {
        let verdict = to_region(region).check();
        verdict.map_err(|why| format!("region cannot be {region}: {why}."))?;
        if self.region.replace(region) != region {
            self.is_dirty.set(true);
        }
        Ok(())
    }

    fn set_vector(&self, value: Vector2, field: fn(&mut Layout) -> &mut Vector2) {
        let mut layout = self.layout.get();
        if !std::mem::replace(field(&mut layout), value).approx_eq(&value) {
            self.layout.set(layout);
            self.is_dirty.set(true);
        }
    }

    fn set_cell_shape(&self, index: i64) -> Result {
        let shapes = [
            CellShape::Square,
            CellShape::IsometricRight,
            CellShape::IsometricDown,
        ];
        let shape = check::choice("cell_shape", index, "CELL_SHAPE_", &shapes)?;
        if shape != self.layout.get().shape {
            self.layout.update(|layout| Layout { shape, ..layout });
            self.is_dirty.set(true);
        }
        Ok(())
    }

    fn set_hexagons(&self, layout: Option<HexLayout>) {
        let vertical = self.has_hex_columns.get();
        let hex = layout.map(|layout| Hex { layout, vertical });
        self.layout.update(|layout| Layout { hex, ..layout });
        self.grid.borrow_mut().set_topology(self.topology());
    }

    fn set_option(&self, set: impl FnOnce(&mut Options)) {
        let mut options = self.options.get();
        set(&mut options);
        self.options.set(options);
    }
}

fn switch() -> Rule<bool, bool> {
    rule::any().unexported().parameter("enabled")
}

fn finite() -> Rule<Vector2, Vector2> {
    let check = |name: &str, value: &Vector2| match value.is_finite() {
        true => Ok(()),
        false => Err(check::refusal(name, value, "finite numbers")),
    };
    rule::checked(check).unexported()
}

/// A constant that is an index into `all`.
fn index_in<T: Copy>(prefix: &'static str, all: &'static [T]) -> Rule<i64, i64> {
    rule::checked(move |name, &index| check::choice(name, index, prefix, all).map(drop))
        .unexported()
}
