//! What a pathfinder and a nav grid both tell a turn-based game.

use std::cell::RefCell;

use glam::IVec2;
use godot::prelude::*;
use wits_core::nav::grid::{MAX_VIEW, Marks};

use super::cell::{cell_array, from_cell};
use crate::scene::{Class, Declaration, Result, check};

const MAX_CELLS_IN_RANGE: usize = 1 << 20;

/// A grid whose cells a unit steps between.
pub trait TurnGrid {
    fn marks(&self) -> &RefCell<Marks>;

    /// The cell, if the grid is ready and holds it.
    fn checked_cell(&self, cell: Vector2i) -> Result<IVec2>;

    fn is_opaque(&self, cell: IVec2) -> Result<bool>;

    /// `None` when the view would reach too far.
    fn visible_cells(&self, from: IVec2, radius: f64) -> Result<Option<Vec<IVec2>>>;

    /// At most `most` cells with their costs, cheapest first. It may run scripts.
    fn cells_within(&self, from: IVec2, limit: f64, most: usize) -> Result<Vec<(IVec2, f64)>>;

    /// Every cell of a mover's way, or none. Either end may be outside. It may run scripts.
    fn cells_to_walk(&self, from: IVec2, to: IVec2, partial: bool) -> Vec<IVec2>;

    /// Changes when a way may have, although the cells have not.
    fn revision(&self) -> u64 {
        self.marks().borrow().revision()
    }
}

/// The signatures that differ, since a pathfinder calls a cell a point, as `AStarGrid2D` does.
pub struct Signatures {
    pub set_opaque: &'static str,
    pub reset_opaque: &'static str,
    pub is_opaque: &'static str,
    pub is_occupied: &'static str,
}

pub fn declare<T: Class + TurnGrid>(class: &mut Declaration<T>, signatures: &Signatures) {
    class.help(
        "Returns the field of view from a cell: the cells within `radius` that it sees, nearest \
         first, with itself and the walls that bound the view. The radius is in cells, and on \
         hexagons in steps.\n\
         Sight is mutual: each of these cells sees `from` too.",
    );
    class.question("get_visible_cells(from, radius)", visible_cells::<T>);

    class.help(
        "Decides whether a cell blocks [method get_visible_cells], whether or not it is a wall. \
         Use `true` for smoke, and `false` for a window.",
    );
    class.method(signatures.set_opaque, |it: &T, cell, is_opaque| {
        set_opacity(it, cell, Some(is_opaque))
    });

    class.help("Makes a cell opaque while it is a wall and clear otherwise, as it was at first.");
    class.method(signatures.reset_opaque, |it: &T, cell| {
        set_opacity(it, cell, None)
    });

    class.help("Returns `true` if the cell blocks [method get_visible_cells].");
    class.question(signatures.is_opaque, |it: &T, cell| {
        it.is_opaque(it.checked_cell(cell)?)
    });

    class.help(
        "Returns every cell where a move from `from` of at most `max_cost` can end, as a \
         dictionary from cell to the cost of its path, cheapest first. Use it for the movement \
         range of a unit.",
    );
    class.question("get_cells_within_cost(from, max_cost)", cells_within::<T>);

    class.help(
        "Tells where units stand, in place of the last call. For ranges, for paths of cells and \
         for movers that walk cell by cell, `blocking_cells` are walls. A move may pass through \
         `passable_cells`, but not end there. The cell where it starts is always free.",
    );
    class.method(
        "set_occupied_cells(blocking_cells, passable_cells = [])",
        |it: &T, blocking: AnyArray, passable: AnyArray| -> Result {
            let blocking = checked_cells(it, "blocking_cells", &blocking)?;
            let passable = checked_cells(it, "passable_cells", &passable)?;
            it.marks().borrow_mut().set_occupied(&blocking, &passable);
            Ok(())
        },
    );

    class.help("Returns `true` if the cell is in either list of [method set_occupied_cells].");
    class.question(signatures.is_occupied, |it: &T, cell| {
        let cell = it.checked_cell(cell);
        cell.map(|cell| it.marks().borrow().occupant(cell).is_some())
    });
}

pub fn checked_cells(grid: &impl TurnGrid, name: &str, list: &AnyArray) -> Result<Vec<IVec2>> {
    let read = |cell: &Variant| cell.try_to().ok();
    let cells = check::items(name, list, "a Vector2i for each cell", read)?;
    cells
        .into_iter()
        .map(|cell| grid.checked_cell(cell))
        .collect()
}

fn set_opacity(grid: &impl TurnGrid, cell: Vector2i, is_opaque: Option<bool>) -> Result {
    let cell = grid.checked_cell(cell)?;
    grid.marks().borrow_mut().set_opacity(cell, is_opaque);
    Ok(())
}

fn visible_cells<T: TurnGrid>(grid: &T, from: Vector2i, radius: f64) -> Result<Array<Vector2i>> {
    let from = grid.checked_cell(from)?;
    let radius = check::number("radius", radius, check::ZERO_TO_INF)?;
    let wanted = format!("at most {MAX_VIEW} on a grid of this size");
    let cells = grid.visible_cells(from, radius)?;
    Ok(cell_array(&cells.ok_or_else(|| {
        check::refusal("radius", radius, &wanted)
    })?))
}

fn cells_within<T: TurnGrid>(grid: &T, from: Vector2i, max_cost: f64) -> Result<VarDictionary> {
    let from = grid.checked_cell(from)?;
    let max_cost = check::number("max_cost", max_cost, check::ZERO_TO_INF)?;
    let cells = grid.cells_within(from, max_cost, MAX_CELLS_IN_RANGE + 1)?;
    if cells.len() > MAX_CELLS_IN_RANGE {
        let cause = format!("more than {MAX_CELLS_IN_RANGE} cells are within that cost");
        return Err(format!("{cause}. Lower max_cost."));
    }
    let mut costs = VarDictionary::new();
    for (cell, cost) in cells {
        costs.set(from_cell(cell), cost);
    }
    Ok(costs)
}
