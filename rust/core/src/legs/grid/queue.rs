//! The open lists of the searches.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Items by cost, which is never negative. Ties go to the lower item.
#[derive(Clone, Debug, Default)]
pub(super) struct Heap(BinaryHeap<Reverse<(u64, u32)>>);

impl Heap {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub fn push(&mut self, cost: f64, item: u32) {
        self.0.push(Reverse((cost.to_bits(), item)));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(f64, u32)> {
        self.0
            .pop()
            .map(|Reverse((cost, item))| (f64::from_bits(cost), item))
    }

    pub fn peek(&self) -> Option<u32> {
        self.0.peek().map(|Reverse((_, item))| *item)
    }

    pub fn bytes(&self) -> usize {
        self.0.capacity() * 16
    }
}
