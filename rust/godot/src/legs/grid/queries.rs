//! The methods of `WitsGridPathfinder` that search.

use glam::IVec2;
use godot::prelude::*;
use wits_core::nav::grid::{Options, Path, Status, Stepper};

use super::convert::{cell_array, from_cell, read_cells, to_cell};
use super::layout::Layout;
use super::overrides::ScriptCosts;
use super::request::WitsPathRequest;
use super::search::WitsGridSearch;
use super::{WitsGridPathfinder, WitsPath};
use crate::report;

#[godot_api(secondary)]
impl WitsGridPathfinder {
    /// Returns the cells of a cheapest path, both ends included, or an empty array if there is none.
    ///
    /// With `allow_partial_path`, a goal out of reach gives a path to the reachable cell nearest to it.
    #[func]
    fn get_id_path(
        &mut self,
        from_id: Vector2i,
        to_id: Vector2i,
        #[opt(default = false)] allow_partial_path: bool,
    ) -> Array<Vector2i> {
        self.search(from_id, &[to_cell(to_id)], allow_partial_path);
        cell_array(self.waypoints().1)
    }

    /// Like [method get_id_path], but returns the position of each cell.
    #[func]
    fn get_point_path(
        &mut self,
        from_id: Vector2i,
        to_id: Vector2i,
        #[opt(default = false)] allow_partial_path: bool,
    ) -> PackedVector2Array {
        self.search(from_id, &[to_cell(to_id)], allow_partial_path);
        let (layout, cells) = self.waypoints();
        layout.points(cells)
    }

    /// Like [method get_id_path], but also says what the path costs, or why there is none.
    #[func]
    fn find_path(
        &mut self,
        from: Vector2i,
        to: Vector2i,
        #[opt(default = false)] allow_partial_path: bool,
    ) -> Gd<WitsPath> {
        self.search(from, &[to_cell(to)], allow_partial_path);
        self.last_result()
    }

    /// Returns a path to whichever cell of `goals` is cheapest to reach.
    #[func]
    fn find_nearest_path(
        &mut self,
        from: Vector2i,
        goals: AnyArray,
        #[opt(default = false)] allow_partial_path: bool,
    ) -> Gd<WitsPath> {
        match read_cells("goals", &goals) {
            Ok(goals) => self.search(from, &goals, allow_partial_path),
            Err(mistake) => {
                self.error(mistake);
                self.last_path = refused();
            }
        }
        self.last_result()
    }

    /// Returns what [method find_path] gives from each of `starts` to the goal with the same index,
    /// using every core. Returns an empty array after an error.
    #[func]
    fn find_paths(
        &mut self,
        starts: AnyArray,
        goals: AnyArray,
        #[opt(default = false)] allow_partial_path: bool,
    ) -> Array<Gd<WitsPath>> {
        let Some(pairs) = self.read_pairs(&starts, &goals) else {
            return Array::new();
        };
        let (layout, options) = (self.layout, self.options_with(allow_partial_path));
        if let Some(mut script) = ScriptCosts::of(self) {
            let paths = pairs
                .iter()
                .map(|&(from, to)| script.find(self, from, &[to], &options));
            return paths.map(|path| WitsPath::on(layout, path)).collect();
        }
        // Making an object takes as long as a short search, so it overlaps with the searching.
        let mut results = Array::new();
        self.grid.find_each(&pairs, &options, |path| {
            results.push(&WitsPath::on(layout, path))
        });
        results
    }

    /// Starts [method find_path] in the background, for the grid as it is now. The request's
    /// [signal WitsPathRequest.completed] comes on the main thread, never before this call returns.
    #[func]
    fn request_path(
        &mut self,
        from: Vector2i,
        to: Vector2i,
        #[opt(default = false)] allow_partial_path: bool,
    ) -> Gd<WitsPathRequest> {
        let (layout, options) = (self.layout, self.options_with(allow_partial_path));
        let request = match (self.checked_pair(from, to), ScriptCosts::of(self)) {
            (None, _) => refused().into(),
            (Some((from, to)), None) => self.grid.request_path(from, to, options),
            (Some((from, to)), Some(mut script)) => script.find(self, from, &[to], &options).into(),
        };
        WitsPathRequest::of(request, layout)
    }

    /// Returns a search that advances only when told to, so that it can be drawn. It is BFS if
    /// [member algorithm] says so, and A* otherwise. It does not call a script's own costs.
    #[func]
    fn start_search(&self, from: Vector2i, to: Vector2i) -> Gd<WitsGridSearch> {
        let ends = self.checked_pair(from, to);
        WitsGridSearch::of(
            ends.map(|(from, to)| Stepper::new(&self.grid, from, to, &self.options)),
            self.layout,
        )
    }

