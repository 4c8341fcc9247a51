//! The moves of one unit among others. One search gives its range and its paths, so they agree.

use glam::IVec2;

use super::astar::{MAX_ESTIMATED_GOALS, Verdict};
use super::queue::Heap;
use super::topology::directions_in;
use super::{Algorithm, Board, Costs, Metric, Occupant, Options, Path, Region, Status, Topology};

/// How far from a goal that is taken a partial path first looks for a free cell.
const BESIDE: i32 = 2;
const PAGE_SIDE: i32 = 16;

#[derive(Clone, Copy)]
struct Note {
    cost: f64,
    /// The direction of the step that came here. A start has none.
    came_by: Option<u8>,
    is_closed: bool,
    occupant: Option<Occupant>,
}

const BLANK: Note = Note {
    cost: f64::INFINITY,
    came_by: None,
    is_closed: false,
    occupant: None,
};

/// A note for each cell. Pages are made when first written, so a short move on a large map is cheap.
struct Notes {
    region: Region,
    pages_in_row: i32,
    /// Where each page starts in `notes`. The unwritten ones share the blank page at 0.
    starts: Vec<u32>,
    notes: Vec<Note>,
}

impl Notes {
    const PAGE: [Note; (PAGE_SIDE * PAGE_SIDE) as usize] = [BLANK; _];

    fn new(region: Region) -> Self {
        let pages = region.size.max(IVec2::ZERO) / PAGE_SIDE + 1;
        Self {
            region,
            pages_in_row: pages.x,
            starts: vec![0; pages.element_product() as usize],
            notes: Self::PAGE.into(),
        }
    }

    /// The page of a cell of the region, and the cell's place in it.
    fn locate(&self, cell: IVec2) -> (usize, usize) {
        let local = cell - self.region.origin;
        let (page, within) = (local / PAGE_SIDE, local % PAGE_SIDE);
        (
            (page.y * self.pages_in_row + page.x) as usize,
            (within.y * PAGE_SIDE + within.x) as usize,
        )
    }

    fn get(&self, cell: IVec2) -> &Note {
        let (page, within) = self.locate(cell);
        &self.notes[self.starts[page] as usize + within]
    }

    fn edit(&mut self, cell: IVec2) -> &mut Note {
        let (page, within) = self.locate(cell);
        if self.starts[page] == 0 {
            self.starts[page] = self.notes.len() as u32;
            self.notes.extend(Self::PAGE);
        }
        &mut self.notes[self.starts[page] as usize + within]
    }
}

/// One search. Its starts must be in the board's region, and may be solid.
pub struct Moves<'a, B> {
    board: &'a B,
    /// Replaces the board's own lengths and estimates.
    costs: Option<&'a mut dyn Costs>,
    counts_steps: bool,
    notes: Notes,
}

impl<'a, B: Board> Moves<'a, B> {
    pub fn new(
        board: &'a B,
        occupants: impl Iterator<Item = (IVec2, Occupant)>,
        costs: Option<&'a mut dyn Costs>,
    ) -> Self {
        let mut notes = Notes::new(board.region());
        for (cell, who) in occupants.filter(|(cell, _)| board.region().contains(*cell)) {
            let note = notes.edit(cell);
            note.occupant = note.occupant.max(Some(who));
        }
        Self {
            board,
            costs,
            counts_steps: false,
            notes,
        }
    }

    /// The cells where a move of at most `limit` can end, cheapest first, and at most `most`.
    ///
    /// `spent` is what it cost to get to `starts`. A search that is given up finds none.
    pub fn within(
        mut self,
        starts: &[IVec2],
        spent: f64,
        limit: f64,
        most: usize,
    ) -> Vec<(IVec2, f64)> {
        // Weights are single precision, so ten steps of 0.1 add up to a little over 1.
        let limit = limit * (1.0 + 1e-6);
        let mut cells = Vec::new();
        let finished = self.explore(starts, &[], |cell, cost, can_stop| {
            if spent + cost > limit || cells.len() == most {
                return Verdict::Stop;
            }
            cells.extend(can_stop.then_some((cell, spent + cost)));
            Verdict::Expand
        });
        finished.map_or_else(Vec::new, |()| cells)
    }

