//! A search that can be watched, and one whose costs come from outside.

use glam::IVec2;

use super::queue::Heap;
use super::scratch::Visits;
use super::topology::directions_in;
use super::{Algorithm, Grid, Options, Path, Status};

/// Replaces the grid's own lengths. Returning `None` gives the search up.
pub trait Costs {
    /// The length of a step, before the weight of `to` multiplies it. Not negative.
    fn length(&mut self, from: IVec2, to: IVec2) -> Option<f64>;

    /// A guess at the cost of the rest of the way.
    fn estimate(&mut self, from: IVec2, goal: IVec2) -> Option<f64>;
}

struct OwnCosts<'a>(&'a Grid);

impl Costs for OwnCosts<'_> {
    fn length(&mut self, from: IVec2, to: IVec2) -> Option<f64> {
        Some(self.0.topology().distance(from, to, self.0.metric()))
    }

    fn estimate(&mut self, from: IVec2, goal: IVec2) -> Option<f64> {
        Some(self.0.estimate(from, goal))
    }
}

/// BFS or A* as the textbooks have them, one cell at a time, on a snapshot of a grid.
#[derive(Clone, Debug)]
pub struct Stepper {
    grid: Grid,
    from: IVec2,
    goals: Vec<IVec2>,
    is_bfs: bool,
    visits: Visits,
    /// The steps to each slot, plus one.
    counts: Vec<u32>,
    /// Every cell that was put on the frontier, in order. The heap holds places in this list.
    pushed: Vec<IVec2>,
    open: Heap,
    visited: Vec<IVec2>,
    status: Option<Status>,
}

impl Stepper {
    /// Uses the algorithm and the radius of `options`. Anything but BFS is A*.
    pub fn new(grid: &Grid, from: IVec2, to: IVec2, options: &Options) -> Self {
        let grid = grid.with_radius(options.radius);
        Self::towards(grid, from, vec![to], options.algorithm == Algorithm::Bfs)
    }

    fn towards(grid: Grid, from: IVec2, mut goals: Vec<IVec2>, is_bfs: bool) -> Self {
        goals.retain(|&goal| grid.region().contains(goal));
        let mut visits = Visits::default();
        visits.begin(grid.plan());
        let mut this = Self {
            counts: vec![0; grid.plan().slot_count()],
            grid,
            from,
            goals,
            is_bfs,
            visits,
            pushed: Vec::new(),
            open: Heap::default(),
            visited: Vec::new(),
            status: None,
        };
        if !this.grid.region().contains(from) || this.goals.is_empty() {
            this.status = Some(Status::OutOfBounds);
        } else if this.grid.is_solid(from) {
            this.status = Some(Status::StartSolid);
        } else {
            let slot = this.grid.plan().slot(from);
            this.visits.reach(slot, 0.0, 0);
            this.counts[slot] = 1;
            this.push(from, 0.0);
        }
        this
    }

    /// Visits up to `count` cells. Returns whether there is more to do.
    pub fn step(&mut self, count: usize) -> bool {
        let grid = self.grid.clone();
        for _ in 0..count {
            if self.is_finished() || self.visit_next(&mut OwnCosts(&grid)).is_none() {
                break;
            }
        }
        !self.is_finished()
    }

    pub fn is_finished(&self) -> bool {
        self.status.is_some()
    }

    /// The cells taken from the frontier so far, in order.
    pub fn visited(&self) -> &[IVec2] {
        &self.visited
    }

    /// The cells that are reached but not yet visited, the next one first.
    pub fn frontier(&self) -> Vec<IVec2> {
        let (mut open, mut seen) = (self.open.clone(), std::collections::HashSet::new());
        let cells = std::iter::from_fn(|| open.pop()).map(|(_, item)| self.pushed_cell(item));
        cells
            .filter(|&cell| !self.is_visited(cell) && seen.insert(cell))
            .collect()
    }

    /// The steps of the best way found so far to a cell.
    pub fn count(&self, cell: IVec2) -> Option<i32> {
        let count = self.counts[self.slot(cell)?].checked_sub(1)?;
        Some(count as i32)
    }

    /// The cost of the best way found so far to a cell.
    pub fn cost(&self, cell: IVec2) -> Option<f64> {
        let slot = self
            .slot(cell)
            .filter(|&slot| self.visits.is_reached(slot))?;
        Some(self.visits.cost(slot))
    }

    /// The result. Until there is one, the way to the cell visited last, marked partial.
    pub fn path(&self) -> Path {
        let status = self.status.unwrap_or(Status::Partial);
        let mut path = Path {
            status,
            expanded: self.visited.len(),
            ..Path::default()
        };
        if path.exists() {
            self.trace(self.visited.last().copied().unwrap_or(self.from), &mut path);
        }
        path
    }

