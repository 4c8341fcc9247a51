//! The methods of `WitsGridPathfinder` that search.

use glam::IVec2;
use godot::prelude::*;
use wits_core::nav::grid::{Grid, Marks, Options, Path, Request, Stepper};

use super::GridPathfinder;
use super::layout::Layout;
use super::overrides::ScriptCosts;
use super::path::{GridPath, refused};
use super::request::PathRequest;
use super::search::GridSearch;
use crate::engine;
use crate::nav::cell::cell_array;
use crate::nav::turns::checked_cells;
use crate::scene::{Declaration, List, Result, Shared};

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
                let search = || {
                    let from = it.cell(from)?;
                    it.search(from, &checked_cells(it, "goals", &goals)?, partial)
                };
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
            "Returns `true` if some path joins the two cells. It needs no search, ignores occupied \
             cells, and is `false` from inside a wall even with [member walk_out_of_walls].",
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
    pub(super) fn on_snapshot<R: Send>(&self, work: impl FnOnce(&Grid, f32) -> R + Send) -> R {
        let (grid, radius) = (self.grid.borrow().clone(), self.options.get().radius);
        engine::unlocked(move || work(&grid, radius))
    }

    fn search(&self, from: IVec2, goals: &[IVec2], partial: bool) -> Result<Path> {
        self.search_with(from, goals, &self.options_with(partial))
    }

    pub(super) fn search_with(
        &self,
        from: IVec2,
        goals: &[IVec2],
        options: &Options,
    ) -> Result<Path> {
        if let Some(mut script) = ScriptCosts::of(self) {
            return script.find(from, goals, options);
        }
        if let Some(marks) = self.occupied() {
            return Ok(
                self.on_snapshot(|grid, _| grid.find_among(from, goals, options, &marks, None))
            );
        }
        let mut path = self.spare_path.take();
        if !matches!(goals, &[to] if self.grid.borrow().find_step(from, to, options, &mut path)) {
            self.on_snapshot(|grid, _| grid.find_into(from, goals, options, &mut path));
        }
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
        let (starts, goals) = (
            checked_cells(self, "starts", &starts)?,
            checked_cells(self, "goals", &goals)?,
        );
        let pairs: Vec<_> = starts.into_iter().zip(goals).collect();
        let (layout, options) = (self.layout.get(), self.options_with(partial));
        let paths = match ScriptCosts::of(self) {
            Some(mut script) => {
                let find = |&(from, to): &_| script.find(from, &[to], &options);
                pairs.iter().map(find).collect::<Result<_>>()?
            }
            None => {
                let marks = self.occupied();
                self.on_snapshot(|grid, _| match &marks {
                    Some(marks) => grid.find_paths_among(&pairs, &options, marks),
                    None => grid.find_paths(&pairs, &options),
                })
            }
        };
        Ok(List::of(
            paths.into_iter().map(|path| GridPath::of(path, layout)),
        ))
    }

    fn request_path(&self, from: Vector2i, to: Vector2i, partial: bool) -> Shared<PathRequest> {
        let (layout, options) = (self.layout.get(), self.options_with(partial));
        let start = |(from, to)| match ScriptCosts::of(self) {
            Some(mut script) => script.find(from, &[to], &options).map(Into::into),
            None => {
                let grid = self.grid.borrow().clone();
                Ok(match self.occupied() {
                    Some(marks) => {
                        Request::start(move || grid.find_among(from, &[to], &options, &marks, None))
                    }
                    None => grid.request_path(from, to, options),
                })
            }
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

    /// A snapshot of the marks, if any cell is occupied. The searches without are much faster.
    pub(super) fn occupied(&self) -> Option<Marks> {
        let marks = self.marks.borrow();
        marks.has_occupants().then(|| marks.clone())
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
}