    /// A cheapest path from any of `starts` to any of `goals`. It uses the algorithm of `options`,
    /// and what they say about partial paths.
    pub fn path(mut self, starts: &[IVec2], goals: &[IVec2], options: &Options) -> Path {
        self.counts_steps = options.algorithm == Algorithm::Bfs;
        let mut ends = Vec::from_iter(goals.iter().copied().filter(|&goal| self.can_stop(goal)));
        let mut path = Path::default();
        if ends.is_empty() && !goals.is_empty() {
            path.status = Status::GoalSolid;
        }
        let is_partial = options.partial && !goals.is_empty();
        let topology = self.board.topology();
        let gap = |cell| {
            let each = goals.iter();
            let gaps = each.map(|&goal| topology.distance(cell, goal, options.nearness));
            gaps.fold(f64::INFINITY, f64::min)
        };
        if ends.is_empty() {
            if !is_partial {
                return path;
            }
            ends = self.free_cells_beside(goals, options.nearness);
        }
        ends.sort_unstable_by_key(IVec2::to_array);
        ends.dedup();
        let (mut found, mut nearest) = (None, None::<(f64, f64, IVec2)>);
        let finished = self.explore(starts, &ends, |cell, cost, can_stop| {
            path.expanded += 1;
            if (ends.binary_search_by_key(&cell.to_array(), IVec2::to_array)).is_ok() {
                found = Some(cell);
                return Verdict::Stop;
            }
            if is_partial && can_stop {
                let gap = (gap(cell) * 1e9).round();
                if nearest.is_none_or(|best| (gap, cost) < (best.0, best.1)) {
                    nearest = Some((gap, cost, cell));
                }
            }
            Verdict::Expand
        });
        if let Some(end) = finished.and(found.or(nearest.map(|best| best.2))) {
            self.trace(end, &mut path);
            path.status = match goals.contains(&end) {
                true => Status::Found,
                false => Status::Partial,
            };
        }
        path
    }

    /// Whether a cell of the region has an occupant that blocks.
    pub(super) fn is_blocked(&self, cell: IVec2) -> bool {
        self.notes.get(cell).occupant == Some(Occupant::Blocking)
    }

    pub(super) fn can_stop(&self, cell: IVec2) -> bool {
        !self.board.is_solid(cell) && self.notes.get(cell).occupant.is_none()
    }

    /// The free cells nearest to any of `goals`, if they are close. No cell can be a better end, so
    /// a unit that walks up to another need not search the whole map.
    fn free_cells_beside(&self, goals: &[IVec2], metric: Metric) -> Vec<IVec2> {
        let (topology, region) = (self.board.topology(), self.board.region());
        let mut cells = Vec::new();
        for &goal in goals {
            // A step between hexagons can change a coordinate by two.
            let around = Region::new(goal - 2 * BESIDE, IVec2::splat(4 * BESIDE + 1));
            let free = (around.intersection(region).cells()).filter(|&cell| self.can_stop(cell));
            cells.extend(free.map(|cell| (cell, topology.distance(cell, goal, metric))));
        }
        let least = (cells.iter().map(|cell| cell.1)).fold(BESIDE.into(), f64::min);
        cells.retain(|cell| cell.1 <= least + 1e-9);
        cells.into_iter().map(|cell| cell.0).collect()
    }

