//! A* and Dijkstra's search, cell by cell, for any grid.

use glam::IVec2;

use super::scratch::Scratch;
use super::topology::directions_in;
use super::{Grid, Metric, Path};

/// With more goals than this, estimating the nearest costs more than it saves.
pub(super) const MAX_ESTIMATED_GOALS: usize = 8;

/// What a search does with the cell that it is about to expand.
pub(super) enum Verdict {
    Expand,
    Stop,
}

impl Grid {
    /// Appends the cheapest path to any of `goals`, one of which must be reachable.
    pub(super) fn astar(&self, from: IVec2, goals: &[IVec2], path: &mut Path) {
        let plan = self.plan();
        let estimated = if goals.len() <= MAX_ESTIMATED_GOALS {
            goals
        } else {
            &[]
        };
        let estimate = |cell| {
            let each = estimated.iter().map(|&goal| self.estimate(cell, goal));
            each.reduce(f64::min).unwrap_or(0.0)
        };
        let mut slots: Vec<_> = goals.iter().map(|&goal| plan.slot(goal)).collect();
        slots.sort_unstable();
        self.scratch.with(|scratch| {
            let end = self.explore(scratch, from, estimate, |cell, _| {
                path.expanded += 1;
                match slots.binary_search(&plan.slot(cell)) {
                    Ok(_) => Verdict::Stop,
                    Err(_) => Verdict::Expand,
                }
            });
            if let Some(end) = end {
                path.cost += scratch.visits.cost(plan.slot(end));
                scratch.visits.trace(plan, from, end, &mut path.cells);
            }
        });
    }

    /// A cost that no path between two cells is below.
    pub(super) fn estimate(&self, from: IVec2, to: IVec2) -> f64 {
        self.topology().distance(from, to, self.walking_metric()) * f64::from(self.weight_range().0)
    }

    /// The length of a path between square cells with nothing in the way.
    pub(super) fn walking_metric(&self) -> Metric {
        self.topology().walking_metric(self.metric())
    }

    /// Shows `visit` each cell and its cost, best first, and returns the one where it stopped.
    pub(super) fn explore(
        &self,
        Scratch { visits, heap, .. }: &mut Scratch,
        from: IVec2,
        estimate: impl Fn(IVec2) -> f64,
        mut visit: impl FnMut(IVec2, f64) -> Verdict,
    ) -> Option<IVec2> {
        let plan = self.plan();
        visits.begin(plan);
        heap.clear();
        visits.reach(plan.slot(from), 0.0, 0);
        heap.push(0.0, plan.slot(from) as u32);
        while let Some((_, slot)) = heap.pop() {
            if !visits.close(slot as usize) {
                continue;
            }
            let (cell, cost) = (plan.cell(slot as usize), visits.cost(slot as usize));
            if let Verdict::Stop = visit(cell, cost) {
                return Some(cell);
            }
            for direction in directions_in(plan.exits(cell)) {
                let next = plan.topology.neighbour(cell, direction);
                let slot = plan.slot(next);
                let cost = cost + self.step_length(direction) * f64::from(self.weights.get(slot));
                if visits.improves(slot, cost) {
                    visits.reach(slot, cost, direction);
                    heap.push(cost + estimate(next), slot as u32);
                }
            }
        }
        None
    }
}
