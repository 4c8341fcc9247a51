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
mod runtime;
mod save;
mod scan;
mod state;
mod transition;
mod wait;

use std::cell::RefCell;
use std::rc::Rc;

use wits_core::brain::chart::Hook;

pub use machine::register;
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
    for (at, runtime) in ticked.iter().enumerate() {
        if let Some(later) = ticked.get(at + 8) {
            fetch::lines(Rc::as_ptr(later).addr(), Runtime::HOT_LINES);
        }
        if let Some(soon) = ticked.get(at + 4) {
            soon.fetch_surroundings(hook);
        }
        tick(runtime);
        has_leavers |= runtime.place.get() == Place::OutsideTree;
    }
    if has_leavers {
        ticked.retain(|runtime| runtime.stays_listed());
    }
    TICKED.with_borrow_mut(|newcomers| {
        ticked.append(newcomers);
        *newcomers = ticked;
    });
}
