//! Finds the names in a condition that nothing in the edited scene sets: most are slips.

use std::rc::Rc;

use godot::prelude::*;
use wits_core::brain::expression::Symbol;

use super::StateMachine;
use super::task::Task;
use crate::engine;
use crate::scene::{self, check};

/// The editor asks often, so a larger scene is not searched.
const MOST_NODES: usize = 1000;
const SENSOR_KEYS: [&str; 3] = ["target_key", "position_key", "attacker_key"];

pub fn warnings(scene: Gd<Node>, root: &StateMachine, names: &[Symbol]) -> Vec<String> {
    let nest = root.nest();
    let mut unset: Vec<_> = names.iter().map(|it| it.name().to_owned()).collect();
    for machine in &nest {
        let initial = machine.initial_values.borrow().clone();
        unset.retain(|name| !initial.contains_key(name.as_str()));
        // A signal may be connected to `set_value`, with the name as an extra argument.
        let connections = machine.base.node().map(|it| it.get_incoming_connections());
        for connection in connections.unwrap_or_default().iter_shared() {
            let callable = connection.get_or_nil("callable").try_to::<Callable>();
            let bound = callable
                .map(|it| it.get_bound_arguments())
                .unwrap_or_default();
            unset.retain(|name| !bound.iter_shared().any(|it| it.to_string() == *name));
        }
    }
    let mut waiting = vec![scene];
    for _ in 0..MOST_NODES {
        let Some(node) = waiting.pop().filter(|_| !unset.is_empty()) else {
            let fix = "Fix the name, assign a sensor's State Machine, or add it to Initial Values.";
            let warn = |name| format!("Nothing in this scene sets \"{name}\". {fix}");
            return unset.into_iter().map(warn).collect();
        };
        for key in keys_written_by(&node, &nest) {
            unset.retain(|name| *name != key);
        }
        for script in std::iter::successors(node.get_script(), |it| it.get_base_script()) {
            let source = script.get_source_code().to_string();
            unset.retain(|name| !may_set(&source, name));
        }
        waiting.extend(node.get_children().iter_shared());
    }
    Vec::new()
}

fn keys_written_by(node: &Gd<Node>, nest: &[Rc<StateMachine>]) -> Vec<String> {
    if let Some(task) = scene::instance::<Task>(node.instance_id()) {
        // A task's setting that names a value is called `key`, or ends in `_key`.
        let settings = node.get_property_list();
        let names = settings
            .iter_shared()
            .map(|it| it.get_or_nil("name").to_string());
        let names = names.filter(|name| name == "key" || name.ends_with("_key"));
        let keys = names.map(|name| engine::get(node.instance_id(), &name).to_string());
        return keys.chain(task.written_keys()).collect();
    }
    let read = |property| engine::get(node.instance_id(), property);
    let is_in_nest = |machine| nest.iter().any(|own| Rc::ptr_eq(own, &machine));
    let is_wired = node.get_class().begins_with("Wits")
        && check::instance_in(&read("state_machine")).is_some_and(is_in_nest);
    let keys = SENSOR_KEYS.iter().filter(|_| is_wired);
    keys.map(|key| read(key).to_string()).collect()
}

/// Any mention counts, except as the argument of `get_value`.
fn may_set(source: &str, name: &str) -> bool {
    let is_reading = |at: usize| {
        source[..at]
            .trim_end_matches(['"', '\'', '&'])
            .ends_with("get_value(")
    };
    source.is_empty() || source.match_indices(name).any(|(at, _)| !is_reading(at))
}
