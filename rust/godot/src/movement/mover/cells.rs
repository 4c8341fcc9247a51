//! Finding the paths of movers that walk cell by cell.

use std::rc::Rc;
use std::sync::Arc;

use wits_core::movement::{Searches, Targets};

use super::Mover;
use super::orders::Pathfinder;
use crate::engine;
use crate::nav::{NavGrid, TurnGrid};
use crate::scene::Dimension;

impl<D: Dimension> Mover<D> {
    /// Asks its grid for the path that a script would get, so it may run `_compute_cost`.
    pub(super) fn plan_cells(
        &self,
        grids: &[Rc<NavGrid<D>>],
        targets: &Targets,
        searches: &mut Searches,
    ) {
        let pathfinder = match &*self.pathfinder.borrow() {
            Some(Pathfinder::Grid(grid)) => Some(grid.clone()),
            _ => None,
        };
        if let Some(pathfinder) = pathfinder {
            self.plan_cells_on(&**pathfinder, targets, searches);
            // Its script may have taken it from this mover.
            let last = pathfinder.to_variant();
            drop(pathfinder);
            return engine::drop_values(vec![last]);
        }
        let Some(map) = self.core.borrow().cell_map().cloned() else {
            return;
        };
        let assigned = self.nav_grid.get().get();
        let is_own = |grid: &&Rc<NavGrid<D>>| grid.map().is_some_and(|it| Arc::ptr_eq(&it, &map));
        if let Some(grid) = assigned.iter().chain(grids).find(is_own) {
            self.plan_cells_on(&**grid, targets, searches);
        }
    }

    fn plan_cells_on(&self, grid: &impl TurnGrid, targets: &Targets, searches: &mut Searches) {
        let trip = self.core.borrow_mut().cell_trip(targets, grid.revision());
        if let Some(trip) = trip.filter(|_| searches.left > 0) {
            let cells = grid.cells_to_walk(trip.from, trip.to, trip.allow_partial_path);
            // This search goes cell by cell.
            searches.spend(Searches::size_of(cells.len().min(1000).pow(2) as u32 / 3));
            self.core.borrow_mut().walk_cells(trip, &cells);
        }
    }
}
