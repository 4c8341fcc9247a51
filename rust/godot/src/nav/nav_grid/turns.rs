//! Field of view, movement range and paths of cells on a nav grid.

use std::cell::{Cell, RefCell};

use glam::IVec2;
use godot::prelude::*;
use wits_core::nav::grid::Marks;
use wits_core::nav::level::LevelBoard;

use super::NavGrid;
use super::overrides::cell_in;
use crate::engine;
use crate::nav::cell::cell_array;
use crate::nav::turns::{self, Signatures, TurnGrid};
use crate::scene::{Declaration, Dimension, Result, rule};

const SIGNATURES: Signatures = Signatures {
    set_opaque: "set_cell_opaque(cell, opaque = true)",
    reset_opaque: "reset_cell_opaque(cell)",
    is_opaque: "is_cell_opaque(cell)",
    is_occupied: "is_cell_occupied(cell)",
};

/// None of this is baked, so it outlives a bake.
#[derive(Default)]
pub(super) struct Turns {
    marks: RefCell<Marks>,
    diagonal_steps: Cell<bool>,
}

impl<D: Dimension> NavGrid<D> {
    pub(super) fn declare_turns(class: &mut Declaration<Self>) {
        class.group("Turn-based", "");
        class.help(
            "Lets [method get_cell_path], [method get_cells_within_cost] and movers that walk cell \
             by cell step diagonally, where no wall touches the corner. When off, they go four \
             ways. Hexagons always have six.",
        );
        let flag = rule::flag(true);
        class.setting("diagonal_steps", |it| &it.turns.diagonal_steps, flag);

        class.help(
            "Every cell of a cheapest way between two cells, both included. A step costs 1, or √2 \
             diagonally, times the cost of the cell that it enters. It is empty when there is no \
             way, unless `allow_partial_path` asks for the one to the nearest free cell.",
        );
        class.question(
            "get_cell_path(from, to, allow_partial_path = false)",
            |it: &Self, from, to, partial| -> Result<_> {
                let (from, to) = (it.checked_cell(from)?, it.checked_cell(to)?);
                Ok(cell_array(
                    &it.on_board(|board| board.path(from, to, partial))?,
                ))
            },
        );

        turns::declare(class, &SIGNATURES);
    }

    /// Lets other threads use Wits while `work` runs.
    fn on_board<R: Send>(&self, work: impl FnOnce(LevelBoard) -> R + Send) -> Result<R> {
        let (map, marks) = (&*self.baked()?, &self.turns.marks.borrow().clone());
        let has_diagonals = self.turns.diagonal_steps.get();
        Ok(engine::unlocked(move || {
            work(LevelBoard {
                map,
                marks,
                has_diagonals,
                breaks_walls: false,
            })
        }))
    }
}

impl<D: Dimension> TurnGrid for NavGrid<D> {
    fn marks(&self) -> &RefCell<Marks> {
        &self.turns.marks
    }

    fn checked_cell(&self, cell: Vector2i) -> Result<IVec2> {
        cell_in(&*self.baked()?, "cell", cell)
    }

    fn is_opaque(&self, cell: IVec2) -> Result<bool> {
        self.on_board(|board| board.is_opaque(cell))
    }

    fn visible_cells(&self, from: IVec2, radius: f64) -> Result<Option<Vec<IVec2>>> {
        self.on_board(|board| board.visible_cells(from, radius))
    }

    fn cells_within(&self, from: IVec2, limit: f64, most: usize) -> Result<Vec<(IVec2, f64)>> {
        self.on_board(|board| board.cells_within(from, limit, most))
    }

    fn cells_to_walk(&self, from: IVec2, to: IVec2, partial: bool) -> Vec<IVec2> {
        let breaks_walls = true;
        let cells = self.on_board(|board| {
            LevelBoard {
                breaks_walls,
                ..board
            }
            .path(from, to, partial)
        });
        cells.unwrap_or_default()
    }

    fn revision(&self) -> u64 {
        self.turns.marks.borrow().revision() * 2 + u64::from(self.turns.diagonal_steps.get())
    }
}
