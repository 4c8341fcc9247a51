//! `WitsGridSearch`.

use std::cell::{Cell, RefCell};

use wits_core::nav::grid::Stepper;

use super::layout::Layout;
use super::path::{GridPath, refused};
use crate::nav::cell::{cell_array, to_cell};
use crate::scene::{Base, Class, Declaration, Shared, check};

#[derive(Default)]
pub(super) struct GridSearch {
    base: Base,
    /// `None` after a mistake in the call that made it.
    stepper: RefCell<Option<Stepper>>,
    layout: Cell<Layout>,
}

impl GridSearch {
    pub fn of(stepper: Option<Stepper>, layout: Layout) -> Shared<Self> {
        let this = Shared::<Self>::create();
        this.stepper.replace(stepper);
        this.layout.set(layout);
        this
    }

    fn read<R>(&self, read: impl FnOnce(&Stepper) -> R) -> Option<R> {
        self.stepper.borrow().as_ref().map(read)
    }

    fn step(&self, count: i64) -> bool {
        let count = check::count("count", count, 0..=i64::MAX);
        let count = self.base.or_report(count).unwrap_or(0) as usize;
        let mut stepper = self.stepper.borrow_mut();
        stepper.as_mut().is_some_and(|stepper| stepper.step(count))
    }
}

impl Class for GridSearch {
    const NAME: &str = "WitsGridSearch";
    const PARENT: &str = "RefCounted";

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        class.describe(
            "A BFS or A* search that advances one cell at a time, to show how they work.\n\
             [method WitsGridPathfinder.start_search] returns one. It keeps the grid as it was \
             then.",
        );

        class.help(
            "Visits the next `count` cells of the frontier. Returns `true` while there is more \
             to do.",
        );
        class.method("step(count = 1)", Self::step);

        class.help("Returns `true` once the goal is visited, or the frontier is empty.");
        class.question("is_finished()", |it: &Self| {
            it.read(Stepper::is_finished).unwrap_or(true)
        });

        class.help("Returns the cells that are reached but not yet visited, the next one first.");
        class.question("get_frontier()", |it: &Self| {
            cell_array(&it.read(Stepper::frontier).unwrap_or_default())
        });

        class.help("Returns the cells visited so far, in order.");
        class.question("get_visited()", |it: &Self| {
            it.read(|stepper| cell_array(stepper.visited()))
                .unwrap_or_default()
        });

        class.help("Returns how many cells were visited so far.");
        class.question("get_visited_count()", |it: &Self| {
            it.read(|stepper| stepper.visited().len() as i64)
                .unwrap_or(0)
        });

        class.help(
            "Returns the steps of the best way found so far to `cell`, or -1 if it is not \
             reached.",
        );
        class.question("get_step_count(cell)", |it: &Self, cell| {
            let count = it.read(|stepper| stepper.count(to_cell(cell)));
            count.flatten().map_or(-1, i64::from)
        });

        class.help(
            "Returns the cost of the best way found so far to `cell`, or -1 if it is not \
             reached.",
        );
        class.question("get_cost(cell)", |it: &Self, cell| {
            let cost = it.read(|stepper| stepper.cost(to_cell(cell)));
            cost.flatten().unwrap_or(-1.0)
        });

        class.help(
            "Returns the result. Until there is one, returns the way to the cell visited last, \
             as partial.",
        );
        class.question("get_path()", |it: &Self| {
            GridPath::of(
                it.read(Stepper::path).unwrap_or_else(refused),
                it.layout.get(),
            )
        });
    }
}
