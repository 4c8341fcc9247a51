//! Reads a machine's nodes into a chart. It runs no script.

use godot::prelude::*;
use wits_core::brain::chart::{Builder, Chart, Kind, MAX_DEPTH, Problem, StateSpec};

use super::runtime::Runtime;
use super::script_state::ScriptState;
use super::state::State;
use super::transition::Transition;
use super::{StateMachine, expression, key};
use crate::engine;
use crate::scene::{self, Class};

/// The signals of a node that make a chart stale.
struct EditSignals([StringName; 3]);

impl Default for EditSignals {
    fn default() -> Self {
        Self(["renamed", "script_changed", "child_order_changed"].map(Into::into))
    }
}

pub fn chart(root: InstanceId) -> Chart<Runtime> {
    let Some(root) = engine::node(root) else {
        return Builder::new(StateSpec::default()).finish();
    };
    let mut scan = Scan {
        builder: Builder::new(describe(&root)),
        on_edit: root.callable("_mark_stale"),
    };
    scan.watch(&root);
    scan.read_children(&root, 0, 0);
    let mut chart = scan.builder.finish();
    check_state_names(&mut chart);
    chart
}

/// Turns off each transition whose condition asks about a state that does not exist.
fn check_state_names(chart: &mut Chart<Runtime>) {
    for at in 0..chart.transitions.len() {
        let guard = chart.transitions[at].guard();
        if let Some(mistake) = guard.and_then(|it| expression::unknown_state(chart, it.mentions()))
        {
            let (spec, message) = (
                &mut chart.transitions[at].spec,
                format!("condition, {mistake}"),
            );
            spec.guard = Err(message.clone());
            let key = spec.key;
            chart.problems.push(Problem { key, message });
        }
    }
}

/// Whether a machine's child is a state, rather than a helper such as a Timer.
pub fn is_state(node: &Gd<Node>) -> bool {
    const CLASSES: [&str; 5] = ["Node", "Node2D", "Node3D", StateMachine::NAME, State::NAME];
    CLASSES.contains(&&*node.get_class().to_string())
        || ScriptState::is_defined_by(node.instance_id())
        || scene::agent::part_of::<Transition>(node).is_some()
}

struct Scan {
    builder: Builder<Runtime>,
    on_edit: Callable,
}

impl Scan {
    fn read_children(&mut self, node: &Gd<Node>, state: usize, depth: usize) {
        let is_machine = is::<StateMachine>(node);
        for child in (0..node.get_child_count()).filter_map(|nth| node.get_child(nth)) {
            if let Some(transition) = scene::instance::<Transition>(child.instance_id()) {
                self.builder.add_transition(state, transition.spec());
            } else if is_machine && depth == MAX_DEPTH {
                let message =
                    format!("machines nest at most {MAX_DEPTH} deep, so its states are ignored.");
                self.builder.add_problem(key::of(node), message);
            } else if is_machine {
                self.watch(&child);
                if is_state(&child) {
                    let index = self.builder.add_state(state, describe(&child));
                    self.read_children(&child, index, depth + 1);
                }
            }
        }
    }

    fn watch(&self, node: &Gd<Node>) {
        for signal in &engine::global::<EditSignals>().0 {
            if !node.is_connected(signal, &self.on_edit) {
                node.clone().connect(signal, &self.on_edit);
            }
        }
    }
}

fn is<T: Class>(node: &Gd<Node>) -> bool {
    scene::instance::<T>(node.instance_id()).is_some()
}

fn describe(node: &Gd<Node>) -> StateSpec<Runtime> {
    let mut spec = StateSpec {
        key: key::of(node),
        name: node.get_name().to_string().into(),
        has_signals: is::<State>(node),
        behavior: Some(ScriptState::of(node.instance_id())),
        ..StateSpec::default()
    };
    if let Some(machine) = scene::instance::<StateMachine>(node.instance_id()) {
        spec.kind = match machine.parallel.get() {
            true => Kind::Parallel,
            false => Kind::Exclusive,
        };
        spec.entry = machine.entry_state.borrow().to_string();
        spec.resumes = machine.resume_last_state.get();
        spec.has_signals = true;
    }
    spec
}
