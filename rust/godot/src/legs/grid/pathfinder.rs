//! `WitsGridPathfinder` and its properties. Its other methods are in `cells` and `queries`.

use godot::builtin::math::ApproxEq;

use godot::prelude::*;
use wits_core::nav::grid::{
    Algorithm, Diagonals, Grid, Hex, HexLayout, MAX_RADIUS, Metric, Options, Path, Topology,
};

use super::convert::{from_cell, to_region};
use super::layout::{CellShape, Layout};
use super::overrides::OverrideNames;
use crate::report;

/// Finds the cheapest paths on a grid. It can take the place of [AStarGrid2D] in any script.
///
/// Set [member region] and call [method update], or call [method set_cells]. Then mark walls with
/// [method set_point_solid], and ask [method get_id_path] or [method find_path]. Cells can change
/// between any two queries.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct WitsGridPathfinder {
    /// The cells of the grid. Call [method update] after changing it.
    #[var(get = get_region, set = set_region)]
    region: PhantomVar<Rect2i>,
    /// The size of [member region].
    #[var(get = get_size, set = set_size)]
    size: PhantomVar<Vector2i>,
    /// Added to the position of every cell. Call [method update] after changing it.
    #[var(get = get_offset, set = set_offset)]
    offset: PhantomVar<Vector2>,
    /// The size of a cell, for positions only: costs are in cells. Call [method update] after
    /// changing it.
    #[var(get = get_cell_size, set = set_cell_size)]
    cell_size: PhantomVar<Vector2>,
    /// How cells turn into positions: a `CELL_SHAPE_` constant. Call [method update] after changing it.
    #[var(get = get_cell_shape, set = set_cell_shape)]
    cell_shape: PhantomVar<i64>,
    /// If `true`, [method get_id_path] and [method get_point_path] leave out the cells between
    /// turns while all weights are equal. The search is as fast either way.
    #[var(get = is_jumping_enabled, set = set_jumping_enabled)]
    jumping_enabled: PhantomVar<bool>,
    /// Gives a diagonal step its length: a `HEURISTIC_` constant.
    #[var(get = get_default_compute_heuristic, set = set_default_compute_heuristic)]
    default_compute_heuristic: PhantomVar<i64>,
    /// Decides which cell is nearest to the goal of a partial path: a `HEURISTIC_` constant. It
    /// guides the search only when a script overrides `_compute_cost`.
    #[var(get = get_default_estimate_heuristic, set = set_default_estimate_heuristic)]
    default_estimate_heuristic: PhantomVar<i64>,
    /// When a diagonal step is allowed: a `DIAGONAL_MODE_` constant.
    #[var(get = get_diagonal_mode, set = set_diagonal_mode)]
    diagonal_mode: PhantomVar<i64>,
    /// The search to use: an `ALGORITHM_` constant.
    #[var(get = get_algorithm, set = set_algorithm)]
    algorithm: PhantomVar<i64>,
    /// Makes the cells hexagons: a `HEX_LAYOUT_` constant, or your [member TileSet.tile_layout].
    /// Positions are then the centres of tiles of [member cell_size].
    #[var(get = get_hex_layout, set = set_hex_layout)]
    hex_layout: PhantomVar<i64>,
    /// Your [member TileSet.tile_offset_axis]: 0 for rows of hexagons, 1 for columns.
    #[var(get = get_hex_offset_axis, set = set_hex_offset_axis)]
    hex_offset_axis: PhantomVar<i64>,
    /// The radius of the agent in cells, up to 32. Paths keep this far from walls and from the
    /// edge. Above 0, they cut no corners.
    #[var(get = get_agent_radius, set = set_agent_radius)]
    agent_radius: PhantomVar<f64>,
    /// If `true`, paths hold only the cells at which an agent that walks in straight lines must turn.
    #[var(get = is_smoothing_enabled, set = set_smoothing_enabled)]
    smoothing_enabled: PhantomVar<bool>,
    /// If `true`, a path that starts in a wall first leads to the nearest free cell. If `false`,
    /// there is no path, and its status is [constant WitsPath.STATUS_START_SOLID].
    #[var(get = get_walk_out_of_walls, set = set_walk_out_of_walls)]
    walk_out_of_walls: PhantomVar<bool>,

    pub(super) grid: Grid,
    pub(super) wanted_region: Rect2i,
    pub(super) is_dirty: bool,
    pub(super) layout: Layout,
    pub(super) options: Options,
    pub(super) is_jumping: bool,
    pub(super) override_names: OverrideNames,
    /// Whether a search is waiting for the script's costs.
    pub(super) is_asking_script: bool,
    /// Kept so that a query allocates only its result.
    pub(super) last_path: Path,
    diagonals: Diagonals,
    has_hex_columns: bool,
    base: Base<RefCounted>,
}

