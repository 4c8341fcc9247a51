//! State machines.
//!
//! The nodes hold settings only. All the machines of one nest share a [`Runtime`], which outlives
//! them, so a state may free any of them in the middle of a call.

mod guard;
mod host;
mod input;
mod machine;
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

use runtime::Runtime;

thread_local! {
    /// In the order in which they entered the tree.
    static TICKED: RefCell<Vec<Rc<Runtime>>> = const { RefCell::new(Vec::new()) };
}

pub fn frame_tick(delta: f64) {
    for_each(|runtime| runtime.frame_tick(delta));
    payload::drop_spent();
}

pub fn physics_tick(delta: f64) {
    for_each(|runtime| runtime.physics_tick(delta));
}

pub fn shut_down() {
    drop(TICKED.take());
    payload::drop_spent();
    guard::shut_down();
    raw::shut_down();
}

fn enlist(runtime: Rc<Runtime>) {
    TICKED.with_borrow_mut(|ticked| ticked.push(runtime));
    crate::driver::wake();
}

/// A machine that enters the tree meanwhile waits for the next round.
fn for_each(tick: impl Fn(&Runtime)) {
    let mut ticked = TICKED.take();
    ticked.retain(|runtime| {
        tick(runtime);
        runtime.stays_listed()
    });
    TICKED.with_borrow_mut(|newcomers| {
        ticked.append(newcomers);
        *newcomers = ticked;
    });
}
