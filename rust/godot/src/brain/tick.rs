//! Ticking every machine in the tree.

use super::runtime::Runtime;
use super::{StateMachine, payload};
use crate::{engine, scene};

/// In a crowd, a tick mostly waits for memory. The processor loads this many machines together.
const BATCH: usize = 16;
/// An idle tick reads about this much of a runtime.
const HOT_BYTES: usize = 400;

pub fn physics_tick(delta: f64) {
    for_each_root(|runtime| runtime.physics_tick(delta));
}

pub fn frame_tick(delta: f64) {
    for_each_root(|runtime| runtime.frame_tick(delta));
    payload::drop_spent();
}

/// A machine that enters the tree meanwhile waits for the next tick.
fn for_each_root(tick: impl Fn(&Runtime)) {
    let machines = scene::nodes::<StateMachine>();
    let batch = |nth: usize| machines.chunks(BATCH).nth(nth).unwrap_or_default();
    for nth in 0..machines.len().div_ceil(BATCH) {
        batch(nth + 2).iter().for_each(|machine| machine.prefetch());
        for machine in batch(nth + 1) {
            machine.with_runtime(|runtime| engine::prefetch_start(runtime, HOT_BYTES));
        }
        for machine in batch(nth) {
            if machine.base.is_in_tree() && machine.is_root() {
                tick(&machine.runtime());
            }
        }
    }
}
