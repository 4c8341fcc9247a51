//! Ticking every machine in the tree.

use super::runtime::Runtime;
use super::{StateMachine, payload};
use crate::{engine, scene};

/// How many machines ahead the processor is asked to load.
const LOOK_AHEAD: usize = 4;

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
    for (nth, machine) in machines.iter().enumerate() {
        // In a crowd, a tick mostly waits for memory.
        if let Some(later) = machines.get(nth + 2 * LOOK_AHEAD) {
            later.prefetch();
        }
        if let Some(soon) = machines.get(nth + LOOK_AHEAD) {
            soon.with_runtime(engine::prefetch);
        }
        if machine.base.is_in_tree() && machine.is_root() {
            tick(&machine.runtime());
        }
    }
}
