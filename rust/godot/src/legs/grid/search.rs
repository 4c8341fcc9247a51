//! `WitsGridSearch`.

use glam::IVec2;
use godot::prelude::*;
use wits_core::nav::grid::Stepper;

use super::WitsPath;
use super::convert::{cell_array, to_cell};
use super::layout::Layout;
use super::queries::refused;
use crate::report;

/// A BFS or A* search that advances one cell at a time, to show how they work.
///
/// [method WitsGridPathfinder.start_search] returns one. It keeps the grid as it was then.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct WitsGridSearch {
    /// `None` after a mistake in the call that made it.
    stepper: Option<Stepper>,
    layout: Layout,
    base: Base<RefCounted>,
}

#[godot_api]
impl WitsGridSearch {
    /// Visits the next `count` cells of the frontier. Returns `true` while there is more to do.
    #[func]
    fn step(&mut self, #[opt(default = 1)] count: i64) -> bool {
        report::in_range(&self.base(), "count", count as f64, 0.0, f64::INFINITY);
        let count = usize::try_from(count).unwrap_or(0);
        self.stepper
            .as_mut()
            .is_some_and(|stepper| stepper.step(count))
    }

    /// Returns `true` once the goal is visited, or the frontier is empty.
    #[func]
    fn is_finished(&self) -> bool {
        self.stepper.as_ref().is_none_or(Stepper::is_finished)
    }

    /// Returns the cells that are reached but not yet visited, the next one first.
    #[func]
    fn get_frontier(&self) -> Array<Vector2i> {
        cell_array(
            &self
                .stepper
                .as_ref()
                .map(Stepper::frontier)
                .unwrap_or_default(),
        )
    }

    /// Returns the cells visited so far, in order.
    #[func]
    fn get_visited(&self) -> Array<Vector2i> {
        cell_array(self.visited())
    }

    /// Returns how many cells were visited so far.
    #[func]
    fn get_visited_count(&self) -> i64 {
        self.visited().len() as i64
    }

    /// Returns the steps of the best way found so far to `cell`, or -1 if it is not reached.
    #[func]
    fn get_step_count(&self, cell: Vector2i) -> i64 {
        let count = self
            .stepper
            .as_ref()
            .and_then(|stepper| stepper.count(to_cell(cell)));
        count.unwrap_or(-1).into()
    }

    /// Returns the cost of the best way found so far to `cell`, or -1 if it is not reached.
    #[func]
    fn get_cost(&self, cell: Vector2i) -> f64 {
        self.stepper
            .as_ref()
            .and_then(|stepper| stepper.cost(to_cell(cell)))
            .unwrap_or(-1.0)
    }

    /// Returns the result. Until there is one, returns the way to the cell visited last, as partial.
    #[func]
    fn get_path(&self) -> Gd<WitsPath> {
        WitsPath::on(
            self.layout,
            self.stepper.as_ref().map_or_else(refused, Stepper::path),
        )
    }
}

impl WitsGridSearch {
    pub(super) fn of(stepper: Option<Stepper>, layout: Layout) -> Gd<Self> {
        Gd::from_init_fn(|base| Self {
            stepper,
            layout,
            base,
        })
    }

    fn visited(&self) -> &[IVec2] {
        self.stepper.as_ref().map_or(&[], Stepper::visited)
    }
}
