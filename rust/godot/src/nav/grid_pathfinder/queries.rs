//! The methods of `WitsGridPathfinder` that search.

use glam::IVec2;
use godot::prelude::*;
use wits_core::nav::grid::{Grid, Options, Path, Stepper};

use super::GridPathfinder;
use super::layout::Layout;
use super::overrides::ScriptCosts;
use super::path::{GridPath, refused};
use super::request::PathRequest;
use super::search::GridSearch;
use crate::engine;
use crate::nav::cell::{cell_array, from_cell};
use crate::scene::{Declaration, List, Result, Shared, check};

const MAX_CELLS_IN_RANGE: usize = 1 << 20;

impl GridPathfinder {
    pub(super) fn declare_queries(class: &mut Declaration<Self>) {
        class.help(
            "Returns the cells of a cheapest path, both ends included, or an empty array if \
             there is none.\n\
             With `allow_partial_path`, a goal out of reach gives a path to the reachable cell \
             nearest to it.",
        );
        class.question(
            "get_id_path(from_id, to_id, allow_partial_path = false)",
            |it: &Self, from, to, partial| {
                it.waypoints(from, to, partial, |_, cells| cell_array(cells))
            },
        );

        class.help("Like [method get_id_path], but returns the position of each cell.");
        class.question(
            "get_point_path(from_id, to_id, allow_partial_path = false)",
            |it: &Self, from, to, partial| it.waypoints(from, to, partial, Layout::points),
        );

        class.help(
            "Like [method get_id_path], but also says what the path costs, or why there is none.",
        );
        class.question(
            "find_path(from, to, allow_partial_path = false)",
            |it: &Self, from, to, partial| {
                it.answer(
                    "find_path",
                    it.ends(from, to)
                        .and_then(|(from, to)| it.search(from, &[to], partial)),
                )
            },
        );

        class.help("Returns a path to whichever cell of `goals` is cheapest to reach.");
        class.question(
            "find_nearest_path(from, goals, allow_partial_path = false)",
            |it: &Self, from, goals: AnyArray, partial| {
                let search = || it.search(it.cell(from)?, &it.cells("goals", &goals)?, partial);
                it.answer("find_nearest_path", search())
            },
        );

        class.help(
            "Returns what [method find_path] gives from each of `starts` to the goal with the \
             same index, using every core. Returns an empty array after an error.",
        );
        class.question(
            "find_paths(starts, goals, allow_partial_path = false)",
            Self::find_paths,
        );

        class.help(
            "Starts [method find_path] in the background, for the grid as it is now. The \
             request's [signal WitsPathRequest.completed] comes on the main thread, never before \
             this call returns.",
        );
        class.method(
            "request_path(from, to, allow_partial_path = false)",
            Self::request_path,
        );

        class.help(
            "Returns a search that advances only when told to, so that it can be drawn. It is \
             BFS if [member algorithm] says so, and A* otherwise. It does not call a script's \
             own costs.",
        );
        class.question("start_search(from, to)", |it: &Self, from, to| {
            let start = |(from, to)| Stepper::new(&it.grid.borrow(), from, to, &it.options.get());
            GridSearch::of(
                it.base
                    .or_refuse("start_search", it.ends(from, to))
                    .map(start),
                it.layout.get(),
            )
        });

        class.help(
            "Returns the fewest steps from `from` to every cell, as `counts[y][x]` counted from \
             the position of [member region]. Walls and cells out of reach have -1.",
        );
        class.question("get_step_counts(from)", Self::step_counts);

        class.help(
            "Returns every cell that can be reached from `from` for at most `max_cost`, as a \
             dictionary from cell to cost, cheapest first. Use it for the movement range of a \
             unit.",
        );
        class.question(
            "get_cells_within_cost(from, max_cost)",
            Self::cells_within_cost,
        );

        class.help(
            "Returns `true` if some path joins the two cells. It needs no search, and is `false` \
             from inside a wall even with [member walk_out_of_walls].",
        );
        class.question(
            "is_reachable(from, to)",
            |it: &Self, from, to| -> Result<_> {
                let (from, to) = it.ends(from, to)?;
                Ok(it.on_snapshot(|grid, radius| grid.with_radius(radius).is_reachable(from, to)))
            },
        );

        class.help(
            "Returns `true` if an agent of [member agent_radius] can go straight from the centre \
             of one cell to that of the other. A line that touches the corner of a wall is \
             blocked.",
        );
        class.question(
            "has_line_of_sight(from, to)",
            |it: &Self, from, to| -> Result<_> {
                let ((from, to), radius) = (it.ends(from, to)?, it.options.get().radius);
                Ok(it.grid.borrow().has_line_of_sight(from, to, radius))
            },
        );
    }

    /// Lets other threads use Wits while `work` gets the cells and the agent's radius.
    fn on_snapshot<R: Send>(&self, work: impl FnOnce(&Grid, f32) -> R + Send) -> R {
        let (grid, radius) = (self.grid.borrow().clone(), self.options.get().radius);
        engine::unlocked(move || work(&grid, radius))
    }

