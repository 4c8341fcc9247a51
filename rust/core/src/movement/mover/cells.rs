//! What the host does for a mover that walks cell by cell.

use std::sync::Arc;

use glam::IVec2;

use super::{Mover, Order};
use crate::movement::{CellTrip, Targets};
use crate::nav::level::NavMap;

impl<F: Clone + PartialEq> Mover<F> {
    /// The grid that it walks cell by cell in this tick, if it does.
    pub fn cell_map(&self) -> Option<&Arc<NavMap>> {
        self.motor.cell_walk.as_ref().and(self.ground)?;
        Some(&self.choice.grid()?.map)
    }

    /// The path that one who walks cell by cell needs before its step. The host searches for it,
    /// since that may run scripts, and answers with [`Self::walk_cells`]. `revision` changes when
    /// a path on the same map may have.
    pub fn cell_trip(&mut self, targets: &Targets, revision: u64) -> Option<CellTrip> {
        let goal = match self.order.as_ref()? {
            Order::Point(point) => *point,
            Order::Follow(_) => targets.goal(self.target_place, None)?.place()?,
            Order::Flow(_) | Order::Hold => return None,
        };
        let (map, me) = (&self.choice.grid()?.map, &self.motor.settings);
        let [from, to] = [self.position, goal].map(|at| self.motor.placement().to_map(at));
        (self.motor.cell_walk.as_mut()?).trip(map, me, from, to, revision)
    }

    /// `cells` lead from the start of `trip` as far as it can go. They may be none.
    pub fn walk_cells(&mut self, trip: CellTrip, cells: &[IVec2]) {
        if let Some((walk, grid)) = self.motor.cell_walk.as_mut().zip(self.choice.grid()) {
            walk.take_path(trip, cells, &grid.map);
        }
    }

    /// The cell on whose centre this tick's motion ends. It is told once.
    pub fn take_reached_cell(&mut self) -> Option<IVec2> {
        self.motor.cell_walk.as_mut()?.reached.take()
    }
}
