//! Telling a state machine what a sensor or a mover has found.

use std::cell::{Cell, RefCell};

use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::StateMachine;
pub use super::payload::Payload;
use crate::engine;
use crate::scene::{Class, Declaration, Link, rule};

/// A sensor's or a mover's `state_machine`.
#[derive(Default)]
pub struct Wiring(pub Cell<Link<StateMachine>>);

/// The name of a value or an event. An empty one is left out.
pub type Name = RefCell<StringName>;

/// The values that a squad tells each member's machine.
pub const SQUAD_KEYS: [&str; 3] = ["leader", "role", "order"];

/// Machines, each with a key of its own.
pub type Written = FxHashSet<(InstanceId, StringName)>;

#[derive(Default)]
struct Log(RefCell<Option<Written>>);

/// The values that were set through a wiring since the last call, if that was to `go_on` noting
/// them. A squad learns from it that a member now sees for itself what it had only been told.
pub fn take_written(go_on: bool) -> Written {
    let next = go_on.then(Written::default);
    engine::global::<Log>().0.replace(next).unwrap_or_default()
}

/// Starts the inspector's group for the names that follow.
pub fn declare<T: Class>(class: &mut Declaration<T>, field: fn(&T) -> &Cell<Link<StateMachine>>) {
    class.group("State Machine", "");
    class.help("A machine to keep informed, with no code.");
    class.setting("state_machine", field, rule::link());
}

impl Wiring {
    /// Runs scripts.
    pub fn set_value(&self, key: &Name, value: Variant) {
        let log = engine::global::<Log>();
        if let (Some(written), Some(machine)) = (&mut *log.0.borrow_mut(), self.0.get().id()) {
            written.insert((machine, key.borrow().clone()));
        }
        self.call("set_value", key, value);
    }

    /// Runs scripts.
    pub fn send_event(&self, event: &Name, payload: Variant) {
        self.call("send_event", event, payload);
    }

    pub fn warning(&self, events: &[&Name]) -> Option<String> {
        let has_event = events.iter().any(|event| !event.borrow().is_empty());
        let warning = "An event is named, but State Machine is empty. Assign the machine.";
        (has_event && self.0.get().get().is_none()).then(|| warning.into())
    }

    /// It goes through the engine, since a script on the machine may have replaced the method.
    fn call(&self, method: &str, name: &Name, value: Variant) {
        let name = name.borrow().clone();
        if let Some(machine) = self.0.get().id().filter(|_| !name.is_empty()) {
            engine::call(machine, method, &[name.to_variant(), value]);
        }
    }
}
