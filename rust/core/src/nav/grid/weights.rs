//! The cost of entering each cell.

use std::sync::OnceLock;

use super::walls::Plan;

/// Whether a grid accepts this weight: finite and not negative.
pub fn is_valid_weight(weight: f32) -> bool {
    weight.is_finite() && weight >= 0.0
}

const STRETCH: usize = 2048;

#[derive(Clone, Debug, Default)]
pub(super) struct Weights {
    /// By slot. Empty while every weight is 1.
    pub values: Vec<f32>,
    /// Dropped when the last cell at either extreme changes.
    extremes: OnceLock<Extremes>,
    /// Those of each stretch of slots, so that finding them again reads only what has changed.
    stretches: Vec<OnceLock<Extremes>>,
}

#[derive(Clone, Copy, Debug)]
struct Extremes {
    min: f32,
    max: f32,
    at_min: usize,
    at_max: usize,
}

impl Extremes {
    const NONE: Self = Self {
        min: f32::INFINITY,
        max: -1.0,
        at_min: 0,
        at_max: 0,
    };

    fn add(&mut self, weight: f32) {
        self.merge(&Self::of(weight, 1));
    }

    fn of(weight: f32, count: usize) -> Self {
        Self {
            min: weight,
            max: weight,
            at_min: count,
            at_max: count,
        }
    }

    fn merge(&mut self, other: &Self) {
        if other.min < self.min {
            (self.min, self.at_min) = (other.min, 0);
        }
        if other.max > self.max {
            (self.max, self.at_max) = (other.max, 0);
        }
        self.at_min += other.at_min * usize::from(other.min == self.min);
        self.at_max += other.at_max * usize::from(other.max == self.max);
    }

    /// Returns whether the extremes are still known.
    fn remove(&mut self, weight: f32) -> bool {
        self.at_min -= usize::from(weight == self.min);
        self.at_max -= usize::from(weight == self.max);
        self.at_min > 0 && self.at_max > 0
    }
}

impl Weights {
    #[inline(always)]
    pub fn get(&self, slot: usize) -> f32 {
        self.values.get(slot).copied().unwrap_or(1.0)
    }

    /// The weights from a slot on.
    #[inline(always)]
    pub fn three(&self, first: usize) -> &[f32; 3] {
        self.values
            .get(first..)
            .and_then(<[f32]>::first_chunk)
            .unwrap_or(&[1.0; 3])
    }

    pub fn set(&mut self, plan: &Plan, slot: usize, weight: f32) {
        if self.values.is_empty() {
            self.values = vec![1.0; plan.slot_count()];
            self.extremes = Extremes::of(1.0, plan.region.len()).into();
            self.stretches = vec![OnceLock::new(); plan.slot_count().div_ceil(STRETCH)];
        }
        self.stretches[slot / STRETCH].take();
        let old = std::mem::replace(&mut self.values[slot], weight);
        if let Some(extremes) = self.extremes.get_mut() {
            extremes.add(weight);
            if !extremes.remove(old) {
                self.extremes.take();
            }
        }
    }

    /// The lowest and the highest weight.
    #[inline]
    pub fn range(&self, plan: &Plan) -> (f32, f32) {
        if self.values.is_empty() {
            return (1.0, 1.0);
        }
        let extremes = self.extremes.get_or_init(|| {
            let mut extremes = Extremes::NONE;
            for (index, stretch) in self.stretches.iter().enumerate() {
                extremes.merge(stretch.get_or_init(|| self.measure(plan, index * STRETCH)));
            }
            extremes
        });
        (extremes.min, extremes.max)
    }

    /// The extremes of the stretch that begins at `first`, without the border.
    fn measure(&self, plan: &Plan, first: usize) -> Extremes {
        let mut extremes = Extremes::NONE;
        let end = first + STRETCH;
        let last_row = (end / plan.stride).min(plan.region.size.y as usize);
        for row in (first / plan.stride).max(1)..=last_row {
            let slots = (row * plan.stride + 1).max(first)..((row + 1) * plan.stride - 1).min(end);
            slots.for_each(|slot| extremes.add(self.values[slot]));
        }
        extremes
    }
}
