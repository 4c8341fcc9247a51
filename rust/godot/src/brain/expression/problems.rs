//! The mistakes in an expression that only its machine can show.

use std::cell::RefCell;

use godot::classes::Script;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wits_core::brain::chart::{Chart, Key};
use wits_core::brain::expression::{Mentions, Mistake, Position, Symbol};

use super::value::name_of;
use crate::brain::key;
use crate::brain::runtime::{Runtime, report_on};
use crate::engine;
use crate::scene::report;

/// The properties that a machine's texts read from `agent`, each with the first text to do so.
#[derive(Default)]
pub struct AgentReads(Vec<(Key, String, Symbol, Position)>);

/// Whether a script declares a name. Listing its variables would be too slow for every spawn.
#[derive(Default)]
struct Declared(RefCell<FxHashMap<(InstanceId, u64), bool>>);

impl AgentReads {
    pub fn add(&mut self, node: Key, setting: &str, mentions: &Mentions) {
        for (name, at) in &mentions.agent_properties {
            if self.0.iter().all(|known| known.2 != *name) {
                self.0.push((node, setting.into(), name.clone(), *at));
            }
        }
    }

    /// Reports those that the agent lacks. It runs no getter of a script.
    pub fn check(self, runtime: &Runtime) {
        if self.0.is_empty() || runtime.value(&"agent".to_variant()).is_some() {
            return;
        }
        // Outside the tree, some of the engine's own getters print errors.
        let Some(agent) = runtime.agent().filter(|it| it.is_inside_tree()) else {
            return;
        };
        let (id, script) = (agent.instance_id(), agent.get_script());
        for (node, setting, name, at) in self.0 {
            // What `_get` answers may come later.
            let is_there = script.as_ref().is_some_and(|it| declares(it, &name))
                || engine::has_script_method(id, &"_get".into())
                || engine::find_property(id, &name_of(&name).member)
                    .is_some_and(|it| it.get_type() != VariantType::CALLABLE);
            if !is_there && let Some(agent) = engine::node(id) {
                let (about, mistake) = lack(&agent, &name, at);
                if runtime.is_first_report(key::from_id(runtime.root_id), &(&about).into()) {
                    report_on(node, format_args!("{setting}, {mistake}"));
                }
            }
        }
    }
}

fn declares(script: &Gd<Script>, name: &Symbol) -> bool {
    const MOST_KEPT: usize = 4096;
    let declared = engine::global::<Declared>();
    let mut declared = declared.0.borrow_mut();
    if declared.len() == MOST_KEPT {
        declared.clear();
    }
    let is_named = |it: VarDictionary| it.get_or_nil("name").to_string() == name.name();
    *declared
        .entry((script.instance_id(), name.id()))
        .or_insert_with(|| {
            let mut scripts =
                std::iter::successors(Some(script.clone()), |it| it.get_base_script());
            scripts.any(|it| it.get_script_property_list().iter_shared().any(is_named))
        })
}

/// What is read, and what is wrong with that.
pub(super) fn lack(agent: &Gd<Node>, name: &Symbol, at: Position) -> (String, Mistake) {
    let (name, agent) = (name.name(), report::path_of(agent));
    let cause =
        format!("its agent {agent} has no property \"{name}\". Fix the name, or set agent_path.");
    (format!("agent.{name}"), at.mistake(cause))
}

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
