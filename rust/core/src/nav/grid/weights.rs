//! The cost of entering each cell.

use std::sync::OnceLock;

use super::walls::Plan;

/// Whether a grid accepts this weight: finite and not negative.
pub fn is_valid_weight(weight: f32) -> bool {
    weight.is_finite() && weight >= 0.0
}

#[derive(Clone, Debug, Default)]
pub(super) struct Weights {
    /// By slot. Empty while every weight is 1.
    pub values: Vec<f32>,
    /// Dropped when the last cell at either extreme changes.
    extremes: OnceLock<Extremes>,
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
        if weight < self.min {
            (self.min, self.at_min) = (weight, 0);
        }
        if weight > self.max {
            (self.max, self.at_max) = (weight, 0);
        }
        self.at_min += usize::from(weight == self.min);
        self.at_max += usize::from(weight == self.max);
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
            let count = plan.region.len();
            self.extremes = Extremes {
                min: 1.0,
                max: 1.0,
                at_min: count,
                at_max: count,
            }
            .into();
        }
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
            let rows = self.values.chunks(plan.stride).skip(1);
            for row in rows.take(plan.region.size.y as usize) {
                row[1..plan.stride - 1]
                    .iter()
                    .for_each(|&weight| extremes.add(weight));
            }
            extremes
        });
        (extremes.min, extremes.max)
    }
}
