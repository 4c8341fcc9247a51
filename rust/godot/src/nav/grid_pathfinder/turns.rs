//! Field of view and movement range on a `WitsGridPathfinder`.

use std::cell::RefCell;

use glam::IVec2;
use godot::prelude::*;
use wits_core::nav::grid::{self, Grid, Marks, Options};

use super::GridPathfinder;
use super::overrides::ScriptCosts;
use crate::nav::turns::{Signatures, TurnGrid};
use crate::scene::Result;

pub(super) const SIGNATURES: Signatures = Signatures {
    set_opaque: "set_point_opaque(id, opaque = true)",
    reset_opaque: "reset_point_opaque(id)",
    is_opaque: "is_point_opaque(id)",
    is_occupied: "is_point_occupied(id)",
};

impl TurnGrid for GridPathfinder {
    fn marks(&self) -> &RefCell<Marks> {
        &self.marks
    }

    fn checked_cell(&self, cell: Vector2i) -> Result<IVec2> {
        self.cell(cell)
    }

    fn is_opaque(&self, cell: IVec2) -> Result<bool> {
        Ok(is_opaque(&self.grid.borrow(), &self.marks.borrow(), cell))
    }

    fn visible_cells(&self, from: IVec2, radius: f64) -> Result<Option<Vec<IVec2>>> {
        let marks = self.marks.borrow().clone();
        Ok(self.on_snapshot(|grid, _| {
            let shape = (grid.region(), grid.topology());
            grid::visible_cells(shape, from, radius, |cell| is_opaque(grid, &marks, cell))
        }))
    }

    fn cells_within(&self, from: IVec2, limit: f64, most: usize) -> Result<Vec<(IVec2, f64)>> {
        let (options, marks) = (self.options.get(), self.marks.borrow().clone());
        let limits = (limit, most);
        match ScriptCosts::of(self) {
            Some(mut script) => script.search(|grid, costs| {
                grid.cells_within(from, limits, &options, &marks, Some(costs))
            }),
            None => {
                Ok(self
                    .on_snapshot(|grid, _| grid.cells_within(from, limits, &options, &marks, None)))
            }
        }
    }

    fn cells_to_walk(&self, from: IVec2, to: IVec2, partial: bool) -> Vec<IVec2> {
        let options = Options {
            partial,
            escape: true,
            smooth: false,
            ..self.options.get()
        };
        let region = self.grid.borrow().region();
        let goal = match partial {
            true => to.min(region.end() - 1).max(region.origin),
            false => to,
        };
        let path = self
            .base
            .or_report(self.search_with(from, &[goal], &options));
        path.map(|path| path.cells).unwrap_or_default()
    }
}

fn is_opaque(grid: &Grid, marks: &Marks, cell: IVec2) -> bool {
    marks.opacity(cell).unwrap_or_else(|| grid.is_solid(cell))
}