    fn trace(&self, end: IVec2, path: &mut Path) {
        if self.is_bfs {
            self.grid.walk_back(end, |cell| self.count(cell), path);
        } else {
            path.cost += self.cost(end).unwrap_or_default();
            self.visits
                .trace(self.grid.plan(), self.from, end, &mut path.cells);
        }
    }

    fn visit_next(&mut self, costs: &mut impl Costs) -> Option<()> {
        let cell = self.open.pop().map(|(_, item)| self.pushed_cell(item))?;
        self.visits.close(self.grid.plan().slot(cell));
        self.visited.push(cell);
        if self.goals.contains(&cell) {
            self.status = Some(Status::Found);
            return Some(());
        }
        for direction in directions_in(self.grid.plan().exits(cell)) {
            self.relax(cell, direction, costs)?;
        }
        while self
            .open
            .peek()
            .is_some_and(|item| self.is_visited(self.pushed_cell(item)))
        {
            self.open.pop();
        }
        if self.open.peek().is_none() {
            self.status = self
                .grid
                .refusal(self.from, &self.goals)
                .or(Some(Status::Unreachable));
        }
        Some(())
    }

    fn relax(&mut self, cell: IVec2, direction: usize, costs: &mut impl Costs) -> Option<()> {
        let next = self.grid.topology().neighbour(cell, direction);
        let (slot, next_slot) = (self.grid.plan().slot(cell), self.grid.plan().slot(next));
        if self.is_visited(next) || self.is_bfs && self.counts[next_slot] > 0 {
            return Some(());
        }
        // An infinite length still leads somewhere, as it does in `AStarGrid2D`.
        let length = costs.length(cell, next)?.min(f32::MAX.into());
        let cost = self.visits.cost(slot) + length * f64::from(self.grid.weight(next));
        if self.visits.improves(next_slot, cost) {
            self.visits.reach(next_slot, cost, direction);
            self.counts[next_slot] = self.counts[slot] + 1;
            let priority = if self.is_bfs {
                self.pushed.len() as f64
            } else {
                // Rounding makes ties of sums that differ only in the order of their steps.
                ((cost + self.estimate(next, costs)?).max(0.0) * 1e9).round()
            };
            self.push(next, priority);
        }
        Some(())
    }

    fn estimate(&self, cell: IVec2, costs: &mut impl Costs) -> Option<f64> {
        let mut each = self.goals.iter().map(|&goal| costs.estimate(cell, goal));
        each.try_fold(f64::INFINITY, |best, estimate| Some(best.min(estimate?)))
    }

    /// Ties go to the cell pushed last, which is the one furthest along.
    fn push(&mut self, cell: IVec2, priority: f64) {
        self.open.push(priority, !(self.pushed.len() as u32));
        self.pushed.push(cell);
    }

    fn pushed_cell(&self, item: u32) -> IVec2 {
        self.pushed[!item as usize]
    }

    fn is_visited(&self, cell: IVec2) -> bool {
        self.visits.is_closed(self.grid.plan().slot(cell))
    }

    fn slot(&self, cell: IVec2) -> Option<usize> {
        self.grid
            .region()
            .contains(cell)
            .then(|| self.grid.plan().slot(cell))
    }
}

impl Grid {
    /// Like [`find_nearest`](Self::find_nearest), by A* with the caller's costs.
    ///
    /// A partial path ends at the lowest estimate. A search that is given up ends as unreachable.
    pub fn find_with(
        &self,
        from: IVec2,
        goals: &[IVec2],
        options: &Options,
        costs: &mut impl Costs,
    ) -> Path {
        let mut path = Path::default();
        self.find_by(
            from,
            goals,
            options,
            &mut path,
            |_| 0.0,
            |grid, from, path| {
                let refusal = grid.refusal(from, goals);
                if let Some(refusal) = refusal.filter(|_| !options.partial || goals.is_empty()) {
                    return refusal;
                }
                let mut search = Stepper::towards(grid.clone(), from, goals.to_vec(), false);
                let Some(end) = search.run(costs) else {
                    return Status::Unreachable;
                };
                path.expanded = search.visited.len();
                search.trace(end, path);
                if refusal.is_some() {
                    Status::Partial
                } else {
                    Status::Found
                }
            },
        );
        path
    }
}

impl Stepper {
    /// Searches to the end, and returns the goal or else the cell that seems nearest to one.
    fn run(&mut self, costs: &mut impl Costs) -> Option<IVec2> {
        while !self.is_finished() {
            self.visit_next(costs)?;
        }
        if self.status == Some(Status::Found) {
            return self.visited.last().copied();
        }
        let mut best = ((f64::INFINITY, f64::INFINITY), self.from);
        for &cell in &self.visited {
            let rank = (self.estimate(cell, costs)?, self.cost(cell)?);
            if rank < best.0 {
                best = (rank, cell);
            }
        }
        Some(best.1)
    }
}
