//! What the machines of one nest share: the running core and its values.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::rc::{Rc, Weak};

use godot::prelude::*;
use wits_core::brain::behavior::Hook;
use wits_core::brain::chart::{Chart, Key};
use wits_core::brain::machine::{Machine, Phase};

use super::expression::AgentReads;
use super::mute::Mutes;
use super::stay::Stays;
use super::{StateMachine, input, key, payload};
use crate::engine;
use crate::scene::{self, report};

/// Steps of this size around a circle spread any number of machines evenly.
const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;

// The order is fixed so that the fields which every tick reads share cache lines.
#[repr(C)]
pub struct Runtime {
    pub is_manual: Cell<bool>,
    /// Whether the next tick has more to do than to tick.
    pub has_chores: Cell<bool>,
    /// Whether the agent is ready, and the machine only lacks states to start in.
    pub is_due: Cell<bool>,
    /// Whether the interval has yet to get its place among those of the crowd.
    pub needs_stagger: Cell<bool>,
    /// A script has had the dictionary, and so may change a value at any time.
    pub is_db_shared: Cell<bool>,
    /// A condition has read something that can change without notice.
    pub has_read_fickle: Cell<bool>,
    /// It acts once in this many ticks.
    stride: Cell<u8>,
    pub root_id: InstanceId,
    root: Weak<StateMachine>,
    pub stays: Stays,
    pub machine: Machine<Self>,
    /// Whether the nodes are being read just before they enter the tree.
    pub is_entering: Cell<bool>,
    pub input_relay: Cell<Option<InstanceId>>,
    pub mutes: Mutes,
    /// What the latest chart reads from the agent, until the machine runs on that chart.
    pub agent_reads: Cell<AgentReads>,
    /// The states' members that were reported as wrongly declared.
    reported: RefCell<Vec<(Key, StringName)>>,
}

impl Runtime {
    pub fn new(root_id: InstanceId, db: &VarDictionary) -> Rc<Self> {
        let root = scene::instance(root_id);
        Rc::new(Self {
            is_manual: Cell::new(false),
            has_chores: Cell::new(false),
            is_due: Cell::new(false),
            needs_stagger: Cell::new(false),
            is_db_shared: Cell::new(false),
            has_read_fickle: Cell::new(false),
            stride: Cell::new(1),
            root_id,
            root: root.as_ref().map(Rc::downgrade).unwrap_or_default(),
            machine: Machine::new(db.to_variant()),
            is_entering: Cell::new(false),
            input_relay: Cell::new(None),
            mutes: Mutes::default(),
            stays: Stays::default(),
            agent_reads: Cell::default(),
            reported: RefCell::default(),
        })
    }

    /// The outermost machine. Its node may have been freed.
    #[inline]
    pub fn root(&self) -> Option<Rc<StateMachine>> {
        self.root.upgrade()
    }

    pub fn root_node(&self) -> Option<Gd<Node>> {
        engine::node(self.root_id)
    }

    pub fn agent(&self) -> Option<Gd<Node>> {
        let (root, node) = self.root().zip(self.root_node())?;
        let path = root.agent_path.borrow();
        if path.is_empty() {
            return node.get_parent();
        }
        let is_readable = !path.is_absolute() || node.is_inside_tree();
        is_readable.then(|| node.get_node_or_null(&*path))?
    }

    pub fn chart(&self) -> Rc<Chart<Self>> {
        self.machine.chart(self)
    }

    /// The values, to read or change now. See [`Self::share_db`].
    pub fn db(&self) -> VarDictionary {
        self.machine.context().values().to()
    }

    /// The values, for a script to keep.
    pub fn share_db(&self) -> VarDictionary {
        self.is_db_shared.set(true);
        self.db()
    }

    pub fn replace_db(&self, db: &VarDictionary) {
        payload::drop_later(self.machine.context().replace_values(db.to_variant()));
    }

    #[inline]
    pub fn value(&self, key: &Variant) -> Option<Variant> {
        (self.machine.context()).read_values(|db| engine::find_keyed(db, key))
    }