    /// Returns the fewest steps from `from` to every cell, as `counts[y][x]` counted from the
    /// position of [member region]. Walls and cells out of reach have -1.
    #[func]
    fn get_step_counts(&self, from: Vector2i) -> Array<PackedInt32Array> {
        let Some(from) = self.checked(from) else {
            return Array::new();
        };
        let counts = self.grid.with_radius(self.options.radius).step_counts(from);
        counts
            .chunks(self.grid.region().size.x as usize)
            .map(PackedInt32Array::from)
            .collect()
    }

    /// Returns every cell that can be reached from `from` for at most `max_cost`, as a dictionary
    /// from cell to cost, cheapest first. Use it for the movement range of a unit.
    #[func]
    fn get_cells_within_cost(&self, from: Vector2i, max_cost: f64) -> VarDictionary {
        let mut costs = VarDictionary::new();
        let is_valid = |_: &IVec2| {
            max_cost >= 0.0
                || report::in_range(&self.base(), "max_cost", max_cost, 0.0, f64::INFINITY)
        };
        if let Some(from) = self.checked(from).filter(is_valid) {
            const MOST_CELLS: usize = 1 << 20;
            let grid = self.grid.with_radius(self.options.radius);
            let cells = grid.cells_within(from, max_cost, MOST_CELLS + 1);
            if cells.len() > MOST_CELLS {
                let cause = format!("more than {MOST_CELLS} cells are within that cost.");
                report::error(
                    &self.base(),
                    cause + " Lower max_cost, or use get_step_counts.",
                );
                return costs;
            }
            for (cell, cost) in cells {
                costs.set(from_cell(cell), cost);
            }
        }
        costs
    }

    /// Returns `true` if some path joins the two cells. It needs no search, and is `false`
    /// from inside a wall even with [member walk_out_of_walls].
    #[func]
    fn is_reachable(&self, from: Vector2i, to: Vector2i) -> bool {
        let ends = self.checked_pair(from, to);
        ends.is_some_and(|(from, to)| {
            self.grid
                .with_radius(self.options.radius)
                .is_reachable(from, to)
        })
    }

    /// Returns `true` if an agent of [member agent_radius] can go straight from the centre of one
    /// cell to that of the other. A line that touches the corner of a wall is blocked.
    #[func]
    fn has_line_of_sight(&self, from: Vector2i, to: Vector2i) -> bool {
        let ends = self.checked_pair(from, to);
        ends.is_some_and(|(from, to)| self.grid.has_line_of_sight(from, to, self.options.radius))
    }
}

impl WitsGridPathfinder {
    /// Leaves the answer in `last_path`.
    fn search(&mut self, from: Vector2i, goals: &[IVec2], partial: bool) {
        let options = self.options_with(partial);
        let are_inside = |_: &IVec2| {
            goals
                .iter()
                .all(|&goal| self.checked(from_cell(goal)).is_some())
        };
        match (self.checked(from).filter(are_inside), ScriptCosts::of(self)) {
            (None, _) => self.last_path = refused(),
            (Some(from), None) => self
                .grid
                .find_into(from, goals, &options, &mut self.last_path),
            (Some(from), Some(mut script)) => {
                self.last_path = script.find(self, from, goals, &options)
            }
        }
    }

    /// The last path as `AStarGrid2D` would give it. On weighted ground, every cell counts.
    fn waypoints(&mut self) -> (&Layout, &[IVec2]) {
        if self.is_jumping && self.layout.hex.is_none() {
            let (lightest, heaviest) = self.grid.weight_range();
            if lightest == heaviest {
                self.last_path.keep_turns();
            }
        }
        (&self.layout, &self.last_path.cells)
    }

    fn last_result(&self) -> Gd<WitsPath> {
        WitsPath::on(self.layout, self.last_path.clone())
    }

    fn options_with(&self, partial: bool) -> Options {
        Options {
            partial,
            ..self.options()
        }
    }

    fn checked_pair(&self, from: Vector2i, to: Vector2i) -> Option<(IVec2, IVec2)> {
        Some((self.checked(from)?, self.checked(to)?))
    }

    fn read_pairs(&self, starts: &AnyArray, goals: &AnyArray) -> Option<Vec<(IVec2, IVec2)>> {
        let read = |name, list| {
            read_cells(name, list)
                .inspect_err(|mistake| self.error(mistake))
                .ok()
        };
        let (starts, goals) = (read("starts", starts)?, read("goals", goals)?);
        if starts.len() != goals.len() {
            self.error(format!(
                "there are {} starts but {} goals. Give one goal for each start.",
                starts.len(),
                goals.len()
            ));
            return None;
        }
        let pairs = starts.into_iter().zip(goals);
        pairs
            .map(|(from, to)| self.checked_pair(from_cell(from), from_cell(to)))
            .collect()
    }
}

/// The answer to a query that was reported as a mistake.
pub(super) fn refused() -> Path {
    Path {
        status: Status::OutOfBounds,
        ..Path::default()
    }
}
