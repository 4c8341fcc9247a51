//! The mistakes in an expression that only its machine can show.

use godot::prelude::*;
use wits_core::brain::chart::Chart;
use wits_core::brain::expression::{Mentions, Mistake};

use crate::brain::runtime::Runtime;

/// The first name given to `in_state` that is no state.
pub fn unknown_state(chart: &Chart<Runtime>, mentions: &Mentions) -> Option<Mistake> {
    let mut states = mentions.states.iter();
    states.find_map(|(path, at)| Some(at.mistake(chart.resolve(0, path.name()).err()?)))
}

/// The properties that are read from `agent`, and that it lacks. It is meant for the editor.
pub fn missing_properties(runtime: &Runtime, mentions: &Mentions) -> Vec<Mistake> {
    let has_key = |machine: std::rc::Rc<crate::brain::StateMachine>| {
        machine.initial_values.borrow().contains_key("agent")
    };
    let is_asked = !mentions.agent_properties.is_empty() && !runtime.root().is_some_and(has_key);
    // A brain that is edited as a scene of its own has no agent yet.
    let is_own_scene = || {
        runtime
            .root_node()
            .is_none_or(|it| it.get_owner().is_none())
    };
    let Some(agent) = runtime.agent().filter(|_| is_asked && !is_own_scene()) else {
        return Vec::new();
    };
    let mut properties: Vec<_> = agent.get_property_list().iter_shared().collect();
    // In the editor, a script that is no tool shows only its exported variables.
    for script in std::iter::successors(agent.get_script(), |it| it.get_base_script()) {
        if script.get_source_code().contains("func _get(") {
            return Vec::new();
        }
        properties.extend(script.clone().get_script_property_list().iter_shared());
        let constants = script.clone().get_script_constant_map().keys_array();
        properties.extend(constants.iter_shared().map(|it| vdict! { "name" => &it }));
    }
    let names = properties
        .iter()
        .map(|it| it.get_or_nil("name").to_string());
    let names: Vec<_> = names.collect();
    let read = mentions.agent_properties.iter();
    read.filter(|(name, _)| names.iter().all(|known| known != name.name()))
        .map(|(name, at)| {
            at.mistake(format!(
                "the agent {} has no property \"{}\". Fix the name, or set Agent Path.",
                agent.get_name(),
                name.name()
            ))
        })
        .collect()
}
