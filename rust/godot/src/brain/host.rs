//! Turns what the core machine does into signals, and gives the states their `fsm` and `agent`.

use std::rc::Rc;

use godot::prelude::*;
use wits_core::brain::chart::{Chart, Key};
use wits_core::brain::context::Context;
use wits_core::brain::machine::{Host, Notice};
use wits_core::brain::save::Value;

use super::expression::{self, Expression};
use super::payload::Payload;
use super::runtime::{Runtime, report_on};
use super::wait::Wait;
use super::{input, key, machine, save, scan};
use crate::engine;

impl Host for Runtime {
    type Guard = Rc<Expression>;
    type Payload = Payload;
    /// A dictionary, in the form in which the engine looks up keys.
    type Values = Variant;
    type Input = Variant;

    fn is_given(payload: &Payload) -> bool {
        payload.is_given()
    }

    fn text_in(payload: &Payload) -> Option<String> {
        machine::text_of(&payload.value())
    }

    fn scan(&self) -> Chart<Self> {
        scan::chart(self)
    }

    #[inline]
    fn holds(&self, guard: &Rc<Expression>, _: &Context<Self>) -> bool {
        expression::holds(self, guard)
    }

    #[inline]
    fn may_process(&self) -> bool {
        self.root().is_some_and(|root| root.base.is_running())
    }

    fn seed(&self) -> u64 {
        match self.root().map_or(0, |root| root.random_seed.get()) {
            0 => godot::global::randi().cast_unsigned(),
            seed => seed.cast_unsigned(),
        }
    }

    fn revive(&self, payload: &Value) -> Payload {
        Payload::new(save::revive(self, payload))
    }

    fn notify(&self, notice: Notice<Self>) {
        match notice {
            Notice::Entering(chart, state) => self.mutes.unmute(chart.key_of(state)),
            Notice::Entered(chart, state) => announce(chart, state, "entered", "state_entered"),
            Notice::Exited(chart, state) => {
                if state != 0 && chart.states[state].spec.behavior.is_some() {
                    self.mutes.mute(chart.key_of(state));
                }
                announce(chart, state, "exited", "state_exited");
            }
            Notice::WaitFinished(source) => Wait::finish(source),
            Notice::Changed { machine, from, to } => {
                emit(machine, "state_changed", vslice![from, to]);
            }
            Notice::Taken(transition) => emit(transition, "taken", &[]),
            Notice::Adopted(chart) => self.adopt(chart),
            Notice::Assign(key, Some(value)) => self.assign(&key.value(), &value.value()),
            Notice::Assign(key, None) => self.erase(&key.value()),
            Notice::ReplaceValues(saved) => {
                // The save knows when the next update is due.
                self.needs_stagger.set(false);
                save::replace_values(self, saved, true);
            }
            Notice::RepeatValues(saved) => save::repeat_values(self, saved),
            Notice::Error(problem) => report_on(problem.key, &problem.message),
            Notice::Warning(message) => self.warning(message),
        }
    }
}

impl Runtime {
    /// Gives the machine's child its `fsm` and `agent`, if it declares them.
    pub fn introduce(&self, child: InstanceId, machine: Key) {
        let write = |name: &str, value: Option<Key>| {
            if let Some(value) = value.and_then(key::node) {
                engine::set(child, name, &value.to_variant());
            }
        };
        if key::in_value(&engine::get(child, "fsm")) != Some(machine) {
            write("fsm", Some(machine));
        }
        // A state may have an `agent` of its own, such as a NavigationAgent3D.
        let held = engine::get(child, "agent");
        let (given, agent) = (self.machine.context().agent(), self.agent_key());
        if held.is_nil() || (given != agent && given.is_some() && key::in_value(&held) == given) {
            write("agent", agent);
        }
    }

    /// The engine drops a value of the wrong type in silence. A state that comes from another
    /// machine often still declares `fsm` with that machine's class.
    fn check_introduction(&self, state: InstanceId) {
        // Unlike `engine::get`, this tells a property that is null from one that is missing.
        let read = || engine::find_keyed(&engine::object(state).to_variant(), &"fsm".to_variant());
        if engine::unlocked(|| read().is_some_and(|fsm| fsm.is_nil())) {
            let message = "its fsm cannot hold the machine. \
                           Declare it as var fsm: CustomStateMachine.";
            self.report_once(key::from_id(state), &"fsm".into(), message);
        }
    }

    fn check_agent_path(&self) {
        let root = self.root().filter(|root| root.base.is_in_tree());
        if let Some(root) = root.filter(|_| self.machine.context().agent().is_none()) {
            let path = root.agent_path.borrow().clone();
            let message =
                format!("agent_path \"{path}\" leads to no node. Pick the enemy, or clear it.");
            self.report_once(root.key(), &"agent".into(), message);
        }
    }

    fn agent_key(&self) -> Option<Key> {
        self.agent().as_ref().map(key::of)
    }

    fn adopt(&self, chart: &Chart<Self>) {
        for state in &chart.states {
            if let Some((id, parent)) = key::id(state.spec.key).zip(state.parent)
                && state.spec.behavior.is_some()
            {
                self.introduce(id, chart.key_of(chart.scope(parent)));
                self.check_introduction(id);
            }
        }
        self.machine.context().set_agent(self.agent_key());
        self.check_agent_path();
        let filters = self.root().is_some_and(|root| root.filter_input.get());
        self.mutes
            .follow(chart, filters, |state| self.machine.is_active(state));
        if input::is_wanted(chart) {
            self.has_chores.set(true);
        }
    }
}

/// Emits `own` on the state, then `relayed` on each machine around it.
fn announce(chart: &Chart<Runtime>, state: usize, own: &str, relayed: &str) {
    if chart.states[state].spec.has_signals {
        emit(chart.key_of(state), own, &[]);
    }
    for machine in chart.ancestors(state).filter(|&it| chart.is_machine(it)) {
        let path = chart.path_from(machine, state);
        emit(chart.key_of(machine), relayed, vslice![path]);
    }
}

fn emit(source: Key, signal: &str, arguments: &[Variant]) {
    if let Some(source) = key::id(source) {
        engine::emit(source, signal, arguments);
    }
}
