//! What the machines of one nest share: the running core, the values, and their place in the ticks.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use wits_core::brain::chart::{Chart, Hook, Key};
use wits_core::brain::machine::{Machine, Phase};

use super::guard::Guard;
use super::machine::CustomStateMachine;
use super::mute::Mutes;
use super::raw::{self, Names};
use super::resets::Resets;
use super::wait::Waits;
use super::{fetch, input, payload};
use crate::report;

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    OutsideTree,
    /// In the tree. Whether it may process is asked once, and again after each notice of a change.
    Unknown,
    Processing,
    Paused,
}

/// The fields that every tick reads come first, to share cache lines.
#[repr(C)]
pub struct Runtime {
    pub place: Cell<Place>,
    pub is_manual: Cell<bool>,
    /// Whether the next tick has more to do than to tick.
    pub has_chores: Cell<bool>,
    /// Whether the enemy is ready, and the machine only lacks states to start in.
    pub is_due: Cell<bool>,
    is_listed: Cell<bool>,
    is_ticking: Cell<bool>,
    interval: Cell<f64>,
    /// Where the root and the state that was called last are, or were. Only for [`fetch`].
    root_address: usize,
    last_called: Cell<usize>,
    /// The address of the machine that took the latest direct call, while it is known.
    pub last_receiver: Cell<usize>,
    pub names: Arc<Names>,
    pub db: RefCell<Variant>,
    pub waits: Waits,
    pub machine: Machine<Self>,
    pub root: Key,
    pub input_relay: Cell<Option<Key>>,
    pub mutes: Mutes,
    pub resets: Cell<Resets>,
    pub given_agent: Cell<Option<Key>>,
    /// The states' members that were reported as wrongly declared.
    misfits: RefCell<Vec<(Key, StringName)>>,
}

impl Runtime {
    /// `root` is a [`CustomStateMachine`], though perhaps one under construction.
    pub fn new(root: &Gd<Node>, db: Variant) -> Rc<Self> {
        Rc::new(Self {
            place: Cell::new(Place::OutsideTree),
            is_manual: Cell::new(false),
            has_chores: Cell::new(false),
            is_due: Cell::new(false),
            is_listed: Cell::new(false),
            is_ticking: Cell::new(false),
            interval: Cell::new(0.0),
            names: raw::names(),
            db: RefCell::new(db),
            waits: Waits::default(),
            machine: Machine::default(),
            root: raw::key_of(root),
            root_address: root.obj_sys().addr(),
            last_called: Cell::new(0),
            last_receiver: Cell::new(0),
            input_relay: Cell::new(None),
            mutes: Mutes::default(),
            resets: Cell::default(),
            given_agent: Cell::new(None),
            misfits: RefCell::default(),
        })
    }

    pub fn root(&self) -> Option<Gd<CustomStateMachine>> {
        // SAFETY: `new` took the key from a machine.
        unsafe { raw::node_as(self.root) }
    }

    pub fn chart(&self) -> Rc<Chart<Arc<Guard>>> {
        self.machine.chart(self)
    }

    pub fn values(&self) -> Variant {
        self.db.borrow().clone()
    }

    pub fn enter_tree(self: &Rc<Self>) {
        self.place.set(Place::Unknown);
        self.has_chores.set(true);
        // A node that is renamed outside the tree sends no signal.
        self.machine.mark_stale();
        if !self.is_listed.replace(true) {
            super::enlist(self.clone());
        }
    }

    pub fn stays_listed(&self) -> bool {
        self.is_listed.set(self.place.get() != Place::OutsideTree);
        self.is_listed.get()
    }

    /// For when the root is freed, or becomes part of another machine.
    pub fn release(&self) {
        self.place.set(Place::OutsideTree);
        self.machine.release();
        self.mutes.unmute_all();
        self.waits.cancel(|_| true);
        payload::Payload::new(self.db.take());
    }

    pub fn set_interval(&self, seconds: f64) {
        thread_local!(static TURN: Cell<f64> = const { Cell::new(0.0) });
        if self.interval.replace(seconds) != seconds {
            // Steps of the golden ratio spread any number of machines evenly.
            TURN.set((TURN.get() + 0.618_033_988_749_895).fract());
            self.machine.stagger(TURN.get() * seconds);
        }
    }

    /// Starts by itself, if it should.
    pub fn wake_up(&self) {
        self.is_due.set(false);
        if self.machine.phase() == Phase::Waiting {
            match self.root().is_some_and(|root| root.bind().autostart) {
                true => self.machine.start(self),
                false => self.machine.hold(self),
            }
        }
    }

