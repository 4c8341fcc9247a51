//! Ticking every machine in the tree.

use std::rc::Rc;

use wits_core::brain::behavior::Hook;
use wits_core::brain::machine::Runner;

use super::runtime::Runtime;
use super::{StateMachine, key, lod, payload, task};
use crate::{engine, scene};

/// In a crowd, a tick mostly waits for memory. The processor loads this many machines together.
const BATCH: usize = 16;
/// A machine that rests reads about this much of its runtime.
const RESTING_BYTES: usize = 129;
/// One that only asks its conditions or calls a hook reads this much.
const HOT_BYTES: usize = 448;
/// And this much of a tree of tasks.
const HOT_TREE_BYTES: usize = 160;

pub fn physics_tick(delta: f64) {
    task::report_strays();
    lod::set_strides();
    let rest = |machine: &StateMachine| {
        if machine.base.is_running() {
            machine.with_runtime(|it| it.machine.rest(delta));
        }
    };
    for_each_root(Hook::PhysicsProcess, rest, |it| it.physics_tick(delta));
}

pub fn frame_tick(delta: f64) {
    for_each_root(Hook::Process, |_| {}, |runtime| runtime.frame_tick(delta));
    task::drop_orphans();
    payload::drop_spent();
}

/// A machine that enters the tree meanwhile waits for the next tick.
fn for_each_root(hook: Hook, rest: impl Fn(&StateMachine), tick: impl Fn(&Runtime)) {
    let machines = scene::nodes::<StateMachine>();
    let batch = |nth: usize| machines.chunks(BATCH).nth(nth).unwrap_or_default();
    let skips = |machine: &StateMachine| machine.with_runtime(|it| it.skips(hook));
    // Whether each of the next two batches has a machine with work.
    let mut is_busy = [true; 2];
    for nth in 0..machines.len().div_ceil(BATCH) {
        batch(nth + 4).iter().for_each(|machine| machine.prefetch());
        for machine in batch(nth + 3) {
            machine.with_runtime(|runtime| engine::prefetch_start(runtime, RESTING_BYTES));
        }
        is_busy = [is_busy[1], false];
        for machine in batch(nth + 2).iter().filter(|it| !skips(it)) {
            machine.with_runtime(|runtime| engine::prefetch_start(runtime, HOT_BYTES));
            is_busy[1] = true;
        }
        if is_busy[0] {
            prefetch_nodes(batch(nth + 1), hook);
        }
        for machine in batch(nth) {
            match machine.base.is_in_tree() && machine.is_root() {
                true if skips(machine) => rest(machine),
                true => tick(&machine.runtime()),
                false => {}
            }
        }
    }
}

/// Asks for these machines' trees, and the nodes that the scripts of their states will use.
fn prefetch_nodes(machines: &[Rc<StateMachine>], hook: Hook) {
    for machine in machines
        .iter()
        .filter(|it| !it.with_runtime(|it| it.skips(hook)))
    {
        if hook == Hook::PhysicsProcess {
            let prefetch = |tree: &dyn Runner<_>| engine::prefetch_start(tree, HOT_TREE_BYTES);
            machine.with_runtime(|it| it.machine.for_each_tree(prefetch));
        }
        if let Some(state) = machine.with_runtime(|it| it.machine.last_listener(hook)) {
            key::id(state).inspect(|&state| engine::prefetch_object(state));
            engine::prefetch_object(machine.base.id());
        }
    }
}