#[godot_api]
impl WitsGridPathfinder {
    /// Override this to give the length of the step between two neighbours. The weight of `to_id`
    /// multiplies it. Searches are then much slower, and stay on the calling thread.
    #[func(virtual)]
    #[allow(
        dead_code,
        reason = "declares the signature; `overrides` calls the script"
    )]
    fn compute_cost(&self, from_id: Vector2i, to_id: Vector2i) -> f64 {
        let _ = (from_id, to_id);
        0.0
    }

    /// Override this to guess the cost from a cell to the goal. Paths stay cheapest only if it
    /// never guesses too high. Searches are then much slower, and stay on the calling thread.
    #[func(virtual)]
    #[allow(
        dead_code,
        reason = "declares the signature; `overrides` calls the script"
    )]
    fn estimate_cost(&self, from_id: Vector2i, end_id: Vector2i) -> f64 {
        let _ = (from_id, end_id);
        0.0
    }

    /// Returns [member region].
    #[func]
    fn get_region(&self) -> Rect2i {
        self.wanted_region
    }

    /// Sets [member region].
    #[func]
    fn set_region(&mut self, region: Rect2i) {
        if self.accepts_region(region) {
            self.is_dirty |= region != self.wanted_region;
            self.wanted_region = region;
        }
    }

    /// Returns [member size].
    #[func]
    fn get_size(&self) -> Vector2i {
        self.wanted_region.size
    }

    /// Sets [member size].
    #[func]
    fn set_size(&mut self, size: Vector2i) {
        self.set_region(Rect2i::new(self.wanted_region.position, size));
    }

    /// Returns [member offset].
    #[func]
    fn get_offset(&self) -> Vector2 {
        self.layout.offset
    }

    /// Sets [member offset].
    #[func]
    fn set_offset(&mut self, offset: Vector2) {
        if self.is_finite("offset", offset) && !offset.approx_eq(&self.layout.offset) {
            self.layout.offset = offset;
            self.is_dirty = true;
        }
    }

    /// Returns [member cell_size].
    #[func]
    fn get_cell_size(&self) -> Vector2 {
        self.layout.cell_size
    }

    /// Sets [member cell_size].
    #[func]
    fn set_cell_size(&mut self, cell_size: Vector2) {
        if self.is_finite("cell_size", cell_size) && !cell_size.approx_eq(&self.layout.cell_size) {
            self.layout.cell_size = cell_size;
            self.is_dirty = true;
        }
    }

    /// Returns [member cell_shape].
    #[func]
    fn get_cell_shape(&self) -> i64 {
        self.layout.shape as i64
    }

    /// Sets [member cell_shape].
    #[func]
    fn set_cell_shape(&mut self, cell_shape: i64) {
        let shapes = [
            CellShape::Square,
            CellShape::IsometricRight,
            CellShape::IsometricDown,
        ];
        if let Some(shape) = self.choose("cell_shape", "CELL_SHAPE", cell_shape, &shapes) {
            self.is_dirty |= shape != self.layout.shape;
            self.layout.shape = shape;
        }
    }

    /// Returns [member jumping_enabled].
    #[func]
    fn is_jumping_enabled(&self) -> bool {
        self.is_jumping
    }

    /// Sets [member jumping_enabled].
    #[func]
    fn set_jumping_enabled(&mut self, enabled: bool) {
        self.is_jumping = enabled;
    }

    /// Returns [member default_compute_heuristic].
    #[func]
    fn get_default_compute_heuristic(&self) -> i64 {
        self.grid.metric() as i64
    }

    /// Sets [member default_compute_heuristic].
    #[func]
    fn set_default_compute_heuristic(&mut self, heuristic: i64) {
        let name = "default_compute_heuristic";
        if let Some(metric) = self.choose(name, "HEURISTIC", heuristic, &Metric::ALL) {
            self.grid.set_metric(metric);
        }
    }

    /// Returns [member default_estimate_heuristic].
    #[func]
    fn get_default_estimate_heuristic(&self) -> i64 {
        self.options.nearness as i64
    }

    /// Sets [member default_estimate_heuristic].
    #[func]
    fn set_default_estimate_heuristic(&mut self, heuristic: i64) {
        let name = "default_estimate_heuristic";
        if let Some(metric) = self.choose(name, "HEURISTIC", heuristic, &Metric::ALL) {
            self.options.nearness = metric;
        }
    }

    /// Returns [member diagonal_mode].
    #[func]
    fn get_diagonal_mode(&self) -> i64 {
        self.diagonals as i64
    }

    /// Sets [member diagonal_mode].
    #[func]
    fn set_diagonal_mode(&mut self, mode: i64) {
        if let Some(mode) = self.choose("diagonal_mode", "DIAGONAL_MODE", mode, &Diagonals::ALL) {
            self.diagonals = mode;
            self.grid.set_topology(self.topology());
        }
    }

    /// Returns [member algorithm].
    #[func]
    fn get_algorithm(&self) -> i64 {
        self.options.algorithm as i64
    }

    /// Sets [member algorithm].
    #[func]
    fn set_algorithm(&mut self, algorithm: i64) {
        let all = [Algorithm::Auto, Algorithm::Bfs, Algorithm::AStar];
        if let Some(algorithm) = self.choose("algorithm", "ALGORITHM", algorithm, &all) {
            self.options.algorithm = algorithm;
        }
    }

    /// Returns [member hex_layout].
    #[func]
    fn get_hex_layout(&self) -> i64 {
        self.layout.hex.map_or(-1, |hex| hex.layout as i64)
    }

    /// Sets [member hex_layout].
    #[func]
    fn set_hex_layout(&mut self, layout: i64) {
        if layout == -1 {
            self.set_hexagons(None);
        } else if let Some(layout) =
            self.choose("hex_layout", "HEX_LAYOUT", layout, &HexLayout::ALL)
        {
            self.set_hexagons(Some(layout));
        }
    }

    /// Returns [member hex_offset_axis].
    #[func]
    fn get_hex_offset_axis(&self) -> i64 {
        self.has_hex_columns.into()
    }

    /// Sets [member hex_offset_axis].
    #[func]
    fn set_hex_offset_axis(&mut self, axis: i64) {
        let constants = "TileSet.TILE_OFFSET_AXIS";
        if let Some(columns) = self.choose("hex_offset_axis", constants, axis, &[false, true]) {
            self.has_hex_columns = columns;
            self.set_hexagons(self.layout.hex.map(|hex| hex.layout));
        }
    }

    /// Returns [member agent_radius].
    #[func]
    fn get_agent_radius(&self) -> f64 {
        self.options.radius.into()
    }

    /// Sets [member agent_radius].
    #[func]
    fn set_agent_radius(&mut self, radius: f64) {
        if report::in_range(&self.base(), "agent_radius", radius, 0.0, MAX_RADIUS.into()) {
            self.options.radius = radius as f32;
        }
    }

    /// Returns [member smoothing_enabled].
    #[func]
    fn is_smoothing_enabled(&self) -> bool {
        self.options.smooth
    }

    /// Sets [member smoothing_enabled].
    #[func]
    fn set_smoothing_enabled(&mut self, enabled: bool) {
        self.options.smooth = enabled;
    }

    /// Returns [member walk_out_of_walls].
    #[func]
    fn get_walk_out_of_walls(&self) -> bool {
        self.options.escape
    }

    /// Sets [member walk_out_of_walls].
    #[func]
    fn set_walk_out_of_walls(&mut self, enabled: bool) {
        self.options.escape = enabled;
    }
}

