//! Finds the names in a condition that nothing in the edited scene sets: most are slips.

use godot::prelude::*;

use super::CustomStateMachine;
use super::machine::machines_from;

/// The editor asks often, so a larger scene is not searched.
const MOST_NODES: usize = 1000;
const SENSOR_KEYS: [&str; 3] = ["target_key", "position_key", "attacker_key"];

pub fn warnings(scene: Gd<Node>, root: Gd<CustomStateMachine>, names: &[String]) -> Vec<String> {
    let nest = machines_from(root);
    let mut unset: Vec<_> = names.iter().collect();
    for machine in &nest {
        let initial = machine.bind().initial_values.clone();
        unset.retain(|name| !initial.contains_key(name.as_str()));
        // A signal may be connected to `set_value`, with the name as an extra argument.
        for connection in machine.get_incoming_connections().iter_shared() {
            let callable = connection.get_or_nil("callable").try_to::<Callable>();
            let bound = callable
                .map(|it| it.get_bound_arguments())
                .unwrap_or_default();
            unset.retain(|name| !bound.iter_shared().any(|it| it.to_string() == **name));
        }
    }
    let mut waiting = vec![scene];
    for _ in 0..MOST_NODES {
        let Some(node) = waiting.pop().filter(|_| !unset.is_empty()) else {
            let mend =
                "Mend the name, assign a sensor's State Machine, or add it to Initial Values.";
            let warn = |name| format!("Nothing in this scene sets \"{name}\". {mend}");
            return unset.into_iter().map(warn).collect();
        };
        for key in keys_written_by(&node, &nest) {
            unset.retain(|name| **name != key);
        }
        for script in std::iter::successors(node.get_script(), |it| it.get_base_script()) {
            let source = script.get_source_code().to_string();
            unset.retain(|name| !may_set(&source, name));
        }
        waiting.extend(node.get_children().iter_shared());
    }
    Vec::new()
}

fn keys_written_by(node: &Gd<Node>, nest: &[Gd<CustomStateMachine>]) -> Vec<String> {
    let is_wired = node.get_class().begins_with("Wits")
        && (node.get("state_machine").try_to()).is_ok_and(|machine| nest.contains(&machine));
    let keys = SENSOR_KEYS.iter().filter(|_| is_wired);
    keys.map(|key| node.get(*key).to_string()).collect()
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
