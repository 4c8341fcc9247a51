//! A* on a bucket queue, for square grids with weights.

use glam::IVec2;

use super::bits::Bits;
use super::landmarks::Guide;
use super::queue::Buckets;
use super::scratch::{Scratch, Visits};
use super::topology::{DIRECTIONS, directions_in};
use super::{Diagonals, Grid, Path};

/// Buckets are a fraction of the cheapest step. Beyond this ratio of weights, most would be empty.
pub(super) const MAX_WEIGHT_RATIO: f32 = 4096.0;

const BUCKETS_PER_STEP: f64 = 2.0;
/// A good estimate changes little from cell to cell, so it needs finer buckets.
const GUIDED_BUCKETS_PER_STEP: f64 = 16.0;
/// Where landmarks know of no greater detour, a search without them goes straight.
const LEAST_DETOUR: f64 = 1.05;
/// Costs within this ratio may be equal but for rounding.
const TIE: f64 = 1.0 + 1e-9;

/// One search between two cells.
struct Trip<'a> {
    grid: &'a Grid,
    exits: &'static [u8; 512],
    from: IVec2,
    to: IVec2,
    lightest: f64,
    /// What a diagonal step costs at least, beyond a straight one.
    extra: f64,
    shifts: [usize; 8],
}

impl Grid {
    /// Appends the cheapest path to a goal that is reachable. No weight may be 0.
    pub(super) fn weighted(&self, mode: Diagonals, from: IVec2, to: IVec2, path: &mut Path) {
        let (plan, lightest) = (self.plan(), f64::from(self.weight_range().0));
        let trip = Trip {
            grid: self,
            exits: mode.steps_by_pattern(),
            from,
            to,
            lightest,
            extra: (self.walking_metric().diagonal() - 1.0) * lightest,
            shifts: DIRECTIONS.map(|step| (step.y * plan.stride as i32 + step.x) as usize),
        };
        self.scratch.with(|scratch| {
            path.expanded += match self.guide(from, to, LEAST_DETOUR) {
                Some(guide) => trip.search_with(guide, scratch),
                None => trip.search_among(|_| true, &mut scratch.visits, &mut scratch.buckets),
            };
            path.cost += scratch.visits.cost(plan.slot(to));
            scratch.visits.trace(plan, from, to, &mut path.cells);
        });
    }
}

