//! The working memory of searches. It belongs to the grid, so it is freed with it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use glam::IVec2;

use super::jump::Jumps;
use super::queue::{Buckets, Heap};
use super::walls::Plan;

/// One [`Scratch`] for each thread that has searched at the same time.
#[derive(Debug, Default)]
pub(super) struct ScratchPool(Mutex<Vec<Scratch>>);

#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub visits: Visits,
    pub heap: Heap,
    pub buckets: Buckets,
    pub jumps: Jumps,
}

impl ScratchPool {
    pub fn with<T>(&self, work: impl FnOnce(&mut Scratch) -> T) -> T {
        let mut scratch = self.lock().pop().unwrap_or_default();
        let result = work(&mut scratch);
        self.lock().push(scratch);
        result
    }

    pub fn bytes(&self) -> usize {
        self.lock()
            .iter()
            .map(|scratch| {
                scratch.visits.bytes()
                    + scratch.heap.bytes()
                    + scratch.buckets.bytes()
                    + scratch.jumps.bytes()
            })
            .sum()
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Scratch>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The best known way to each slot. Starting a search clears nothing: older marks just expire.
#[derive(Clone, Debug, Default)]
pub(super) struct Visits {
    costs: Vec<f64>,
    /// The search's stamp, plus [`CLOSED`], plus the direction of the step that came here.
    marks: Vec<u32>,
    stamp: u32,
}

const CLOSED: u32 = 8;
const STAMP: u32 = 16;

impl Visits {
    pub fn begin(&mut self, plan: &Plan) {
        if self.marks.len() != plan.slot_count() || self.stamp > u32::MAX - 2 * STAMP {
            let count = plan.slot_count();
            *self = Self {
                costs: vec![0.0; count],
                marks: vec![0; count],
                stamp: 0,
            };
        }
        self.stamp += STAMP;
    }

    /// Infinite until the slot is reached.
    #[inline(always)]
    pub fn cost(&self, slot: usize) -> f64 {
        let (is_reached, cost) = (self.marks[slot] >= self.stamp, self.costs[slot].to_bits());
        f64::from_bits(std::hint::select_unpredictable(
            is_reached,
            cost,
            f64::INFINITY.to_bits(),
        ))
    }

    #[inline(always)]
    pub fn reach(&mut self, slot: usize, cost: f64, direction: usize) {
        self.costs[slot] = cost;
        self.marks[slot] = self.stamp | direction as u32;
    }

    pub fn is_closed(&self, slot: usize) -> bool {
        self.marks[slot] >= self.stamp | CLOSED
    }

    /// Returns false when a reached slot was closed already.
    #[inline(always)]
    pub fn close(&mut self, slot: usize) -> bool {
        let was_open = self.marks[slot] & CLOSED == 0;
        self.marks[slot] |= CLOSED;
        was_open
    }

    /// Appends the way from `from` to `to`, which was reached.
    pub fn trace(&self, plan: &Plan, from: IVec2, to: IVec2, cells: &mut Vec<IVec2>) {
        let first = cells.len();
        cells.extend(std::iter::successors(Some(to), |&cell| {
            let came_by = (self.marks[plan.slot(cell)] & 7) as usize;
            (cell != from).then(|| {
                plan.topology
                    .neighbour(cell, plan.topology.opposite(came_by))
            })
        }));
        cells[first..].reverse();
    }

    pub fn bytes(&self) -> usize {
        self.marks.len() * 12
    }
}