    /// Shows `visit` each cell, best first, with its cost and whether a move can end there.
    /// `None` when the costs gave the search up.
    fn explore(
        &mut self,
        starts: &[IVec2],
        goals: &[IVec2],
        mut visit: impl FnMut(IVec2, f64, bool) -> Verdict,
    ) -> Option<()> {
        let (region, topology) = (self.board.region(), self.board.topology());
        let mut open = Heap::default();
        for &start in starts {
            self.notes.edit(start).cost = 0.0;
            open.push(0.0, region.index(start)? as u32);
        }
        while let Some((_, index)) = open.pop() {
            let cell = region.cell(index as usize);
            if std::mem::replace(&mut self.notes.edit(cell).is_closed, true) {
                continue;
            }
            let cost = self.notes.get(cell).cost;
            if let Verdict::Stop = visit(cell, cost, self.can_stop(cell)) {
                break;
            }
            for direction in directions_in(self.exits(cell)) {
                let next = topology.neighbour(cell, direction);
                if self.notes.get(next).is_closed {
                    continue;
                }
                let cost = match self.counts_steps {
                    true => cost + 1.0,
                    false => cost + self.step_cost(cell, next)?,
                };
                // The same steps summed in another order differ in their last bits.
                if cost < self.notes.get(next).cost * (1.0 - 1e-13) {
                    let note = self.notes.edit(next);
                    (note.cost, note.came_by) = (cost, Some(direction as u8));
                    let priority = (cost + self.estimate(next, goals)?).max(0.0);
                    open.push(priority, region.index(next)? as u32);
                }
            }
        }
        Some(())
    }

    /// The directions in which a step from `cell` is legal, a bit each.
    fn exits(&self, cell: IVec2) -> u8 {
        let is_shut = |cell| self.board.is_solid(cell) || self.is_blocked(cell);
        match self.board.topology() {
            Topology::Square(diagonals) => {
                let near = |bit: i32| cell + IVec2::new(bit % 3, bit / 3) - 1;
                let walls: usize = (0..9)
                    .map(|bit| usize::from(is_shut(near(bit))) << bit)
                    .sum();
                let fences =
                    [1, 3, 5, 7].map(|bit| usize::from(self.board.is_fenced(near(bit))) << bit);
                let steps = diagonals.steps_by_pattern();
                steps[walls] & (steps[walls | fences.iter().sum::<usize>()] | 0b1111)
            }
            topology => (topology.neighbours(cell).enumerate())
                .map(|(bit, next)| u8::from(!is_shut(next)) << bit)
                .sum(),
        }
    }

    fn step_cost(&mut self, from: IVec2, to: IVec2) -> Option<f64> {
        let length = match &mut self.costs {
            // An infinite length still leads somewhere, as it does in `AStarGrid2D`.
            Some(costs) => costs.length(from, to)?.min(f32::MAX.into()),
            None => (self.board.topology()).distance(from, to, self.board.metric()),
        };
        Some(length * f64::from(self.board.weight(to)))
    }

    fn estimate(&mut self, cell: IVec2, goals: &[IVec2]) -> Option<f64> {
        if self.counts_steps || !(1..=MAX_ESTIMATED_GOALS).contains(&goals.len()) {
            return Some(0.0);
        }
        let topology = self.board.topology();
        let metric = topology.walking_metric(self.board.metric());
        goals.iter().try_fold(f64::INFINITY, |best, &goal| {
            Some(best.min(match &mut self.costs {
                Some(costs) => costs.estimate(cell, goal)?,
                None => {
                    topology.distance(cell, goal, metric) * f64::from(self.board.lightest_weight())
                }
            }))
        })
    }

    fn trace(&mut self, end: IVec2, path: &mut Path) {
        let topology = self.board.topology();
        path.cells.extend(std::iter::successors(Some(end), |&cell| {
            let back = topology.opposite(self.notes.get(cell).came_by?.into());
            Some(topology.neighbour(cell, back))
        }));
        path.cells.reverse();
        path.cost = match self.counts_steps {
            true => (path.cells.windows(2))
                .filter_map(|step| self.step_cost(step[0], step[1]))
                .fold(0.0, |sum, cost| sum + cost),
            false => self.notes.get(end).cost,
        };
    }
}
