//! Ties something to the state or the task whose script asked for it, until that exits.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use godot::prelude::*;
use wits_core::brain::chart::Key;

use super::runtime::Runtime;
use super::task::Task;
use super::{StateMachine, key};
use crate::scene;

/// One visit of a state, or one run of a task. Dropping it cancels its call.
pub struct Stay {
    runtime: Weak<Runtime>,
    state: Key,
    /// A gate asks before its task is entered, which then has the rest of this tick to follow.
    begun_at: u64,
    on_exit: Cell<Option<Box<dyn FnOnce()>>>,
    has_exited: Cell<bool>,
}

/// The stays in one nest of machines.
#[derive(Default)]
pub struct Stays {
    /// The state whose script is running.
    caller: Cell<Option<Key>>,
    open: RefCell<Vec<Weak<Stay>>>,
}

impl Stays {
    /// Has what the scripts ask for during `work` count as asked by `state`.
    #[inline]
    pub fn on_behalf_of<R>(&self, state: Option<Key>, work: impl FnOnce() -> R) -> R {
        let outer = self.caller.replace(state);
        let result = work();
        self.caller.set(outer);
        result
    }

    /// Runs scripts.
    #[inline]
    pub fn end(&self, state: Key) {
        if !self.open.borrow().is_empty() {
            self.end_open(state);
        }
    }

    #[cold]
    fn end_open(&self, state: Key) {
        let stays = Vec::from_iter(self.open.take().iter().filter_map(Weak::upgrade));
        let (ended, open): (Vec<_>, Vec<_>) = stays.into_iter().partition(|it| it.state == state);
        self.open.replace(open.iter().map(Rc::downgrade).collect());
        ended.iter().for_each(|it| it.has_exited.set(true));
        (ended.iter().filter_map(|it| it.on_exit.take())).for_each(|call| call());
    }
}

impl StateMachine {
    /// The state or the task of its nest whose script is running now.
    pub fn calling_state(&self) -> Option<InstanceId> {
        key::id(self.runtime().stays.caller.get()?)
    }

    /// `None` when `state` is no state of its nest.
    pub fn stay_in(&self, state: InstanceId, on_exit: impl FnOnce() + 'static) -> Option<Rc<Stay>> {
        let (runtime, state) = (self.runtime(), key::from_id(state));
        runtime.machine.running_chart().index_of(state)?;
        let stay = Rc::new(Stay {
            runtime: Rc::downgrade(&runtime),
            state,
            begun_at: scene::physics_ticks(),
            on_exit: Cell::new(Some(Box::new(on_exit))),
            has_exited: Cell::new(false),
        });
        let mut open = runtime.stays.open.borrow_mut();
        open.retain(|it| it.strong_count() > 0);
        open.push(Rc::downgrade(&stay));
        Some(stay)
    }
}

impl Stay {
    pub fn is_in(&self, state: InstanceId) -> bool {
        self.state == key::from_id(state)
    }

    pub fn lasts(&self) -> bool {
        let is_active = || {
            let task = key::id(self.state).and_then(scene::instance::<Task>);
            (self.runtime.upgrade()).is_some_and(|it| it.machine.is_active(self.state))
                && task.is_none_or(|it| it.is_running())
        };
        !self.has_exited.get() && (self.begun_at == scene::physics_ticks() || is_active())
    }
}