    #[inline]
    pub fn may_process(&self) -> bool {
        if self.place.get() == Place::Unknown {
            let may = self.root().is_some_and(|root| root.can_process());
            self.place.set(if may {
                Place::Processing
            } else {
                Place::Paused
            });
        }
        self.place.get() == Place::Processing
    }

    /// Asks for the fields that every tick reads, and the reference count before them.
    #[inline]
    pub fn fetch(self: &Rc<Self>) {
        fetch::lines(Rc::as_ptr(self).addr() - 16, 6);
    }

    /// Asks for the values, if a tick with `hook` may read them. Call it last.
    #[inline]
    pub fn fetch_values(&self, hook: Hook) {
        if self.machine.tick_addresses(hook) != (None, None) {
            fetch::entries(&self.db.borrow());
        }
    }

    /// Asks for what a tick with `hook` will reach from here.
    #[inline]
    pub fn fetch_surroundings(&self, hook: Hook) {
        let (listeners, conditions) = self.machine.tick_addresses(hook);
        if let Some(listeners) = listeners {
            fetch::lines(listeners, 1);
            fetch::object(self.last_called.get());
            fetch::object(self.root_address);
        }
        if let Some(conditions) = conditions {
            fetch::lines(conditions, 1);
        }
        if listeners.or(conditions).is_some() {
            fetch::dictionary(&self.db.borrow());
        }
    }

    #[inline]
    pub fn physics_tick(&self, delta: f64) {
        if self.is_automatic() {
            let interval = self.interval.get();
            self.step(delta, interval, interval > 0.0, || self.may_process());
        }
    }

    #[inline]
    pub fn frame_tick(&self, delta: f64) {
        if self.is_automatic() && self.interval.get() == 0.0 {
            self.is_ticking.set(true);
            self.update(Hook::Process, delta, || self.may_process());
            self.is_ticking.set(false);
        }
    }

    pub fn manual_tick(&self, delta: f64) {
        if self.is_ticking.get() || self.machine.is_busy() {
            self.error("tick() was called from its own state or signal. Call it from outside.");
        } else if self.machine.phase() == Phase::Waiting {
            self.error("tick() came before its start. Add it to the tree, or call start().");
        } else {
            self.step(delta, 0.0, true, || true);
        }
    }

    /// Calls a state's hook, if the state lives and has it.
    #[inline]
    pub fn call(&self, state: Key, hook: &StringName, argument: Option<&Variant>) {
        if !raw::call(state, hook, argument, &self.last_called) {
            self.report_misfit(state, hook);
        }
    }

    pub fn error(&self, message: impl Display) {
        if let Some(root) = self.root() {
            report::error(&root, message);
        }
    }

    pub fn warning(&self, message: impl Display) {
        if let Some(root) = self.root() {
            report::warning(&root, message);
        }
    }

    #[inline]
    fn is_automatic(&self) -> bool {
        if self.has_chores.get() && self.place.get() != Place::OutsideTree {
            self.wake_up();
            self.machine.settle(self);
            self.has_chores.set(false);
            input::attach(self);
        }
        if self.is_manual.get() {
            self.machine.settle(self);
        }
        !self.is_manual.get() && self.may_process()
    }

    #[inline]
    fn step(&self, delta: f64, interval: f64, with_process: bool, goes_on: impl Fn() -> bool) {
        self.is_ticking.set(true);
        if let Some(elapsed) = self.machine.advance(self, delta, interval) {
            self.waits.finish_due(self);
            self.update(Hook::PhysicsProcess, elapsed, &goes_on);
            if with_process {
                self.update(Hook::Process, elapsed, &goes_on);
            }
        }
        self.is_ticking.set(false);
    }

    #[inline]
    fn update(&self, hook: Hook, delta: f64, goes_on: impl Fn() -> bool) {
        self.machine.for_listeners(self, hook, |state| {
            let goes_on = goes_on();
            if goes_on {
                let name = &self.names.hooks[hook as usize];
                self.call(state, name, Some(&delta.to_variant()));
            }
            goes_on
        });
    }

    #[cold]
    fn report_misfit(&self, state: Key, hook: &StringName) {
        let parameter = match &*hook.to_string() {
            "process" | "physics_process" => "delta: float",
            "input" | "unhandled_input" => "event: InputEvent",
            _ => "",
        };
        let mend = format!("Declare it as func {hook}({parameter}).");
        self.report_once(
            state,
            hook,
            format!("{hook} has the wrong parameters. {mend}"),
        );
    }

    /// Reports a mistake in how `state` declares `member`.
    pub fn report_once(&self, state: Key, member: &StringName, message: impl Display) {
        let misfit = (state, member.clone());
        if self.misfits.borrow().contains(&misfit) {
            return;
        }
        self.misfits.borrow_mut().push(misfit);
        if let Some(state) = raw::node(state) {
            report::error(&state, message);
        }
    }
}
