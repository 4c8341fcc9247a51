//! `WitsPath`.

use std::sync::OnceLock;

use godot::prelude::*;
use wits_core::nav::grid::{Path, Status};

use super::convert::cell_array;
use super::layout::Layout;

/// The answer to a search for a path: the way, what it costs, or why there is none.
///
/// [method WitsGridPathfinder.find_path] returns one. It stays as it is when the grid changes.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct WitsPath {
    /// How the search ended: one of the `STATUS_` constants.
    #[var(get = get_status, no_set)]
    status: PhantomVar<i64>,
    /// The sum of each step's length in cells times the weight of the cell it enters. 0 without a path.
    #[var(get = get_cost, no_set)]
    cost: PhantomVar<f64>,
    /// The cells from the start to the end, both included. Empty without a path.
    #[var(get = get_cells, no_set)]
    cells: PhantomVar<Array<Vector2i>>,
    /// The position of each of [member cells].
    #[var(get = get_points, no_set)]
    points: PhantomVar<PackedVector2Array>,
    /// How many cells the search looked at closely. 0 when it could answer at once.
    #[var(get = get_expanded_count, no_set)]
    expanded_count: PhantomVar<i64>,

    path: Path,
    layout: Layout,
    // Most callers read only one of the two lists, so each is made on first use.
    made_cells: OnceLock<Array<Vector2i>>,
    made_points: OnceLock<PackedVector2Array>,
}

#[godot_api]
impl WitsPath {
    /// The path reaches the goal.
    #[constant]
    const STATUS_FOUND: i64 = Status::Found as i64;
    /// The goal cannot be reached. The path ends at the reachable cell nearest to it.
    #[constant]
    const STATUS_PARTIAL: i64 = Status::Partial as i64;
    /// The goal is free, but no way leads there.
    #[constant]
    const STATUS_UNREACHABLE: i64 = Status::Unreachable as i64;
    /// The start is a wall, or too near one for the agent's radius.
    #[constant]
    const STATUS_START_SOLID: i64 = Status::StartSolid as i64;
    /// The goal is a wall, or too near one for the agent's radius.
    #[constant]
    const STATUS_GOAL_SOLID: i64 = Status::GoalSolid as i64;
    /// The start or the goal is outside the grid, or the grid was not ready.
    #[constant]
    const STATUS_OUT_OF_BOUNDS: i64 = Status::OutOfBounds as i64;

    /// Returns `true` if the path reaches the goal.
    #[func]
    fn is_found(&self) -> bool {
        self.path.status == Status::Found
    }

    /// Returns [member status].
    #[func]
    fn get_status(&self) -> i64 {
        self.path.status as i64
    }

    /// Returns [member cost].
    #[func]
    fn get_cost(&self) -> f64 {
        self.path.cost
    }

    /// Returns [member cells].
    #[func]
    fn get_cells(&self) -> Array<Vector2i> {
        self.made_cells
            .get_or_init(|| cell_array(&self.path.cells))
            .clone()
    }

    /// Returns [member points].
    #[func]
    fn get_points(&self) -> PackedVector2Array {
        self.made_points
            .get_or_init(|| self.layout.points(&self.path.cells))
            .clone()
    }

    /// Returns [member expanded_count].
    #[func]
    fn get_expanded_count(&self) -> i64 {
        self.path.expanded as i64
    }
}

impl WitsPath {
    pub(super) fn on(layout: Layout, path: Path) -> Gd<Self> {
        Gd::from_object(Self {
            status: PhantomVar::default(),
            cost: PhantomVar::default(),
            cells: PhantomVar::default(),
            points: PhantomVar::default(),
            expanded_count: PhantomVar::default(),
            path,
            layout,
            made_cells: OnceLock::new(),
            made_points: OnceLock::new(),
        })
    }
}
