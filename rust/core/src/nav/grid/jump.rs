//! Jump point search, for square grids whose cells all weigh the same.
//!
//! A *jump* runs straight until a wall beside it ends. A *sweep* runs diagonally and jumps to both
//! sides at every cell. Only the ends of jumps enter the open list. Costs are whole numbers, so
//! equal ways tie exactly.

use glam::IVec2;

use super::labels::Labels;
use super::landmarks::Guide;
use super::lanes::Lanes;
use super::queue::Buckets;
use super::topology::{DIRECTIONS, directions_in};
use super::walls::Plan;
use super::{Diagonals, Grid, Metric, Path};

/// The cost of a straight step. 19601 of these parts are √2 to nine digits.
const STRAIGHT: u64 = 13_860;
/// A bucket of the open list spans this many bits of cost. Order within it is given up, and a
/// node that was expanded too early is expanded again.
const BUCKET_BITS: u32 = 12;
/// A sweep goes this far between looks at whether it is still heading for the goal.
const SWEEP_STRIDE: i32 = 16;
/// Where landmarks know of no greater detour, two searches with them take longer than one without.
const LEAST_DETOUR: f64 = 1.05;

/// A label is a search's stamp, then a cost, then the directions already taken at that cost.
/// Stamps count down, so any label of this search is lower than those left by earlier ones.
const COST_SHIFT: u32 = 8;
const STAMP_SHIFT: u32 = 49;

#[derive(Debug, Default)]
pub(super) struct Jumps {
    labels: Labels,
    stamp: u64,
    nodes: Vec<Node>,
    open: Buckets,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    /// The cost so far, and the directions to go on in.
    label: u64,
    at: IVec2,
    /// Its place among the labels.
    place: u32,
    parent: u32,
}

impl Jumps {
    pub fn bytes(&self) -> usize {
        self.labels.bytes() + self.nodes.capacity() * size_of::<Node>() + self.open.bytes()
    }

    fn begin(&mut self, plan: &Plan) {
        if self.stamp == 0 {
            self.labels = Labels::new(plan);
            self.stamp = u64::MAX >> STAMP_SHIFT;
        }
        self.stamp -= 1;
        self.nodes.clear();
    }
}

impl Grid {
    /// Appends the cheapest path to another cell, which must be reachable.
    pub(super) fn jump(&self, mode: Diagonals, from: IVec2, to: IVec2, path: &mut Path) {
        let run = match mode {
            Diagonals::Always => Search::<0>::run,
            Diagonals::Never => Search::<1>::run,
            Diagonals::AtLeastOneWalkable => Search::<2>::run,
            Diagonals::OnlyIfNoObstacles => Search::<3>::run,
        };
        self.scratch.with(|scratch| {
            let mut run = |help| run(self, &mut scratch.jumps, [from, to], help, path);
            match self.guide(from, to, LEAST_DETOUR) {
                None => run(Help::None),
                Some(guide) => {
                    let cost = run(Help::Order(guide));
                    run(Help::Bound(guide, cost))
                }
            };
        });
    }
}

/// What landmarks do for a search.
#[derive(Clone, Copy)]
enum Help<'a> {
    None,
    /// They order the open list. That finds the cost soon, but maybe by another of the equal paths.
    Order(Guide<'a>),
    /// They drop what cannot be on a path of this cost, which leaves the order of the rest as it is.
    Bound(Guide<'a>, u64),
}

/// `MODE` is the place of the diagonal mode in [`Diagonals::ALL`]. Cells are local, as in [`Lanes`].
struct Search<'a, const MODE: usize> {
    plan: &'a Plan,
    lanes: &'a Lanes,
    turns: &'static [[u8; 512]; 8],
    exits: &'static [u8; 512],
    labels: &'a mut Labels,
    nodes: &'a mut Vec<Node>,
    open: &'a mut Buckets,
    stamp: u64,
    diagonal: u64,
    help: Help<'a>,
    /// Turns the landmarks' costs into those of this search.
    per_cost: f64,
    goal: IVec2,
    /// The goal's index in each lane.
    goal_indices: [usize; 4],
    /// The cheapest way to the goal so far, and the last node on it.
    best: u64,
    last: u32,
}

