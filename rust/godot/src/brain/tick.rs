//! Ticking every machine in the tree.

use std::rc::Rc;

use wits_core::brain::behavior::Hook;
use wits_core::brain::machine::Runner;

use super::runtime::Runtime;
use super::{StateMachine, key, payload, task};
use crate::{engine, scene};

/// In a crowd, a tick mostly waits for memory. The processor loads this many machines together.
const BATCH: usize = 16;
/// An idle tick reads about this much of a runtime.
const HOT_BYTES: usize = 448;
/// And this much of a tree of tasks.
const HOT_TREE_BYTES: usize = 160;

pub fn physics_tick(delta: f64) {
    task::report_strays();
    for_each_root(Hook::PhysicsProcess, |runtime| runtime.physics_tick(delta));
}

pub fn frame_tick(delta: f64) {
    for_each_root(Hook::Process, |runtime| runtime.frame_tick(delta));
    task::drop_orphans();
    payload::drop_spent();
}

/// A machine that enters the tree meanwhile waits for the next tick.
fn for_each_root(hook: Hook, tick: impl Fn(&Runtime)) {
    let machines = scene::nodes::<StateMachine>();
    let batch = |nth: usize| machines.chunks(BATCH).nth(nth).unwrap_or_default();
    for nth in 0..machines.len().div_ceil(BATCH) {
        prefetch_nodes(batch(nth + 1), hook);
        batch(nth + 3).iter().for_each(|machine| machine.prefetch());
        let mut later = batch(nth + 2).iter();
        for machine in batch(nth) {
            if let Some(later) = later.next() {
                later.with_runtime(|runtime| engine::prefetch_start(runtime, HOT_BYTES));
            }
            if machine.base.is_in_tree() && machine.is_root() {
                tick(&machine.runtime());
            }
        }
    }
}

/// Asks for these machines' trees, and the nodes that the scripts of their states will use.
fn prefetch_nodes(machines: &[Rc<StateMachine>], hook: Hook) {
    for machine in machines {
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
