//! Reads a machine's nodes into a chart. It runs no script.

use std::sync::Arc;

use godot::prelude::*;
use wits_core::brain::chart::{Builder, Chart, Kind, MAX_DEPTH, StateSpec};

use super::guard::Guard;
use super::machine::CustomStateMachine;
use super::raw::{self, Names};
use super::transition::WitsTransition;

/// What a node is to a machine. One look at the class's name is cheaper than a cast for each.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    Machine,
    State,
    Transition,
    Plain,
    Other,
}

impl Class {
    fn of(node: &Gd<Node>) -> Self {
        match &*node.get_class().to_string() {
            "CustomStateMachine" => Self::Machine,
            "WitsState" => Self::State,
            "WitsTransition" => Self::Transition,
            "Node" | "Node2D" | "Node3D" => Self::Plain,
            _ => Self::Other,
        }
    }
}

pub fn chart(root: Option<Gd<Node>>) -> Chart<Arc<Guard>> {
    let Some(root) = root else {
        return Builder::new(StateSpec::default()).finish();
    };
    let (names, class) = (raw::names(), Class::of(&root));
    let mut scan = Scan {
        builder: Builder::new(describe(&root, class, &names)),
        on_edit: root.callable(&names.mark_stale),
        names,
    };
    scan.watch(&root);
    scan.read_children(&root, class, 0, 0);
    scan.builder.finish()
}

/// Whether a machine's child is a state, rather than a helper such as a Timer.
pub fn is_state(node: &Gd<Node>) -> bool {
    let names = raw::names();
    let mut hooks = [&names.enter_state, &names.exit_state]
        .into_iter()
        .chain(&names.hooks);
    let is_transition = |node: Gd<Node>| Class::of(&node) == Class::Transition;
    matches!(
        Class::of(node),
        Class::Machine | Class::State | Class::Plain
    ) || hooks.any(|hook| node.has_method(hook))
        || node.get_children().iter_shared().any(is_transition)
}

struct Scan {
    builder: Builder<Arc<Guard>>,
    on_edit: Callable,
    names: Arc<Names>,
}

impl Scan {
    fn read_children(&mut self, node: &Gd<Node>, own: Class, state: usize, depth: usize) {
        for child in (0..node.get_child_count()).filter_map(|nth| node.get_child(nth)) {
            match Class::of(&child) {
                Class::Transition => {
                    if let Ok(transition) = child.try_cast::<WitsTransition>() {
                        self.builder.add_transition(state, transition.bind().spec());
                    }
                }
                _ if own != Class::Machine => {}
                _ if depth == MAX_DEPTH => {
                    let message = format!(
                        "machines nest at most {MAX_DEPTH} deep, so its states are ignored."
                    );
                    self.builder.add_problem(raw::key_of(node), message);
                }
                class => {
                    self.watch(&child);
                    if class != Class::Other || is_state(&child) {
                        let spec = describe(&child, class, &self.names);
                        let index = self.builder.add_state(state, spec);
                        self.read_children(&child, class, index, depth + 1);
                    }
                }
            }
        }
    }

    fn watch(&self, node: &Gd<Node>) {
        for signal in &self.names.edits {
            if !node.is_connected(signal, &self.on_edit) {
                node.clone().connect(signal, &self.on_edit);
            }
        }
    }
}

fn describe(node: &Gd<Node>, class: Class, names: &Names) -> StateSpec {
    let mut spec = StateSpec {
        key: raw::key_of(node),
        name: node.get_name().to_string().into(),
        has_signals: matches!(class, Class::Machine | Class::State),
        hooks: names.hooks.each_ref().map(|hook| node.has_method(hook)),
        ..StateSpec::default()
    };
    if class == Class::Machine
        && let Ok(machine) = node.clone().try_cast::<CustomStateMachine>()
    {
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
