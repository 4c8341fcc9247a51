//! How much a planner or a query may search in one tick. A unit is about a tenth of a microsecond.

use std::cell::Cell;

use crate::{engine, scene};

const FOR_ONE: usize = 20_000;
const FOR_ALL: usize = 100_000;
/// What each search gets once the crowd has spent its share, so that none starves.
const LEAST: usize = 200;

/// The physics tick, and what all searches have spent in it.
#[derive(Default)]
struct Spent(Cell<(u64, usize)>);

/// The physics tick and the machine's clock at a task's last turn.
#[derive(Default)]
pub struct Budget(Cell<(u64, f64)>);

impl Budget {
    /// `work` counts down the units that it is given.
    pub fn spend<R>(&self, clock: f64, work: impl FnOnce(&mut usize) -> R) -> R {
        let (shared, tick) = (engine::global::<Spent>(), scene::physics_ticks());
        let (last_tick, last_clock) = self.0.replace((tick, clock));
        // A machine that is ticked by hand may have many ticks within one of the engine's.
        let is_new_tick = shared.0.get().0 != tick || (last_tick == tick && last_clock != clock);
        let spent = if is_new_tick { 0 } else { shared.0.get().1 };
        let given = FOR_ALL.saturating_sub(spent).clamp(LEAST, FOR_ONE);
        let mut left = given;
        let result = work(&mut left);
        shared.0.set((tick, spent + given - left));
        result
    }
}
