//! The working memory of searches. It belongs to the grid, so it is freed with it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use glam::IVec2;

use super::bits::Bits;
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
    /// The slots on any cheapest path. It is clear between searches.
    pub tied: Bits,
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
                    + scratch.tied.bytes()
            })
            .sum()
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Scratch>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The best known way to each slot. Starting a search clears only what the last one touched.
#[derive(Clone, Debug, Default)]
pub(super) struct Visits {
    /// The bits of each cost, inverted: 0, as in fresh memory, is higher than any cost.
    costs: Vec<u64>,
    /// [`CLOSED`], plus the direction of the step that came here.
    marks: Vec<u8>,
    /// For each [`BLOCK`] of slots.
    is_touched: Vec<bool>,
    touched: Vec<u32>,
}

const CLOSED: u8 = 8;
const BLOCK: usize = 32;

/// The same steps summed in another order differ in their last bits, which must not reopen a cell.
const ROUNDING: u64 = 512;

impl Visits {
    pub fn begin(&mut self, plan: &Plan) {
        let blocks = plan.slot_count().div_ceil(BLOCK);
        if self.is_touched.len() != blocks {
            self.costs = vec![0; blocks * BLOCK];
            self.marks = vec![0; blocks * BLOCK];
            self.is_touched = vec![false; blocks];
            self.touched.clear();
        }
        for block in self.touched.drain(..) {
            self.is_touched[block as usize] = false;
            self.costs[block as usize * BLOCK..][..BLOCK].fill(0);
        }
    }

    pub fn is_reached(&self, slot: usize) -> bool {
        self.costs[slot] != 0
    }

    /// The cost of a slot that was reached.
    #[inline(always)]
    pub fn cost(&self, slot: usize) -> f64 {
        f64::from_bits(!self.costs[slot])
    }

    /// Whether `cost` is below the best known for a slot.
    #[inline(always)]
    pub fn improves(&self, slot: usize, cost: f64) -> bool {
        self.improves_row(slot, [cost]) != 0
    }

    /// [`improves`](Self::improves) for slots side by side, as a bit each.
    #[inline(always)]
    pub fn improves_row<const N: usize>(&self, first: usize, costs: [f64; N]) -> usize {
        let known = &self.costs[first..first + N];
        (0..N).fold(0, |mask, i| {
            mask | usize::from(costs[i].to_bits() + ROUNDING < !known[i]) << i
        })
    }

    #[inline(always)]
    pub fn reach(&mut self, slot: usize, cost: f64, direction: usize) {
        self.costs[slot] = !cost.to_bits();
        self.marks[slot] = direction as u8;
        if !std::mem::replace(&mut self.is_touched[slot / BLOCK], true) {
            self.touched.push((slot / BLOCK) as u32);
        }
    }

    pub fn is_closed(&self, slot: usize) -> bool {
        self.is_reached(slot) && self.marks[slot] & CLOSED != 0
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
        self.marks.len() * 9 + self.is_touched.len() + self.touched.capacity() * 4
    }
}