impl WitsGridPathfinder {
    /// The cells as of the last `update`. Clone it for a snapshot.
    pub(crate) fn grid(&self) -> &Grid {
        &self.grid
    }

    /// `grid` has the topology that the properties ask for.
    pub(super) fn set_grid(&mut self, grid: Grid) {
        let region = grid.region();
        self.wanted_region = Rect2i::new(from_cell(region.origin), from_cell(region.size));
        self.is_dirty = false;
        self.grid = grid;
    }

    /// The search options that the properties ask for.
    pub(crate) fn options(&self) -> Options {
        self.options
    }

    /// What `get_point_position` gives, for any cell in or near the region.
    pub(crate) fn position(&self, cell: glam::IVec2) -> Vector2 {
        self.layout.position(cell)
    }

    pub(super) fn topology(&self) -> Topology {
        self.layout
            .hex
            .map_or(Topology::Square(self.diagonals), Topology::Hex)
    }

    pub(super) fn error(&self, message: impl std::fmt::Display) {
        report::error(&self.base(), message);
    }

    pub(super) fn accepts_region(&self, region: Rect2i) -> bool {
        let verdict = to_region(region).check();
        verdict
            .inspect_err(|why| self.error(format!("region cannot be {region}: {why}.")))
            .is_ok()
    }

    fn set_hexagons(&mut self, layout: Option<HexLayout>) {
        let vertical = self.has_hex_columns;
        self.layout.hex = layout.map(|layout| Hex { layout, vertical });
        self.grid.set_topology(self.topology());
    }

    fn choose<T: Copy>(&self, name: &str, prefix: &str, value: i64, all: &[T]) -> Option<T> {
        let chosen = usize::try_from(value)
            .ok()
            .and_then(|index| all.get(index).copied());
        if chosen.is_none() {
            self.error(format!(
                "{name} cannot be {value}. Use one of the {prefix}_ constants."
            ));
        }
        chosen
    }

    fn is_finite(&self, name: &str, value: Vector2) -> bool {
        if !value.is_finite() {
            self.error(format!("{name} cannot be {value}. Use finite numbers."));
        }
        value.is_finite()
    }
}