impl<const MODE: usize> Search<'_, MODE> {
    const DIAGONALS: Diagonals = Diagonals::ALL[MODE];
    const FOUR_WAY: bool = matches!(Self::DIAGONALS, Diagonals::Never);
    const CUTS_CORNERS: bool = Self::DIAGONALS.cuts_corners();
    /// The directions that are swept, not jumped.
    const SWEPT: u8 = if Self::FOUR_WAY { 0b0101 } else { 0xf0 };

    /// Returns the cost in its own units.
    fn run(
        grid: &Grid,
        memory: &mut Jumps,
        [from, to]: [IVec2; 2],
        help: Help,
        path: &mut Path,
    ) -> u64 {
        let (plan, lanes) = (grid.plan(), grid.walls.lanes());
        let corner = plan.region.origin - 1;
        let (start, goal) = (from - corner, to - corner);
        memory.begin(plan);
        let mut search = Search::<MODE> {
            plan,
            lanes,
            turns: Self::DIAGONALS.turns(),
            exits: Self::DIAGONALS.steps_by_pattern(),
            labels: &mut memory.labels,
            nodes: &mut memory.nodes,
            open: &mut memory.open,
            stamp: memory.stamp << STAMP_SHIFT,
            diagonal: match grid.walking_metric() {
                Metric::Chebyshev => STRAIGHT,
                Metric::Manhattan => 2 * STRAIGHT,
                Metric::Euclidean | Metric::Octile => 19_601,
            },
            help,
            per_cost: STRAIGHT as f64 / f64::from(grid.weight_range().0),
            goal,
            goal_indices: lanes.lanes.map(|lane| lane.index(goal)),
            best: u64::MAX,
            last: 0,
        };
        path.expanded += search.explore(start);
        if matches!(help, Help::Order(_)) {
            return search.best;
        }
        let (straights, diagonals) = search.trace(corner, &mut path.cells);
        let length = straights as f64 + diagonals as f64 * grid.metric().diagonal();
        path.cost += length * f64::from(grid.weight_range().0);
        search.best
    }

    fn explore(&mut self, start: IVec2) -> usize {
        let lowest = self.estimate(start);
        self.open.begin(lowest >> BUCKET_BITS);
        self.offer(start, 0, self.exits[self.plan.pattern(self.slot(start))], 0);
        let mut expanded = 0;
        while let Some(index) = self.open.pop(self.best >> BUCKET_BITS) {
            let Node {
                label, at, place, ..
            } = self.nodes[index as usize];
            let cost = (label ^ self.stamp) >> COST_SHIFT;
            let is_outdated = *self.labels.at(place) >> COST_SHIFT < label >> COST_SHIFT;
            if is_outdated || self.best != u64::MAX && cost + self.estimate(at) >= self.best {
                continue;
            }
            expanded += 1;
            for direction in directions_in(label as u8 & !Self::SWEPT) {
                let lane = self.lanes.lanes[direction & 3].index(at);
                self.jump(at, lane, direction & 3, cost, index);
            }
            for direction in directions_in(label as u8 & Self::SWEPT) {
                self.sweep(at, direction, cost, index);
            }
        }
        expanded
    }

    /// Returns whether the first step was possible. `index` is the place of `from` in the lane.
    #[inline(always)]
    fn jump(
        &mut self,
        from: IVec2,
        index: usize,
        direction: usize,
        cost: u64,
        parent: u32,
    ) -> bool {
        let length = self.lanes.stops.zeros_ahead(index + 1) + 1;
        let to_goal = self.goal_indices[direction].wrapping_sub(index);
        let is_wall = self.lanes.solid.get(index + length);
        if to_goal <= length {
            self.arrive(cost + to_goal as u64 * STRAIGHT, parent);
        } else if !is_wall {
            let end = from + DIRECTIONS[direction] * length as i32;
            self.land(end, direction, cost + length as u64 * STRAIGHT, parent);
        }
        !(is_wall & (length == 1))
    }

    /// Queues the end of a jump. The bends of a corridor leave no choice, so they are just followed.
    #[inline(always)]
    fn land(&mut self, at: IVec2, direction: usize, cost: u64, parent: u32) {
        let walls = self.plan.pattern(self.slot(at));
        let turns = self.turns[direction][walls];
        if !Self::CUTS_CORNERS
            && self.exits[walls] == turns | 1 << (direction ^ 2)
            && turns.is_power_of_two()
        {
            self.follow(at, turns, cost, parent);
        } else {
            self.offer(at, cost, turns, parent);
        }
    }

    #[inline(never)]
    fn follow(&mut self, mut at: IVec2, mut turns: u8, mut cost: u64, mut parent: u32) {
        let first = self.nodes.len();
        loop {
            self.nodes.push(Node {
                label: 0,
                place: 0,
                at,
                parent,
            });
            parent = self.nodes.len() as u32 - 1;
            let direction = turns.trailing_zeros() as usize & 3;
            let index = self.lanes.lanes[direction].index(at);
            let length = self.lanes.stops.zeros_ahead(index + 1) + 1;
            let to_goal = self.goal_indices[direction].wrapping_sub(index);
            if to_goal <= length {
                return self.arrive(cost + to_goal as u64 * STRAIGHT, parent);
            }
            if self.lanes.solid.get(index + length) {
                return self.nodes.truncate(first);
            }
            at += DIRECTIONS[direction] * length as i32;
            cost += length as u64 * STRAIGHT;
            let walls = self.plan.pattern(self.slot(at));
            turns = self.turns[direction][walls];
            if self.exits[walls] != turns | 1 << (direction ^ 2) || !turns.is_power_of_two() {
                return self.offer(at, cost, turns, parent);
            }
        }
    }

    /// The first step must be legal.
    #[inline(always)]
    fn sweep(&mut self, mut at: IVec2, direction: usize, mut cost: u64, parent: u32) {
        let step = DIRECTIONS[direction];
        let sides = if Self::FOUR_WAY {
            [1, 3]
        } else {
            [direction & 3, (direction + 1) & 3]
        };
        let lanes = sides.map(|side| self.lanes.lanes[side]);
        let (mut indices, shifts) = (
            lanes.map(|lane| lane.index(at)),
            lanes.map(|lane| lane.shift(step)),
        );
        let step_cost = if Self::FOUR_WAY {
            STRAIGHT
        } else {
            self.diagonal
        };
        loop {
            for _ in 0..SWEEP_STRIDE {
                at += step;
                cost += step_cost;
                indices = [
                    indices[0].wrapping_add(shifts[0]),
                    indices[1].wrapping_add(shifts[1]),
                ];
                let first = self.jump(at, indices[0], sides[0], cost, parent);
                let second = self.jump(at, indices[1], sides[1], cost, parent);
                let goes_on = if Self::CUTS_CORNERS {
                    let turns = self.turns[direction][self.plan.pattern(self.slot(at))];
                    let forced = turns & Self::SWEPT & !(1 << direction);
                    if forced != 0 {
                        self.offer(at, cost, forced, parent);
                    }
                    turns >> direction & 1 == 1
                } else {
                    let is_free = !self.lanes.solid.get(indices[0].wrapping_add(shifts[0]));
                    is_free & (Self::FOUR_WAY | first & second)
                };
                if !goes_on {
                    return;
                }
            }
            if (cost + self.estimate(at)) >> BUCKET_BITS > self.open.key()
                || self.is_hopeless(at, cost)
            {
                return self.offer(at, cost, 1 << direction, parent);
            }
        }
    }

    /// Queues a cell, unless it was reached for less, or for as much and with these directions.
    #[inline(always)]
    fn offer(&mut self, at: IVec2, cost: u64, mut turns: u8, parent: u32) {
        if self.is_hopeless(at, cost) {
            return;
        }
        let place = self.labels.place(at);
        let (known, base) = (*self.labels.at(place), self.stamp | cost << COST_SHIFT);
        if known < base {
            return;
        }
        let taken = if known >> COST_SHIFT == base >> COST_SHIFT {
            known as u8
        } else {
            0
        };
        turns &= !taken;
        *self.labels.at(place) = base | u64::from(taken | turns);
        if turns != 0 {
            self.open.push(
                (cost + self.estimate(at)) >> BUCKET_BITS,
                self.nodes.len() as u32,
            );
            self.nodes.push(Node {
                label: base | u64::from(turns),
                place,
                at,
                parent,
            });
        }
    }

    #[cold]
    fn arrive(&mut self, cost: u64, parent: u32) {
        if cost < self.best {
            (self.best, self.last) = (cost, parent);
        }
    }

    #[inline(always)]
    fn estimate(&self, at: IVec2) -> u64 {
        let gap = (at - self.goal).abs();
        let straight = gap.max_element() as u64 * STRAIGHT
            + gap.min_element() as u64 * (self.diagonal - STRAIGHT);
        match &self.help {
            Help::Order(guide) => straight.max(self.least_cost(guide, at)),
            _ => straight,
        }
    }

    #[inline(always)]
    fn is_hopeless(&self, at: IVec2, cost: u64) -> bool {
        matches!(&self.help, Help::Bound(guide, most) if cost + self.least_cost(guide, at) > *most)
    }

    #[inline(always)]
    fn least_cost(&self, guide: &Guide, at: IVec2) -> u64 {
        (guide.least_cost(self.slot(at)) * self.per_cost) as i64 as u64
    }

    #[inline(always)]
    fn slot(&self, at: IVec2) -> usize {
        at.y as usize * self.plan.stride + at.x as usize
    }

    /// Appends every cell of the best way, and returns its straight and its diagonal steps.
    fn trace(&self, corner: IVec2, cells: &mut Vec<IVec2>) -> (usize, usize) {
        let first = cells.len();
        let (mut at, mut index, mut diagonals) = (self.goal + corner, self.last, 0);
        cells.push(at);
        loop {
            let node = self.nodes[index as usize];
            let gap = node.at + corner - at;
            let swept = if Self::FOUR_WAY {
                gap.with_x(0)
            } else {
                gap.signum() * gap.abs().min_element()
            };
            for leg in [gap - swept, swept] {
                let (from, step) = (at, leg.signum());
                cells.extend((1..leg.abs().max_element() + 1).map(|count| from + step * count));
                at += leg;
            }
            diagonals += swept.x.unsigned_abs() as usize;
            if index == 0 {
                break;
            }
            index = node.parent;
        }
        cells[first..].reverse();
        (cells.len() - first - 1 - diagonals, diagonals)
    }
}
