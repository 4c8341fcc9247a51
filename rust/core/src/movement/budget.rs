//! Sharing a tick's path searches fairly among the movers of one world.

/// Movers that miss out keep their route, or wait for a tick.
pub const SEARCHES_PER_TICK: u32 = 32;

/// Routes that an edit has touched, but that can wait, are planned again only while more searches
/// than this are left. That spreads them over the ticks, and leaves most searches to new orders.
pub(super) const RESERVED_SEARCHES: u32 = SEARCHES_PER_TICK - 2;

#[derive(Default)]
pub struct SearchBudget {
    /// The mover that is first in line for a search.
    first: usize,
}

impl SearchBudget {
    /// Calls `step` once for each of `count` movers, with its index and the searches that are
    /// left. Those who missed out in the last tick come first.
    pub fn share(&mut self, count: usize, mut step: impl FnMut(usize, &mut u32)) {
        let (first, mut searches) = (self.first.min(count), SEARCHES_PER_TICK);
        for index in (first..count).chain(0..first) {
            if searches > 0 {
                self.first = index + 1;
            }
            step(index, &mut searches);
        }
        // Nobody is waiting, and an order left over from earlier would change a restarted scene.
        if searches > 0 {
            self.first = 0;
        }
    }
}
