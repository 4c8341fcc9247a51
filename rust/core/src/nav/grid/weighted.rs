//! A* on a bucket queue, for square grids with weights.

use glam::IVec2;

use super::scratch::Scratch;
use super::topology::{DIRECTIONS, directions_in};
use super::{Diagonals, Grid, Path};

/// Buckets are a fraction of the cheapest step. Beyond this ratio of weights, most would be empty.
pub(super) const MAX_WEIGHT_RATIO: f32 = 4096.0;

const BUCKETS_PER_STEP: f64 = 2.0;

impl Grid {
    /// Appends the cheapest path to a goal that is reachable. No weight may be 0.
    ///
    /// Order within a bucket is given up, so a cell is expanded again if its cost falls.
    pub(super) fn weighted(&self, mode: Diagonals, from: IVec2, to: IVec2, path: &mut Path) {
        let plan = self.plan();
        let lightest = f64::from(self.weight_range().0);
        let per_cost = BUCKETS_PER_STEP / lightest;
        let extra = (self.walking_metric().diagonal() - 1.0) * lightest;
        let estimate = |gap: IVec2| {
            f64::from(gap.abs().max_element()) * lightest
                + f64::from(gap.abs().min_element()) * extra
        };
        let key = |total: f64| (total * per_cost) as i64 as u64;
        let (exits, unblocked) = (
            mode.steps_by_pattern(),
            Diagonals::Always.steps_by_pattern(),
        );
        let shifts = DIRECTIONS.map(|step| (step.y * plan.stride as i32 + step.x) as usize);
        let diagonal = self.metric().diagonal();
        let goal = plan.slot(to);
        self.scratch.with(
            |Scratch {
                 visits, buckets, ..
             }| {
                visits.begin(plan);
                visits.reach(plan.slot(from), 0.0, 0);
                buckets.begin(key(estimate(from - to)));
                buckets.push(0, plan.slot(from) as u32);
                let mut last_key = u64::MAX;
                while let Some(slot) = buckets.pop(last_key) {
                    let slot = slot as usize;
                    if !visits.close(slot) {
                        continue;
                    }
                    let (gap, cost) = (plan.cell(slot) - to, visits.cost(slot));
                    if slot == goal {
                        last_key = key(cost);
                    }
                    if last_key != u64::MAX && !visits.improves(goal, cost + estimate(gap)) {
                        continue;
                    }
                    path.expanded += 1;
                    // Comparing all 3 x 3 cells first costs one unpredictable branch instead of eight.
                    let row = |middle: usize, lengths: [f64; 3]| {
                        let weights = self.weights.three(middle - 1);
                        let costs = [0, 1, 2].map(|i| cost + lengths[i] * f64::from(weights[i]));
                        visits.improves_row(middle - 1, costs)
                    };
                    let improved = row(slot - plan.stride, [diagonal, 1.0, diagonal])
                        | row(slot, [1.0; 3]) << 3
                        | row(slot + plan.stride, [diagonal, 1.0, diagonal]) << 6;
                    for direction in
                        directions_in(unblocked[!improved & 511] & plan.square_exits(exits, slot))
                    {
                        let next = slot.wrapping_add(shifts[direction]);
                        let cost = cost
                            + [1.0, diagonal][direction / 4] * f64::from(self.weights.get(next));
                        visits.reach(next, cost, direction);
                        buckets.push(
                            key(cost + estimate(gap + DIRECTIONS[direction])),
                            next as u32,
                        );
                    }
                }
                path.cost += visits.cost(goal);
                visits.trace(plan, from, to, &mut path.cells);
            },
        );
    }
}
