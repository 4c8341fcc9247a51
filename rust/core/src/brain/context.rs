//! What all states and conditions of a machine share: the values, the clock, the agent and the waits.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use super::chart::Key;
use super::machine::Host;

/// Times this close count as equal, so that thirty sixtieths of a second make half a second.
pub(super) const ROUNDING: f64 = 1e-6;

/// The shared data of one machine. It can be used at any time, also in the middle of a change.
// The order is fixed so that the fields which every tick reads share cache lines.
#[repr(C)]
pub struct Context<H: Host> {
    clock: Cell<f64>,
    ticks: Cell<u32>,
    pub(super) rest: Cell<Rest>,
    values: RefCell<H::Values>,
    waits: RefCell<VecDeque<Wait<H::Payload>>>,
    agent: Cell<Option<Key>>,
    resets: Cell<Resets>,
}

/// What a machine may leave out of its ticks, until something happens to it.
#[derive(Clone, Copy, Default)]
pub(super) struct Rest {
    /// Nothing has happened since its last update began.
    pub is_calm: bool,
    /// Its conditions would give their last answers, and those fired nothing.
    pub skips_conditions: bool,
    pub skips_physics: bool,
    pub skips_frames: bool,
}

/// How often a machine was loaded or started by the game.
///
/// A sensor compares two of these to learn that the machine may have forgotten what it was told.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Resets {
    pub loads: u32,
    /// The automatic start is not counted.
    pub starts: u32,
}

struct Wait<P> {
    owner: Key,
    deadline: f64,
    payload: P,
}

impl<H: Host> Context<H> {
    pub(super) fn new(values: H::Values) -> Self {
        Self {
            clock: Cell::new(0.0),
            ticks: Cell::new(0),
            rest: Cell::default(),
            values: RefCell::new(values),
            waits: RefCell::default(),
            agent: Cell::new(None),
            resets: Cell::default(),
        }
    }

    /// Ends any rest. A host calls it when it changes a value.
    #[inline]
    pub fn wake(&self) {
        self.rest.take();
    }

    /// Returns a handle to change the values by, which may be held while a script runs.
    pub fn values(&self) -> H::Values {
        self.wake();
        self.values.borrow().clone()
    }

    /// Reads the values without the cost of a handle. `read` must not run a script, because the
    /// script could replace them.
    #[inline]
    pub fn read_values<T>(&self, read: impl FnOnce(&H::Values) -> T) -> T {
        read(&self.values.borrow())
    }

    /// Returns the old values, so that the caller decides when they are dropped.
    pub fn replace_values(&self, values: H::Values) -> H::Values {
        self.wake();
        self.values.replace(values)
    }

    /// Returns the seconds that the machine's ticks have added up to.
    #[inline]
    pub fn clock(&self) -> f64 {
        self.clock.get()
    }

    /// Returns whether the clock has reached `time`.
    #[inline]
    pub fn has_come(&self, time: f64) -> bool {
        self.clock() + ROUNDING >= time
    }

    /// Returns a number that changes with each tick in which the machine acts.
    #[inline]
    pub fn ticks(&self) -> u32 {
        self.ticks.get()
    }

    /// Returns the character that the machine decides for.
    pub fn agent(&self) -> Option<Key> {
        self.agent.get()
    }

    pub fn set_agent(&self, agent: Option<Key>) {
        self.agent.set(agent);
    }

    #[inline]
    pub fn resets(&self) -> Resets {
        self.resets.get()
    }

    /// Hands `payload` back to the host in the first tick that is at least `seconds` from now.
    ///
    /// The wait is cancelled when the state `owner` exits. The caller must know that it is active;
    /// [`Machine::wait`](super::machine::Machine::wait) checks that first.
    pub fn add_wait(&self, owner: Key, seconds: f64, payload: H::Payload) {
        self.wake();
        self.waits.borrow_mut().push_back(Wait {
            owner,
            deadline: self.clock() + seconds,
            payload,
        });
    }

    /// Drops the waits of `owner` without finishing them.
    pub fn cancel_waits(&self, owner: Key) {
        self.waits.borrow_mut().retain(|wait| wait.owner != owner);
    }

    pub(super) fn cancel_all_waits(&self) {
        self.waits.take();
    }

    #[inline]
    pub(super) fn has_waits(&self) -> bool {
        !self.waits.borrow().is_empty()
    }

    /// Calls `finish` for each wait that is due, oldest first. It may add and cancel waits.
    pub(super) fn finish_due_waits(&self, mut finish: impl FnMut(&H::Payload)) {
        let now = self.clock() + ROUNDING;
        let is_due = |wait: &Wait<_>| wait.deadline <= now;
        // Counting first keeps a loop around a wait of zero seconds to one turn in each tick.
        let due = self.waits.borrow().iter().filter(|w| is_due(w)).count();
        for _ in 0..due {
            let next = self.waits.borrow().iter().position(is_due);
            let Some(wait) = next.and_then(|at| self.waits.borrow_mut().remove(at)) else {
                return;
            };
            finish(&wait.payload);
        }
    }

    #[inline]
    pub(super) fn set_clock(&self, seconds: f64) {
        self.clock.set(seconds);
    }

    #[inline]
    pub(super) fn count_tick(&self) {
        self.ticks.update(|ticks| ticks.wrapping_add(1));
    }

    pub(super) fn count_load(&self) {
        self.resets.update(|old| Resets {
            loads: old.loads.wrapping_add(1),
            ..old
        });
    }

    pub(super) fn count_start(&self) {
        self.resets.update(|old| Resets {
            starts: old.starts.wrapping_add(1),
            ..old
        });
    }
}
