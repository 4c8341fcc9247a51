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

/// Making a name from a text takes a lock, so those that each state needs are made once.
struct Names {
    fsm: StringName,
    agent: StringName,
    /// The state's own signal, and that of each machine around it.
    entered: [StringName; 2],
    exited: [StringName; 2],
    state_changed: StringName,
    taken: StringName,
}

impl Default for Names {
    fn default() -> Self {
        Self {
            fsm: "fsm".into(),
            agent: "agent".into(),
            entered: ["entered".into(), "state_entered".into()],
            exited: ["exited".into(), "state_exited".into()],
            state_changed: "state_changed".into(),
            taken: "taken".into(),
        }
    }
}

fn names() -> Rc<Names> {
    engine::global()
}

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
    fn do_answers_last(&self) -> bool {
        !self.has_read_fickle.take()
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
            Notice::Entered(chart, state) => {
                let announce = || announce(chart, state, &names().entered);
                self.stays.on_behalf_of(Some(chart.key_of(state)), announce);
            }
            Notice::Exited(chart, state) => {
                if state != 0 && chart.states[state].spec.behavior.is_some() {
                    self.mutes.mute(chart.key_of(state));
                }
                self.stays.end(chart.key_of(state));
                (self.stays).on_behalf_of(None, || announce(chart, state, &names().exited));
            }
            Notice::WaitFinished(source) => Wait::finish(source),
            Notice::Changed { machine, from, to } => {
                emit(machine, &names().state_changed, vslice![from, to]);
            }
            Notice::Taken(transition) => emit(transition, &names().taken, &[]),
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
        let names = names();
        let write = |name, value: Option<Key>| {
            if let Some(value) = value.and_then(key::node) {
                engine::set_named(child, name, &value.to_variant());
            }
        };
        let fsm = engine::find_property(child, &names.fsm);
        if fsm.is_some_and(|fsm| key::in_value(&fsm) != Some(machine)) {
            write(&names.fsm, Some(machine));
        }
        // A state may have an `agent` of its own, such as a NavigationAgent3D.
        let Some(held) = engine::find_property(child, &names.agent) else {
            return;
        };
        let (given, agent) = (self.machine.context().agent(), self.agent_key());
        if held.is_nil() || (given != agent && given.is_some() && key::in_value(&held) == given) {
            write(&names.agent, agent);
        }
    }

    /// Reads the nodes of a machine that is entering the tree, ahead of its children. Those under a
    /// task get their `fsm` and `agent` here, which is cheaper than a signal from each.
    pub fn introduce_tasks(&self) {
        self.is_entering.set(true);
        let chart = self.chart();
        self.is_entering.set(false);
        for (at, state) in chart.states.iter().enumerate() {
            if let Some((id, parent)) = key::id(state.spec.key).zip(state.parent)
                && state.spec.behavior.is_some()
                && chart.is_under_task(at)
            {
                self.introduce(id, chart.key_of(chart.scope(parent)));
            }
        }
    }

    /// The engine drops a value of the wrong type in silence. A state that comes from another
    /// machine often still declares `fsm` with that machine's class.
    fn check_introduction(&self, state: InstanceId) {
        if engine::find_property(state, &names().fsm).is_some_and(|fsm| fsm.is_nil()) {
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
        self.agent_reads.take().check(self);
        let filters = self.root().is_some_and(|root| root.filter_input.get());
        self.mutes
            .follow(chart, filters, |state| self.machine.is_active(state));
        if input::is_wanted(chart) {
            self.has_chores.set(true);
        }
    }
}

/// Emits `own` on the state, then `relayed` on each machine around it.
fn announce(chart: &Chart<Runtime>, state: usize, [own, relayed]: &[StringName; 2]) {
    if chart.states[state].spec.has_signals {
        emit(chart.key_of(state), own, &[]);
    }
    for machine in chart.ancestors(state).filter(|&it| chart.is_machine(it)) {
        let path = chart.path_from(machine, state);
        emit(chart.key_of(machine), relayed, vslice![path]);
    }
}

fn emit(source: Key, signal: &StringName, arguments: &[Variant]) {
    if let Some(source) = key::id(source) {
        engine::emit_named(source, signal, arguments);
    }
}