impl Trip<'_> {
    /// The search without landmarks, on the slots that it `may_enter`.
    fn search_among(
        &self,
        may_enter: impl Fn(usize) -> bool,
        visits: &mut Visits,
        open: &mut Buckets,
    ) -> usize {
        self.search(None, may_enter, visits, open)
    }

    /// Finds every cheapest path. Where there are several, the search without landmarks chooses
    /// among them, just as it would on the whole grid.
    fn search_with(&self, guide: Guide, scratch: &mut Scratch) -> usize {
        let Scratch {
            visits,
            buckets,
            tied,
            ..
        } = scratch;
        let mut expanded = self.search(Some(guide), |_| true, visits, buckets);
        if tied.bytes() == 0 {
            *tied = Bits::zeros(self.grid.plan().slot_count());
        }
        let (slots, has_ties) = self.mark_cheapest_paths(visits, tied);
        if has_ties {
            expanded += self.search_among(|slot| tied.get(slot), visits, buckets);
        }
        slots.into_iter().for_each(|slot| tied.set(slot, false));
        expanded
    }

    /// Returns the slots that it has marked, and whether they make up more than one path.
    fn mark_cheapest_paths(&self, visits: &Visits, marks: &mut Bits) -> (Vec<usize>, bool) {
        let (grid, plan) = (self.grid, self.grid.plan());
        let lengths = [1.0, grid.metric().diagonal()];
        let (mut slots, mut done, mut steps) = (vec![plan.slot(self.to)], 0, 0);
        marks.set(slots[0], true);
        while let Some(&slot) = slots.get(done) {
            done += 1;
            let (most, weight) = (visits.cost(slot) * TIE, f64::from(grid.weights.get(slot)));
            for direction in directions_in(plan.square_exits(self.exits, slot)) {
                let before = slot.wrapping_add(self.shifts[direction]);
                // The cost of a slot that was not reached is NaN.
                if visits.cost(before) + lengths[direction / 4] * weight <= most {
                    steps += 1;
                    if !marks.get(before) {
                        marks.set(before, true);
                        slots.push(before);
                    }
                }
            }
        }
        let has_ties = steps >= slots.len();
        (slots, has_ties)
    }

    #[inline(always)]
    fn estimate(&self, guide: Option<&Guide>, slot: usize, gap: IVec2) -> f64 {
        let straight = f64::from(gap.abs().max_element()) * self.lightest
            + f64::from(gap.abs().min_element()) * self.extra;
        match guide.map(|guide| guide.least_cost(slot)) {
            Some(cost) if cost > straight => cost,
            _ => straight,
        }
    }

    /// Returns how many cells it has expanded. With a guide, those include every tie.
    ///
    /// Order within a bucket is given up, so a cell is expanded again if its cost falls.
    #[inline(always)]
    fn search(
        &self,
        guide: Option<Guide>,
        may_enter: impl Fn(usize) -> bool,
        visits: &mut Visits,
        open: &mut Buckets,
    ) -> usize {
        let (grid, plan, guide) = (self.grid, self.grid.plan(), guide.as_ref());
        let (buckets, slack) = match guide {
            Some(_) => (GUIDED_BUCKETS_PER_STEP, TIE),
            None => (BUCKETS_PER_STEP, 1.0),
        };
        let per_cost = buckets / self.lightest;
        let key = |total: f64| (total * per_cost) as i64 as u64;
        let (unblocked, diagonal) = (
            Diagonals::Always.steps_by_pattern(),
            grid.metric().diagonal(),
        );
        let (start, goal) = (plan.slot(self.from), plan.slot(self.to));
        visits.begin(plan);
        visits.reach(start, 0.0, 0);
        open.begin(key(self.estimate(guide, start, self.from - self.to)));
        open.push(0, start as u32);
        let (mut last_key, mut expanded) = (u64::MAX, 0);
        while let Some(slot) = open.pop(last_key) {
            let slot = slot as usize;
            if !visits.close(slot) {
                continue;
            }
            let (gap, cost) = (plan.cell(slot) - self.to, visits.cost(slot));
            if slot == goal {
                last_key = key(cost * slack);
            }
            if last_key != u64::MAX
                && !visits.improves(goal, (cost + self.estimate(guide, slot, gap)) / slack)
            {
                continue;
            }
            expanded += 1;
            // Comparing all 3 x 3 cells first costs one unpredictable branch instead of eight.
            let row = |middle: usize, lengths: [f64; 3]| {
                let weights = grid.weights.three(middle - 1);
                let costs = [0, 1, 2].map(|i| cost + lengths[i] * f64::from(weights[i]));
                visits.improves_row(middle - 1, costs)
            };
            let improved = row(slot - plan.stride, [diagonal, 1.0, diagonal])
                | row(slot, [1.0; 3]) << 3
                | row(slot + plan.stride, [diagonal, 1.0, diagonal]) << 6;
            let directions = unblocked[!improved & 511] & plan.square_exits(self.exits, slot);
            for direction in directions_in(directions) {
                let next = slot.wrapping_add(self.shifts[direction]);
                if may_enter(next) {
                    let weight = f64::from(grid.weights.get(next));
                    let cost = cost + [1.0, diagonal][direction / 4] * weight;
                    visits.reach(next, cost, direction);
                    let total = cost + self.estimate(guide, next, gap + DIRECTIONS[direction]);
                    open.push(key(total), next as u32);
                }
            }
        }
        expanded
    }
}
