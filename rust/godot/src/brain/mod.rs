//! State machines.
//!
//! The nodes hold settings only. All the machines of one nest share a [`Runtime`], which outlives
//! them, so a state may free any of them in the middle of a call.

mod fetch;
mod guard;
mod host;
mod input;
mod machine;
mod mute;
mod payload;
mod raw;
mod resets;
mod runtime;
mod save;
mod scan;
mod state;
mod transition;
mod unset;
mod wait;

use std::cell::RefCell;
use std::rc::Rc;

use wits_core::brain::chart::Hook;

pub use machine::{CustomStateMachine, register};
pub use resets::Resets;
use runtime::{Place, Runtime};

thread_local! {
    /// In the order in which they entered the tree.
    static TICKED: RefCell<Vec<Rc<Runtime>>> = const { RefCell::new(Vec::new()) };
}

pub fn frame_tick(delta: f64) {
    for_each(Hook::Process, |runtime| runtime.frame_tick(delta));
    payload::drop_spent();
}

pub fn physics_tick(delta: f64) {
    for_each(Hook::PhysicsProcess, |runtime| runtime.physics_tick(delta));
}

pub fn shut_down() {
    drop(TICKED.take());
    machine::shut_down();
    payload::drop_spent();
    guard::shut_down();
    raw::shut_down();
}

fn enlist(runtime: Rc<Runtime>) {
    TICKED.with_borrow_mut(|ticked| ticked.push(runtime));
    crate::driver::wake();
}

/// A machine that enters the tree meanwhile waits for the next round.
fn for_each(hook: Hook, tick: impl Fn(&Runtime)) {
    let mut ticked = TICKED.take();
    let mut has_leavers = false;
    // Hints that are given together are served together.
    const BATCH: usize = 8;
    let batch = |nth: usize| ticked.chunks(BATCH).nth(nth).unwrap_or_default();
    let is_in_tree = |runtime: &&Rc<Runtime>| runtime.place.get() != Place::OutsideTree;
    for nth in 0..ticked.len().div_ceil(BATCH) {
        batch(nth + 2).iter().for_each(Runtime::fetch);
        for runtime in batch(nth + 1).iter().filter(is_in_tree) {
            runtime.fetch_surroundings(hook);
        }
        for runtime in batch(nth).iter().filter(is_in_tree) {
            runtime.fetch_values(hook);
        }
        for runtime in batch(nth) {
            if is_in_tree(&runtime) {
                machine::expect_calls(Some(runtime.clone()));
                tick(runtime);
            }
            has_leavers |= !is_in_tree(&runtime);
        }
    }
    machine::expect_calls(None);
    if has_leavers {
        ticked.retain(|runtime| runtime.stays_listed());
    }
    TICKED.with_borrow_mut(|newcomers| {
        ticked.append(newcomers);
        *newcomers = ticked;
    });
}
