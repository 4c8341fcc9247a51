//! Telling a state machine what a sensor found.

use std::cell::{Cell, RefCell};

use godot::prelude::*;

use crate::brain::StateMachine;
use crate::engine;
use crate::scene::{Class, Declaration, Link, rule};

/// A sensor's `state_machine`.
#[derive(Default)]
pub struct Wiring(pub Cell<Link<StateMachine>>);

/// The name of a value or an event. An empty one is left out.
pub type Name = RefCell<StringName>;

/// Starts the inspector's group for the names that follow.
pub fn declare<T: Class>(class: &mut Declaration<T>, field: fn(&T) -> &Cell<Link<StateMachine>>) {
    class.group("State Machine", "");
    class.help("A machine to keep informed, with no code.");
    class.setting("state_machine", field, rule::link());
}

impl Wiring {
    /// Runs scripts.
    pub fn set_value(&self, key: &Name, value: Variant) {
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
