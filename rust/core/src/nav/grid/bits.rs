//! A row of bits that can be read 56 at a time from anywhere.

use std::ops::Range;

/// How many bits of a [`Bits::ahead`] word can be trusted.
pub(super) const WINDOW: usize = 56;

/// Spare bytes at the end, so that no read needs a special case.
const MARGIN: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Bits(Vec<u8>);

impl Bits {
    pub fn ones(len: usize) -> Self {
        Self(vec![u8::MAX; len.div_ceil(8) + MARGIN])
    }

    pub fn zeros(len: usize) -> Self {
        Self(vec![0; len.div_ceil(8) + MARGIN])
    }

    pub fn bytes(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> bool {
        self.0[index / 8] >> (index % 8) & 1 != 0
    }

    #[inline]
    pub fn set(&mut self, index: usize, value: bool) {
        let byte = &mut self.0[index / 8];
        *byte = *byte & !(1 << (index % 8)) | u8::from(value) << (index % 8);
    }

    pub fn fill(&mut self, range: Range<usize>, value: bool) {
        for start in range.clone().step_by(WINDOW) {
            self.write(
                start,
                WINDOW.min(range.end - start),
                if value { u64::MAX } else { 0 },
            );
        }
    }

    /// Replaces `count` bits, at most [`WINDOW`], by the lowest of `bits`.
    pub fn write(&mut self, index: usize, count: usize, bits: u64) {
        let at = index / 8;
        let mask = ((1 << count) - 1) << (index % 8);
        let word = self.word(at) & !mask | bits << (index % 8) & mask;
        self.0[at..at + 8].copy_from_slice(&word.to_le_bytes());
    }

    /// The bits from `index` up, starting at the lowest. Past the window, ones may read as zeros.
    #[inline(always)]
    pub fn ahead(&self, index: usize) -> u64 {
        self.word(index / 8) >> (index % 8)
    }

    /// How far up from `index` the next one is. There must be one.
    #[inline(always)]
    pub fn zeros_ahead(&self, index: usize) -> usize {
        let mut skipped = 0;
        loop {
            match self.ahead(index + skipped) {
                0 => skipped += WINDOW,
                word => return skipped + word.trailing_zeros() as usize,
            }
        }
    }

    /// How many zeros lie just below `index`. There must be a one below them.
    pub fn zeros_behind(&self, index: usize) -> usize {
        let mut end = index;
        loop {
            let count = end.min(WINDOW);
            match self.ahead(end - count) << (64 - count) {
                0 => end -= count,
                word => return index - end + word.leading_zeros() as usize,
            }
        }
    }

    /// The stretches of zeros that start in `range`.
    pub fn gaps(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut at = range.start;
        std::iter::from_fn(move || {
            while at < range.end {
                let ones = (self.ahead(at).trailing_ones() as usize).min(WINDOW);
                at += ones;
                if ones < WINDOW && at < range.end {
                    let start = at;
                    at += self.zeros_ahead(at);
                    return Some(start..at);
                }
            }
            None
        })
    }

    #[inline(always)]
    fn word(&self, at: usize) -> u64 {
        let mut bytes = [0; 8];
        bytes.copy_from_slice(&self.0[at..at + 8]);
        u64::from_le_bytes(bytes)
    }
}
