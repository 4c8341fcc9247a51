//! A* on a bucket queue, for square grids with weights.

use glam::IVec2;

use super::astar::is_cheaper;
use super::scratch::Scratch;
use super::topology::{DIRECTIONS, directions_in};
use super::{Diagonals, Grid, Path};

/// Buckets are a fraction of the cheapest step. Beyond this ratio of weights, most would be empty.
pub(super) const MAX_WEIGHT_RATIO: f32 = 4096.0;

const BUCKETS_PER_STEP: f64 = 4.0;

impl Grid {
    /// Appends the cheapest path to a goal that is reachable. No weight may be 0.
    ///
    /// Order within a bucket is given up, so a cell is expanded again if its cost falls.
    pub(super) fn weighted(&self, mode: Diagonals, from: IVec2, to: IVec2, path: &mut Path) {
        let plan = self.plan();
        let lightest = f64::from(self.weight_range().0);
        let per_cost = BUCKETS_PER_STEP / lightest;
        let extra = self.walking_metric().diagonal() - 1.0;
        let estimate = |cell: IVec2| {
            let gap = (cell - to).abs();
            (f64::from(gap.max_element()) + f64::from(gap.min_element()) * extra) * lightest
        };
        let key = |total: f64| (total * per_cost) as i64 as u64;
        let exits = mode.steps_by_pattern();
        let shifts = DIRECTIONS.map(|step| (step.y * plan.stride as i32 + step.x) as usize);
        let lengths: [f64; 8] = std::array::from_fn(|direction| self.step_length(direction));
        let goal = plan.slot(to);
        self.scratch.with(
            |Scratch {
                 visits, buckets, ..
             }| {
                visits.begin(plan);
                visits.reach(plan.slot(from), 0.0, 0);
                buckets.begin(key(estimate(from)));
                buckets.push(0, plan.slot(from) as u32);
                let (mut best, mut last_key) = (f64::INFINITY, u64::MAX);
                while let Some(slot) = buckets.pop(last_key) {
                    let slot = slot as usize;
                    if !visits.close(slot) {
                        continue;
                    }
                    let (cell, cost) = (plan.cell(slot), visits.cost(slot));
                    if slot == goal {
                        (best, last_key) = (cost, key(cost));
                    }
                    if last_key != u64::MAX && !is_cheaper(cost + estimate(cell), best) {
                        continue;
                    }
                    path.expanded += 1;
                    // Comparing all eight first costs one unpredictable branch instead of eight.
                    let costs: [f64; 8] = std::array::from_fn(|direction| {
                        let weight = self.weights.get(slot.wrapping_add(shifts[direction]));
                        cost + lengths[direction] * f64::from(weight)
                    });
                    let improved = (0..8).fold(0, |mask, direction| {
                        let known = visits.cost(slot.wrapping_add(shifts[direction]));
                        mask | u8::from(is_cheaper(costs[direction], known)) << direction
                    });
                    for direction in directions_in(improved & exits[plan.pattern(slot)]) {
                        let next = slot.wrapping_add(shifts[direction]);
                        visits.reach(next, costs[direction], direction);
                        buckets.push(
                            key(costs[direction] + estimate(cell + DIRECTIONS[direction])),
                            next as u32,
                        );
                    }
                }
                path.cost += best;
                visits.trace(plan, from, to, &mut path.cells);
            },
        );
    }
}
