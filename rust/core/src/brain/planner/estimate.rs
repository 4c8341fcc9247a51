//! A cost that the rest of a plan cannot be below, which lets A* leave most states unvisited.
//!
//! Each false part of the goal needs some number of steps that help it. A step's cost is shared among
//! the parts that it helps, so that the parts' costs can be added. A second bound looks one step
//! further back: the first step that helps has needs of its own, which are added in the same way.

use std::ops::Range;

use smallvec::SmallVec;

use super::compile::{Change, Domain, Needs, Step, Test};
use super::situation::Situation;
use super::word::Word;
use crate::brain::expression::Comparison;

/// With more helpers than this, the second bound would take longer than it saves.
const MOST_HELPERS: usize = 8;

pub struct Estimate {
    /// One for each test of the goal, and then for each test of each helper.
    parts: SmallVec<[Part; 8]>,
    /// For each test of the goal, its range of `helpers`.
    helped_by: SmallVec<[Range<usize>; 4]>,
    helpers: SmallVec<[Helper; 4]>,
}

#[derive(Clone, Copy)]
struct Part {
    /// The least share of a step that helps. It is infinite when none does.
    cost: f64,
    /// The most that one step moves the variable toward its limit.
    stride: f64,
}

/// A step that helps a part of the goal.
struct Helper {
    step: usize,
    cost: f64,
    first_part: usize,
}

impl Estimate {
    pub fn new(domain: &Domain, situation: &Situation) -> Self {
        let mut estimate = Self {
            parts: SmallVec::new(),
            helped_by: SmallVec::new(),
            helpers: SmallVec::new(),
        };
        estimate.add_parts(domain, situation, &domain.goal);
        for test in &domain.goal.tests {
            let steps = domain.steps.iter().zip(&situation.costs).enumerate();
            let helpers = steps.filter_map(|(at, (step, cost))| {
                stride(step, test, situation).and(Some((at, step, cost.ok()?)))
            });
            let (helpers, first): (SmallVec<[_; 8]>, _) =
                (helpers.collect(), estimate.helpers.len());
            for &(at, step, cost) in helpers.iter().filter(|_| helpers.len() <= MOST_HELPERS) {
                estimate.helpers.push(Helper {
                    step: at,
                    cost: cost.into(),
                    first_part: estimate.parts.len(),
                });
                estimate.add_parts(domain, situation, &step.needs);
            }
            estimate.helped_by.push(first..estimate.helpers.len());
        }
        estimate
    }

    fn add_parts(&mut self, domain: &Domain, situation: &Situation, needs: &Needs) {
        let unhelped = Part {
            cost: f64::INFINITY,
            stride: 0.0,
        };
        let first = self.parts.len();
        self.parts.resize(first + needs.tests.len(), unhelped);
        for (step, cost) in domain.steps.iter().zip(&situation.costs) {
            let Ok(cost) = cost else { continue };
            let strides = || needs.tests.iter().map(|it| stride(step, it, situation));
            let helped = strides().flatten().count();
            for (part, stride) in self.parts[first..]
                .iter_mut()
                .zip(strides())
                .take_while(|_| helped > 0)
            {
                if let Some(stride) = stride {
                    part.cost = part.cost.min(f64::from(*cost) / helped as f64);
                    part.stride = stride.max(part.stride);
                }
            }
        }
    }

    /// It is 0 only where the goal holds, and infinite where it never can.
    #[inline]
    pub fn of(&self, domain: &Domain, situation: &Situation, state: &[Word]) -> f64 {
        let (mut total, mut longest) = (0.0, 0.0_f64);
        let tests = domain.goal.tests.iter().zip(&self.parts);
        for ((test, part), helpers) in tests.zip(&self.helped_by) {
            let cost = part.cost_from(test, situation, state);
            if cost > 0.0 {
                let through = |helper: &Helper| {
                    let tests = domain.steps[helper.step].needs.tests.iter();
                    let parts = tests.zip(&self.parts[helper.first_part..]);
                    let costs = parts.map(|(test, part)| part.cost_from(test, situation, state));
                    helper.cost + costs.sum::<f64>()
                };
                let ways = self.helpers[helpers.clone()].iter().map(through);
                longest = longest.max(ways.reduce(f64::min).unwrap_or(0.0));
                total += cost;
            }
        }
        longest.max(total)
    }
}

impl Part {
    #[inline(always)]
    fn cost_from(&self, test: &Test, situation: &Situation, state: &[Word]) -> f64 {
        let Test::Number(variable, how, limit) = test else {
            return if situation.passes(test, state) {
                0.0
            } else {
                self.cost
            };
        };
        let word = state[*variable];
        if situation.compares(word, *how, *limit) {
            return 0.0;
        }
        // Steps count an unset key up from 0.
        let is_zero = word == Word::NULL && !situation.compares(Word::of(0.0), *how, *limit);
        let gap = (limit - if is_zero { 0.0 } else { word.number() }).abs();
        // The cast rounds down, and turns the NaN of a variable that is no number into 0.
        let whole_steps = (gap / self.stride - 1e-6) as u32;
        (f64::from(whole_steps) + 1.0) * self.cost
    }
}

/// How far `step` can bring `test` toward being true, or `None` if it is of no help.
pub fn stride(step: &Step, test: &Test, situation: &Situation) -> Option<f64> {
    let mut total = None;
    for (variable, change) in &step.changes {
        let any = Some(f64::INFINITY);
        let stride = match (test, change) {
            (Test::Other(_, read), _) => any.filter(|_| read.contains(variable)),
            (Test::Flag(tested, _) | Test::Number(tested, ..), _) if tested != variable => None,
            (Test::Flag(_, wanted), Change::Set(word)) => {
                any.filter(|_| situation.others.is_truthy(*word) == *wanted)
            }
            (Test::Number(_, how, limit), Change::Add(amount)) => {
                let toward = match how {
                    Comparison::Greater | Comparison::GreaterOrEqual => *amount,
                    Comparison::Less | Comparison::LessOrEqual => -amount,
                    Comparison::Equal | Comparison::NotEqual => amount.abs(),
                };
                // Even a step the wrong way turns null or a flag into a number, which may pass.
                let mut firsts = [*amount, amount + 1.0].into_iter().map(Word::of);
                let may_start = situation.start[*variable].number().is_nan()
                    && firsts.any(|first| situation.compares(first, *how, *limit));
                Some(toward)
                    .filter(|it| *it > 0.0)
                    .or(any.filter(|_| may_start))
            }
            _ => any,
        };
        if let Some(stride) = stride {
            total = Some(total.unwrap_or(0.0) + stride);
        }
    }
    total
}
