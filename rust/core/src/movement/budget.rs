//! Sharing a tick's path searches fairly among the movers of one world.
//!
//! They are counted by their size, in small searches. One that does not fit into the tick goes to a
//! worker. Its size alone tells on which tick it ends, so every run is the same.

use crate::base::Waits;

/// Movers that miss out keep their route, or wait for a tick.
pub const SEARCHES_PER_TICK: u32 = 32;
/// Larger searches leave this many, so that a short order does not wait behind them.
const KEPT_FOR_SMALL_SEARCHES: u32 = 8;
/// A small search looks at this many cells.
const CELLS_IN_A_SEARCH: u32 = 500;
/// About a third of a tick of work, so that a slower worker still keeps ahead at 60 ticks a second.
const WORKERS_SEARCHES_PER_TICK: u32 = 160;
/// The worker is given no more than this, so that a route is not stale when it comes.
const LONGEST_BACKLOG: u32 = 2 * WORKERS_SEARCHES_PER_TICK;

/// Routes that an edit has touched, but that can wait, are planned again only while more searches
/// than this are left. That spreads them over the ticks, and leaves most searches to new orders.
const RESERVED_SEARCHES: u32 = SEARCHES_PER_TICK - 2;

/// What the movers of one world may still search in this tick.
#[derive(Default)]
pub struct Searches {
    pub left: u32,
    /// What the worker counts as having yet to do.
    backlog: u32,
    waits: Waits,
}

impl Searches {
    pub fn new(left: u32) -> Self {
        Self {
            left,
            ..Self::default()
        }
    }

    /// The size of a search that looks at this many cells.
    pub fn size_of(cells: u32) -> u32 {
        (cells / CELLS_IN_A_SEARCH).max(1)
    }

    pub fn spend(&mut self, size: u32) {
        self.left = self.left.saturating_sub(size);
    }

    /// Whether a search of this size may be made in the tick.
    pub(super) fn has_room_for(&self, size: u32) -> bool {
        self.left
            >= if size > 1 {
                size + KEPT_FOR_SMALL_SEARCHES
            } else {
                1
            }
    }

    pub(super) fn has_spare(&self) -> bool {
        self.left > RESERVED_SEARCHES && self.backlog == 0
    }

    /// Books a search with the worker, if it has room, and returns the ticks until that ends.
    pub(super) fn book(&mut self, size: u32, refusals: &mut u32) -> Option<u32> {
        self.waits
            .admits(self.backlog < LONGEST_BACKLOG, refusals)
            .then(|| {
                self.add_backlog(size);
                // The worker starts in the middle of this tick, and may have another job to end.
                1 + self.backlog.div_ceil(WORKERS_SEARCHES_PER_TICK)
            })
    }

    pub(super) fn add_backlog(&mut self, size: u32) {
        self.backlog += size;
    }
}

#[derive(Default)]
pub struct SearchBudget {
    /// The mover that is first in line for a search.
    first: usize,
    searches: Searches,
}

impl SearchBudget {
    /// Calls `step` once for each of `count` movers, with its index and the searches that are
    /// left. Those who missed out in the last tick come first.
    pub fn share(&mut self, count: usize, mut step: impl FnMut(usize, &mut Searches)) {
        let (first, searches) = (self.first.min(count), &mut self.searches);
        searches.left = SEARCHES_PER_TICK;
        searches.backlog = searches.backlog.saturating_sub(WORKERS_SEARCHES_PER_TICK);
        searches.waits.begin_tick();
        for index in (first..count).chain(0..first) {
            if searches.left > 0 {
                self.first = index + 1;
            }
            step(index, searches);
        }
        // Nobody is waiting, and an order left over from earlier would change a restarted scene.
        if searches.left > 0 {
            self.first = 0;
        }
    }
}
