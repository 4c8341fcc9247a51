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

/// Items by whole-numbered key, for searches whose keys never fall. Within a key, last in is first out.
///
/// Pushing and popping take constant time while keys stay within [`RING`] of the current one.
#[derive(Debug, Default)]
pub(super) struct Buckets {
    /// The newest entry of each bucket, where `filled` has its bit.
    heads: Vec<u32>,
    filled: Vec<u64>,
    entries: Vec<Entry>,
    spare: u32,
    key: u64,
    far: BinaryHeap<Reverse<(u64, u32)>>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    item: u32,
    next: u32,
}

const RING: usize = 2048;
const NONE: u32 = u32::MAX;

impl Buckets {
    /// Empties the queue. No key will be below `key`.
    pub fn begin(&mut self, key: u64) {
        self.heads.resize(RING, NONE);
        self.filled.clear();
        self.filled.resize(RING / 64, 0);
        self.entries.clear();
        self.far.clear();
        (self.spare, self.key) = (NONE, key);
    }

    /// The key of the item popped last.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key
    }

    #[inline(always)]
    pub fn push(&mut self, key: u64, item: u32) {
        // Rounding can put a key just below the current one.
        let key = key.max(self.key);
        if key - self.key >= RING as u64 {
            return self.push_far(key, item);
        }
        let bucket = key as usize % RING;
        let (word, bit) = (&mut self.filled[bucket / 64], 1 << (bucket % 64));
        let head = self.heads[bucket];
        let entry = Entry {
            item,
            next: if *word & bit == 0 { NONE } else { head },
        };
        *word |= bit;
        if let Some(spare) = self.entries.get_mut(self.spare as usize) {
            self.heads[bucket] = std::mem::replace(&mut self.spare, spare.next);
            *spare = entry;
        } else {
            self.heads[bucket] = self.entries.len() as u32;
            self.entries.push(entry);
        }
    }

    /// An item of the lowest key, unless that is above `limit`.
    #[inline(always)]
    pub fn pop(&mut self, limit: u64) -> Option<u32> {
        let mut bucket = self.key as usize % RING;
        if self.filled[bucket / 64] >> (bucket % 64) & 1 == 0 {
            self.advance(limit)?;
            bucket = self.key as usize % RING;
        }
        let head = self.heads[bucket];
        let entry = &mut self.entries[head as usize];
        let next = std::mem::replace(&mut entry.next, self.spare);
        (self.heads[bucket], self.spare) = (next, head);
        self.filled[bucket / 64] ^= u64::from(next == NONE) << (bucket % 64);
        Some(entry.item)
    }

    pub fn bytes(&self) -> usize {
        self.heads.capacity() * 4 + self.entries.capacity() * 8 + self.far.capacity() * 16
    }

    #[cold]
    fn push_far(&mut self, key: u64, item: u32) {
        self.far.push(Reverse((key, item)));
    }

    #[inline]
    fn advance(&mut self, limit: u64) -> Option<()> {
        if self.key >= limit {
            return None;
        }
        let near = self.next_filled().unwrap_or(u64::MAX);
        let far = self.far.peek().map_or(u64::MAX, |entry| entry.0.0);
        self.key = Some(near.min(far)).filter(|&key| key <= limit && key != u64::MAX)?;
        while let Some(&Reverse((key, item))) =
            self.far.peek().filter(|entry| entry.0.0 == self.key)
        {
            self.far.pop();
            self.push(key, item);
        }
        Some(())
    }

    #[inline]
    fn next_filled(&self) -> Option<u64> {
        let mut key = self.key;
        while key < self.key + RING as u64 {
            match self.filled[key as usize % RING / 64] >> (key % 64) {
                0 => key = (key | 63) + 1,
                word => return Some(key + u64::from(word.trailing_zeros())),
            }
        }
        None
    }
}
