//! Turns what the core machine does into calls of the game's scripts, and into signals.

use std::sync::Arc;

use godot::prelude::*;
use wits_core::brain::chart::{Chart, Key};
use wits_core::brain::machine::{Host, Notice};
use wits_core::brain::save::Value;

use super::guard::Guard;
use super::payload::Payload;
use super::runtime::Runtime;
use super::{input, machine, raw, save, scan};
use crate::report;

impl Host for Runtime {
    type Guard = Arc<Guard>;
    type Payload = Payload;

    fn is_given(payload: &Payload) -> bool {
        payload.is_given()
    }

    fn text_in(payload: &Payload) -> Option<String> {
        machine::text_of(&payload.value())
    }

    fn scan(&self) -> Chart<Arc<Guard>> {
        scan::chart(raw::node(self.root))
    }

    #[inline]
    fn holds(&self, guard: &Arc<Guard>) -> bool {
        guard.holds(&self.db.borrow())
    }

    fn seed(&self) -> u64 {
        match self.root().map_or(0, |root| root.bind().random_seed) {
            0 => godot::global::randi().cast_unsigned(),
            seed => seed.cast_unsigned(),
        }
    }

    fn revive(&self, payload: &Value) -> Payload {
        Payload::new(save::revive(self, payload))
    }

    fn notify(&self, notice: Notice<Self>) {
        let names = &self.names;
        match notice {
            Notice::Enter(chart, state) => {
                self.mutes.unmute(chart.key_of(state));
                self.call(chart.key_of(state), &names.enter_state, None);
                announce(chart, state, &names.entered, &names.state_entered);
            }
            Notice::Exit(chart, state) => self.call(chart.key_of(state), &names.exit_state, None),
            Notice::Exited(chart, state) => {
                if state != 0 {
                    self.mutes.mute(chart.key_of(state));
                }
                self.waits.cancel(|owner| owner == chart.key_of(state));
                announce(chart, state, &names.exited, &names.state_exited);
            }
            Notice::Changed { machine, from, to } => {
                emit(machine, &names.state_changed, vslice![from, to]);
            }
            Notice::Adopted(chart) => self.adopt(chart),
            Notice::Assign(key, Some(value)) => self.assign(&key.value(), &value.value()),
            Notice::Assign(key, None) => self.erase(&key.value()),
            Notice::ReplaceValues(saved) => save::replace_values(self, saved, true),
            Notice::RepeatValues(saved) => save::repeat_values(self, saved),
            Notice::Error(problem) => {
                if let Some(node) = raw::node(problem.key) {
                    report::error(&node, &problem.message);
                }
            }
            Notice::Warning(message) => self.warning(message),
        }
    }
}

impl Runtime {
    /// Gives the machine's child its `fsm` and `agent`, if it declares them.
    pub fn introduce(&self, child: Key, machine: Key) {
        let read = |name: &StringName| raw::node(child).map(|child| child.get(name));
        let id_in = |value: &Variant| raw::object(value).map(|found| raw::key_of(&found));
        let write = |name: &StringName, value: Option<Key>| {
            if let (Some(mut child), Some(value)) = (raw::node(child), value.and_then(raw::node)) {
                child.set(name, &value.to_variant());
            }
        };
        if read(&self.names.fsm).is_some_and(|fsm| id_in(&fsm) != Some(machine)) {
            write(&self.names.fsm, Some(machine));
        }
        // A state may have an `agent` of its own, such as a NavigationAgent3D.
        let agent = self.agent();
        let is_ours = |held: Variant| {
            let given = self.given_agent.get();
            held.is_nil() || (given != agent && given.is_some() && id_in(&held) == given)
        };
        if read(&self.names.agent).is_some_and(is_ours) {
            write(&self.names.agent, agent);
        }
    }

    pub fn assign(&self, key: &Variant, value: &Variant) {
        let mut db = self.values();
        // The old value must outlive the write, since dropping it can run a script.
        let _old = raw::get(&db, key);
        if !db.is_nil() && !raw::set(&mut db, key, value) {
            self.error("its db is read-only, so no value can be set. Assign a copy to db.");
        }
    }

    pub fn erase(&self, key: &Variant) {
        let db = self.values().try_to::<VarDictionary>().ok();
        if let Some(mut db) = db.filter(|db| !db.is_read_only()) {
            db.remove(key);
        }
    }

    /// The engine drops a value of the wrong type in silence. A state that comes from another
    /// machine often still declares `fsm` with that machine's class.
    fn check_introduction(&self, state: Key) {
        let name = &self.names.fsm;
        let read = |node: Gd<Node>| raw::find(&node.to_variant(), &name.to_variant());
        let is_refused = raw::node(state)
            .and_then(read)
            .is_some_and(|fsm| fsm.is_nil());
        if is_refused {
            let message = "its fsm cannot hold the machine. \
                           Declare it as var fsm: CustomStateMachine.";
            self.report_once(state, name, message);
        }
    }

    fn check_agent_path(&self) {
        let root = self.root().filter(|root| root.is_inside_tree());
        let path = root.map(|root| root.bind().agent_path.clone());
        if let Some(path) = path.filter(|_| self.given_agent.get().is_none()) {
            let message =
                format!("agent_path \"{path}\" leads to no node. Pick the enemy, or clear it.");
            self.report_once(self.root, &self.names.agent, message);
        }
    }

    fn agent(&self) -> Option<Key> {
        self.root()?.bind().get_agent().as_ref().map(raw::key_of)
    }

    fn adopt(&self, chart: &Chart<Arc<Guard>>) {
        for state in &chart.states {
            if let Some(parent) = state.parent {
                self.introduce(state.spec.key, chart.key_of(parent));
                self.check_introduction(state.spec.key);
            }
        }
        self.given_agent.set(self.agent());
        self.check_agent_path();
        let filters = self.root().is_some_and(|root| root.bind().filter_input);
        self.mutes
            .follow(chart, filters, |state| self.machine.is_active(state));
        if input::is_wanted(chart) {
            self.has_chores.set(true);
        }
    }
}

/// Emits `own` on the state, then `relayed` on each machine around it.
fn announce(chart: &Chart<Arc<Guard>>, state: usize, own: &StringName, relayed: &StringName) {
    let key = chart.key_of(state);
    if chart.states[state].spec.has_signals {
        emit(key, own, &[]);
    }
    for machine in chart.ancestors(state) {
        let path = chart.path_from(machine, state);
        emit(chart.key_of(machine), relayed, vslice![path]);
    }
}

fn emit(source: Key, signal: &StringName, arguments: &[Variant]) {
    if let Some(mut source) = raw::node(source) {
        source.emit_signal(signal, arguments);
    }
}
