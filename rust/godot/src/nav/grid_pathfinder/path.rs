//! `WitsPath`.

use std::cell::{Cell, OnceCell, RefCell};

use godot::prelude::*;
use wits_core::nav::grid::{Path, Status};

use super::layout::Layout;
use crate::nav::cell::cell_array;
use crate::scene::{Base, Class, Declaration, Shared};

#[derive(Default)]
pub(super) struct GridPath {
    base: Base,
    path: RefCell<Path>,
    layout: Cell<Layout>,
    // Most callers read only one of the two lists, so each is made on first use.
    cells: OnceCell<Array<Vector2i>>,
    points: OnceCell<PackedVector2Array>,
}

impl GridPath {
    pub fn of(path: Path, layout: Layout) -> Shared<Self> {
        let this = Shared::<Self>::create();
        this.path.replace(path);
        this.layout.set(layout);
        this
    }
}

/// The answer to a query that was reported as a mistake.
pub(super) fn refused() -> Path {
    Path {
        status: Status::OutOfBounds,
        ..Path::default()
    }
}

impl Class for GridPath {
    const NAME: &str = "WitsPath";
    const PARENT: &str = "RefCounted";

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        class.describe(
            "The answer to a search for a path: the way, what it costs, or why there is none.\n\
             [method WitsGridPathfinder.find_path] returns one. It stays as it is when the grid \
             changes.",
        );

        class.help("How the search ended: one of the `STATUS_` constants.");
        class.read_only("status", |it| it.path.borrow().status as i64);

        class.help(
            "The sum of each step's length in cells times the weight of the cell it enters. 0 \
             without a path.",
        );
        class.read_only("cost", |it| it.path.borrow().cost);

        class.help("The cells from the start to the end, both included. Empty without a path.");
        class.read_only("cells", |it| {
            it.cells
                .get_or_init(|| cell_array(&it.path.borrow().cells))
                .clone()
        });

        class.help("The position of each of [member cells].");
        class.read_only("points", |it| {
            let place = || it.layout.get().points(&it.path.borrow().cells);
            it.points.get_or_init(place).clone()
        });

        class.help("How many cells the search looked at closely. 0 when it could answer at once.");
        class.read_only("expanded_count", |it| it.path.borrow().expanded as i64);

        class.help("Returns `true` if the path reaches the goal.");
        class.question("is_found()", |it: &Self| {
            it.path.borrow().status == Status::Found
        });

        class.help("The path reaches the goal.");
        class.constant("STATUS_FOUND", Status::Found as i64);
        class
            .help("The goal cannot be reached. The path ends at the reachable cell nearest to it.");
        class.constant("STATUS_PARTIAL", Status::Partial as i64);
        class.help("The goal is free, but no way leads there.");
        class.constant("STATUS_UNREACHABLE", Status::Unreachable as i64);
        class.help("The start is a wall, or too near one for the agent's radius.");
        class.constant("STATUS_START_SOLID", Status::StartSolid as i64);
        class.help("The goal is a wall, or too near one for the agent's radius.");
        class.constant("STATUS_GOAL_SOLID", Status::GoalSolid as i64);
        class.help("The start or the goal is outside the grid, or the grid was not ready.");
        class.constant("STATUS_OUT_OF_BOUNDS", Status::OutOfBounds as i64);
    }
}
