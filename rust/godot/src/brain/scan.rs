//! Reads a machine's nodes into a chart. It runs no script.

use std::sync::Arc;

use godot::prelude::*;
use wits_core::brain::chart::{Builder, Chart, Kind, MAX_DEPTH, StateSpec};

use super::guard::Guard;
use super::machine::CustomStateMachine;
use super::raw::{self, Names};
use super::state::WitsState;
use super::transition::WitsTransition;

pub fn chart(root: Option<Gd<Node>>) -> Chart<Arc<Guard>> {
    let Some(root) = root else {
        return Builder::new(StateSpec::default()).finish();
    };
    let names = raw::names();
    let mut scan = Scan {
        builder: Builder::new(describe(&root, &names)),
        on_edit: root.callable("_mark_stale"),
        edits: ["renamed", "script_changed", "child_order_changed"].map(Into::into),
        names,
    };
    scan.watch(&root);
    scan.read_children(&root, 0, 0);
    scan.builder.finish()
}

/// Whether a machine's child is a state, rather than a helper such as a Timer.
pub fn is_state(node: &Gd<Node>) -> bool {
    let names = raw::names();
    let mut hooks = [&names.enter_state, &names.exit_state]
        .into_iter()
        .chain(&names.hooks);
    let is_transition = |node: Gd<Node>| node.try_cast::<WitsTransition>().is_ok();
    matches!(&*node.get_class().to_string(), "Node" | "Node2D" | "Node3D")
        || has_state_signals(node)
        || hooks.any(|hook| node.has_method(hook))
        || node.get_children().iter_shared().any(is_transition)
}

pub fn has_state_signals(node: &Gd<Node>) -> bool {
    let other = node.clone().try_cast::<WitsState>().err();
    other.is_none_or(|node| node.try_cast::<CustomStateMachine>().is_ok())
}

struct Scan {
    builder: Builder<Arc<Guard>>,
    on_edit: Callable,
    edits: [StringName; 3],
    names: Arc<Names>,
}

impl Scan {
    fn read_children(&mut self, node: &Gd<Node>, state: usize, depth: usize) {
        let is_machine = node.clone().try_cast::<CustomStateMachine>().is_ok();
        for child in node.get_children().iter_shared() {
            match child.try_cast::<WitsTransition>() {
                Ok(transition) => self.builder.add_transition(state, transition.bind().spec()),
                Err(_) if is_machine && depth == MAX_DEPTH => {
                    let message = format!(
                        "machines nest at most {MAX_DEPTH} deep, so its states are ignored."
                    );
                    self.builder.add_problem(raw::key_of(node), message);
                }
                Err(child) if is_machine => {
                    self.watch(&child);
                    if is_state(&child) {
                        let index = self.builder.add_state(state, describe(&child, &self.names));
                        self.read_children(&child, index, depth + 1);
                    }
                }
                Err(_) => {}
            }
        }
    }

    fn watch(&self, node: &Gd<Node>) {
        for signal in &self.edits {
            if !node.is_connected(signal, &self.on_edit) {
                node.clone().connect(signal, &self.on_edit);
            }
        }
    }
}

fn describe(node: &Gd<Node>, names: &Names) -> StateSpec {
    let mut spec = StateSpec {
        key: raw::key_of(node),
        name: node.get_name().to_string().into(),
        hooks: names.hooks.each_ref().map(|hook| node.has_method(hook)),
        ..StateSpec::default()
    };
    if let Ok(machine) = node.clone().try_cast::<CustomStateMachine>() {
        let machine = machine.bind();
        spec.kind = if machine.parallel {
            Kind::Parallel
        } else {
            Kind::Exclusive
        };
        spec.entry = machine.entry_state.to_string();
        spec.resumes = machine.resume_last_state;
    }
    spec
}