    /// Runs a script, if the old value was the last reference to an object.
    pub fn assign(&self, key: &Variant, value: &Variant) {
        let old = self.value(key);
        if !engine::set_keyed(&mut self.machine.context().values(), key, value) {
            self.error("its db is read-only, so no value can be set. Assign a copy to db.");
        }
        payload::drop_now(old);
    }

    pub fn erase(&self, key: &Variant) {
        let mut db = self.db();
        if !db.is_read_only() {
            payload::drop_now(db.remove(key));
        }
    }

    /// For when the root is freed, or becomes part of another machine.
    pub fn release(&self) {
        self.machine.release();
        self.mutes.unmute_all();
    }

    /// Has it act once in `ticks`, or by its own interval if that is longer.
    pub fn set_stride(&self, ticks: u32) {
        if u32::from(self.stride.replace(ticks as u8)) != ticks {
            self.root().inspect(|root| root.share_pace());
        }
    }

    pub fn set_interval(&self, mut seconds: f64) {
        if self.stride.get() > 1 {
            let rate = godot::classes::Engine::singleton().get_physics_ticks_per_second();
            seconds = seconds.max(f64::from(self.stride.get()) / f64::from(rate));
        }
        if self.machine.interval() != seconds {
            self.machine.set_interval(seconds, 0.0);
            self.needs_stagger.set(seconds > 0.0);
        }
    }

    /// Starts by itself, if it should.
    pub fn wake_up(&self) {
        self.is_due.set(false);
        if self.machine.phase() == Phase::Waiting {
            match self.root().is_some_and(|root| root.autostart.get()) {
                true => self.machine.autostart(self),
                false => self.machine.skip_autostart(self),
            }
        }
    }

    /// Whether the tick for `hook` has nothing to do but [`Machine::rest`].
    #[inline]
    pub fn skips(&self, hook: Hook) -> bool {
        self.machine.skips(hook) && !self.has_chores.get() && !self.is_manual.get()
    }

    #[inline]
    pub fn physics_tick(&self, delta: f64) {
        if self.needs_stagger.take() {
            self.stagger();
        }
        if self.prepare_tick() {
            self.machine.physics_tick(self, delta);
        }
    }

    #[inline]
    pub fn frame_tick(&self, delta: f64) {
        if self.prepare_tick() {
            self.machine.frame_tick(self, delta);
        }
    }

    pub fn error(&self, message: impl Display) {
        report::error(self.root_id, message);
    }

    pub fn warning(&self, message: impl Display) {
        report::warning(self.root_id, message);
    }

    /// Reports a mistake in how `state` declares `member`.
    pub fn report_once(&self, state: Key, member: &StringName, message: impl Display) {
        if self.is_first_report(state, member) {
            report_on(state, message);
        }
    }

    pub fn is_first_report(&self, state: Key, member: &StringName) -> bool {
        let (mistake, mut reported) = ((state, member.clone()), self.reported.borrow_mut());
        let is_first = !reported.contains(&mistake);
        reported.extend(is_first.then_some(mistake));
        is_first
    }

    /// Returns whether the machine ticks with the game.
    #[inline]
    fn prepare_tick(&self) -> bool {
        if self.has_chores.get() {
            self.do_chores();
        }
        if self.is_manual.get() {
            self.machine.settle(self);
        }
        !self.is_manual.get()
    }

    #[cold]
    fn do_chores(&self) {
        self.wake_up();
        self.machine.settle(self);
        self.has_chores.set(false);
        input::attach(self);
    }

    #[cold]
    fn stagger(&self) {
        let number = self.root().map_or(0, |root| scene::number_of(&*root));
        let share = ((f64::from(number) + 1.0) * GOLDEN_RATIO).fract();
        let seconds = self.machine.interval();
        self.machine.set_interval(seconds, share * seconds);
    }
}

/// Prints an error about a state or a transition, unless it was freed.
pub fn report_on(key: Key, message: impl Display) {
    if let Some(node) = key::node(key) {
        report::error(node.instance_id(), message);
    }
}
