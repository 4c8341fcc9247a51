//! How much a planner or a query may search in one tick. A unit is about a tenth of a microsecond.

use std::cell::Cell;

use wits_core::base::Waits;

use crate::{engine, scene};

const FOR_ONE: usize = 20_000;
const FOR_ALL: usize = 100_000;
/// What each planner gets once the crowd has spent its share, so that none starves.
const LEAST: usize = 200;
/// No further query begins or goes on in a tick that has spent this much.
const FOR_QUERIES: usize = 6_000;
/// Laying out a query's candidates, which its search does not count.
const QUERY_SETUP: usize = 400;

/// The physics tick, and what all planners have spent in it.
#[derive(Default)]
struct Spent(Cell<(u64, usize)>);

/// The same for the queries alone, which take turns.
#[derive(Default)]
struct Queries(Cell<(u64, usize, Waits)>);

#[derive(Default)]
pub struct Budget {
    /// The physics tick and the machine's clock at the task's last turn.
    last: Cell<(u64, f64)>,
    refusals: Cell<u32>,
}

impl Budget {
    /// `work` counts down the units that it is given.
    pub fn spend<R>(&self, clock: f64, work: impl FnOnce(&mut usize) -> R) -> R {
        let (shared, tick) = (engine::global::<Spent>(), scene::physics_ticks());
        let is_new_tick = self.has_own_tick(clock) || shared.0.get().0 != tick;
        let spent = if is_new_tick { 0 } else { shared.0.get().1 };
        let given = FOR_ALL.saturating_sub(spent).clamp(LEAST, FOR_ONE);
        let mut left = given;
        let result = work(&mut left);
        shared.0.set((tick, spent + given - left));
        result
    }

    /// Whether a query may search in this tick. Those who have waited longest go first.
    pub fn has_turn(&self, clock: f64) -> bool {
        let (shared, tick) = (engine::global::<Queries>(), scene::physics_ticks());
        let (last_tick, mut spent, mut waits) = shared.0.get();
        if self.has_own_tick(clock) || last_tick != tick {
            spent = 0;
            waits = if last_tick + 1 < tick {
                Waits::default()
            } else {
                waits
            };
            waits.begin_tick();
        }
        let mut refusals = self.refusals.get();
        let has_turn = waits.admits(spent < FOR_QUERIES, &mut refusals);
        self.refusals.set(refusals);
        shared.0.set((tick, spent, waits));
        has_turn
    }

    /// Like [`Self::spend`], for a query that has its turn.
    pub fn spend_turn<R>(&self, work: impl FnOnce(&mut usize) -> R) -> R {
        let mut left = FOR_ONE;
        let result = work(&mut left);
        let cost = QUERY_SETUP + FOR_ONE - left;
        (engine::global::<Queries>().0).update(|(tick, spent, waits)| (tick, spent + cost, waits));
        result
    }

    /// A machine that is ticked by hand may have many ticks within one of the engine's.
    fn has_own_tick(&self, clock: f64) -> bool {
        let tick = scene::physics_ticks();
        let (last_tick, last_clock) = self.last.replace((tick, clock));
        last_tick == tick && last_clock != clock
    }
}
