//! A cost that the rest of a plan cannot be below, which lets A* leave most states unvisited.
//!
//! Each false part of the goal needs some number of steps that help it. A step's cost is shared among
//! the parts that it helps, so that the parts' costs can be added.

use smallvec::SmallVec;

use super::compile::{Change, Domain, Step, Test};
use super::situation::Situation;
use super::word::Word;
use crate::brain::expression::Comparison;

/// For each test of the goal.
pub struct Estimate(SmallVec<[Part; 4]>);

#[derive(Clone, Copy)]
struct Part {
    /// The least share of a step that helps. It is infinite when none does.
    cost: f64,
    /// The most that one step moves the variable toward its limit.
    stride: f64,
}

impl Estimate {
    pub fn new(domain: &Domain, situation: &Situation) -> Self {
        let tests = &domain.goal.tests;
        let unhelped = Part {
            cost: f64::INFINITY,
            stride: 0.0,
        };
        let mut parts = SmallVec::<[Part; 4]>::from_elem(unhelped, tests.len());
        for (step, cost) in domain.steps.iter().zip(&situation.costs) {
            let Ok(cost) = cost else { continue };
            let strides = tests.iter().map(|test| stride(step, test, situation));
            let strides: SmallVec<[_; 4]> = strides.collect();
            let share = f64::from(*cost) / strides.iter().flatten().count() as f64;
            for (part, stride) in parts.iter_mut().zip(strides) {
                if let Some(stride) = stride {
                    part.cost = share.min(part.cost);
                    part.stride = stride.max(part.stride);
                }
            }
        }
        Self(parts)
    }

    /// It is 0 only where the goal holds, and infinite where it never can.
    #[inline]
    pub fn of(&self, domain: &Domain, situation: &Situation, state: &[Word]) -> f64 {
        let mut total = 0.0;
        for (test, part) in domain.goal.tests.iter().zip(&self.0) {
            if situation.passes(test, state) {
                continue;
            }
            let steps = match test {
                Test::Number(variable, how, limit) => {
                    // Steps count an unset key up from 0.
                    let (word, zero) = (state[*variable], Word::of(0.0));
                    let is_zero = word == Word::NULL && !situation.compares(zero, *how, *limit);
                    let gap = (limit - if is_zero { 0.0 } else { word.number() }).abs();
                    // `max` also turns the NaN of a variable that is no number into one step.
                    (gap / part.stride - 1e-6).ceil().max(1.0)
                }
                _ => 1.0,
            };
            total += steps * part.cost;
        }
        total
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