    fn search(&self, from: IVec2, goals: &[IVec2], partial: bool) -> Result<Path> {
        let options = self.options_with(partial);
        if let Some(mut script) = ScriptCosts::of(self) {
            return script.find(from, goals, &options);
        }
        let mut path = self.spare_path.take();
        self.on_snapshot(|grid, _| grid.find_into(from, goals, &options, &mut path));
        Ok(path)
    }

    /// The path as `AStarGrid2D` would give it. On weighted ground, every cell counts.
    fn waypoints<R>(
        &self,
        from: Vector2i,
        to: Vector2i,
        partial: bool,
        write: impl FnOnce(&Layout, &[IVec2]) -> R,
    ) -> Result<R> {
        let ((from, to), layout) = (self.ends(from, to)?, self.layout.get());
        let is_even = |(lightest, heaviest)| lightest == heaviest;
        let jumps = self.jumping_enabled.get()
            && layout.hex.is_none()
            && is_even(self.grid.borrow().weight_range());
        let mut path = self.search(from, &[to], partial)?;
        if jumps {
            path.keep_turns();
        }
        let waypoints = write(&layout, &path.cells);
        self.spare_path.replace(path);
        Ok(waypoints)
    }

    fn answer(&self, method: &'static str, path: Result<Path>) -> Shared<GridPath> {
        let path = self.base.or_refuse(method, path).unwrap_or_else(refused);
        let answer = GridPath::of(path.clone(), self.layout.get());
        self.spare_path.replace(path);
        answer
    }

    fn find_paths(
        &self,
        starts: AnyArray,
        goals: AnyArray,
        partial: bool,
    ) -> Result<List<GridPath>> {
        if starts.len() != goals.len() {
            let cause = format!(
                "there are {} starts but {} goals",
                starts.len(),
                goals.len()
            );
            return Err(format!("{cause}. Give one goal for each start."));
        }
        let (starts, goals) = (self.cells("starts", &starts)?, self.cells("goals", &goals)?);
        let pairs: Vec<_> = starts.into_iter().zip(goals).collect();
        let (layout, options) = (self.layout.get(), self.options_with(partial));
        let paths = match ScriptCosts::of(self) {
            Some(mut script) => {
                let find = |&(from, to): &_| script.find(from, &[to], &options);
                pairs.iter().map(find).collect::<Result<_>>()?
            }
            None => self.on_snapshot(|grid, _| grid.find_paths(&pairs, &options)),
        };
        Ok(List::of(
            paths.into_iter().map(|path| GridPath::of(path, layout)),
        ))
    }

    fn request_path(&self, from: Vector2i, to: Vector2i, partial: bool) -> Shared<PathRequest> {
        let (layout, options) = (self.layout.get(), self.options_with(partial));
        let start = |(from, to)| match ScriptCosts::of(self) {
            Some(mut script) => script.find(from, &[to], &options).map(Into::into),
            None => Ok(self.grid.borrow().request_path(from, to, options)),
        };
        let search = self
            .base
            .or_refuse("request_path", self.ends(from, to).and_then(start));
        PathRequest::of(search.unwrap_or_else(|| refused().into()), layout)
    }

    fn step_counts(&self, from: Vector2i) -> Result<Array<PackedInt32Array>> {
        let (from, width) = (self.cell(from)?, self.grid.borrow().region().size.x);
        let counts = self.on_snapshot(|grid, radius| grid.with_radius(radius).step_counts(from));
        Ok(counts
            .chunks(width as usize)
            .map(PackedInt32Array::from)
            .collect())
    }

    fn cells_within_cost(&self, from: Vector2i, max_cost: f64) -> Result<VarDictionary> {
        let from = self.cell(from)?;
        let max_cost = check::number("max_cost", max_cost, check::ZERO_TO_INF)?;
        let cells = self.on_snapshot(|grid, radius| {
            grid.with_radius(radius)
                .cells_within(from, max_cost, MAX_CELLS_IN_RANGE + 1)
        });
        if cells.len() > MAX_CELLS_IN_RANGE {
            let fix = "Lower max_cost, or use get_step_counts.";
            return Err(format!(
                "more than {MAX_CELLS_IN_RANGE} cells are within that cost. {fix}"
            ));
        }
        let mut costs = VarDictionary::new();
        for (cell, cost) in cells {
            costs.set(from_cell(cell), cost);
        }
        Ok(costs)
    }

    fn options_with(&self, partial: bool) -> Options {
        Options {
            partial,
            ..self.options.get()
        }
    }

    fn ends(&self, from: Vector2i, to: Vector2i) -> Result<(IVec2, IVec2)> {
        Ok((self.cell(from)?, self.cell(to)?))
    }

    fn cells(&self, name: &str, list: &AnyArray) -> Result<Vec<IVec2>> {
        let ids = check::items(name, list, "a Vector2i for each cell", |id| {
            id.try_to().ok()
        })?;
        ids.into_iter().map(|id| self.cell(id)).collect()
    }
}
