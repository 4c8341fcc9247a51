//! Dropdowns and configuration warnings.

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};
use wits_core::brain::chart::{Key, Kind, quote};

use super::StateMachine;
use crate::brain::key;
use crate::brain::runtime::Runtime;
use crate::engine::{self, Inspected};

/// What a nested machine takes from the outermost one.
const ROOT_SETTINGS: [&str; 6] = [
    "filter_input",
    "autostart",
    "tick_mode",
    "update_interval",
    "random_seed",
    "agent_path",
];

impl StateMachine {
    pub(in crate::brain) fn mark_stale(&self) {
        self.runtime().machine.mark_stale();
        if godot::init::is_editor_hint()
            && self.base.is_in_tree()
            && let Some(mut node) = self.base.node()
        {
            node.call_deferred("_refresh_warnings", &[]);
        }
    }

    /// An edit anywhere in the nest can make or fix a mistake anywhere else.
    pub(super) fn refresh_warnings(&self) {
        let chart = self.runtime().chart();
        let states = chart.states.iter().map(|state| state.spec.key);
        let keys = states.chain(chart.transitions.iter().map(|t| t.spec.key));
        for mut node in keys.filter_map(key::node) {
            node.call_deferred("update_configuration_warnings", &[]);
        }
    }

    pub(super) fn find_warnings(&self) -> Vec<String> {
        let runtime = self.runtime();
        let mut warnings = problems_of(&runtime, self.key());
        let chart = runtime.chart();
        let own = chart.index_of(self.key()).map(|own| &chart.states[own]);
        let children = own.map_or(&[][..], |own| &own.children);
        if children.is_empty() {
            warnings.push("It has no states. Add a child Node for each.".into());
        }
        if self.parallel.get() && !self.entry_state.borrow().is_empty() {
            warnings.push("A parallel machine enters all its states. Clear Entry State.".into());
        }
        if self.is_root() && !self.agent_path.borrow().is_empty() && runtime.agent().is_none() {
            warnings.push("Agent Path leads to no node. Pick the enemy, or clear it.".into());
        }
        let states = children.iter().map(|&child| &chart.states[child].spec);
        for state in states.filter(|state| state.kind == Kind::Leaf) {
            let inner = key::node(state.key).map(|node| node.get_children());
            let is_like_state = |node: Gd<Node>| node.has_method("enter_state");
            if inner.is_some_and(|inner| inner.iter_shared().any(is_like_state)) {
                warnings.push(format!(
                    "The states under {} never run. Change its type to CustomStateMachine.",
                    quote(&state.name)
                ));
            }
        }
        warnings
    }

    pub(super) fn adapt_inspector(&self, property: &mut Inspected) {
        let name = &property.name;
        // Loader threads list properties too, and need no dropdown.
        if *name == "entry_state" && engine::is_main_thread() {
            let chart = self.runtime().chart();
            let inside = chart.index_of(self.key()).into_iter().flat_map(|own| {
                let chart = &chart;
                let states = chart.subtree(own).skip(1);
                let states = states.filter(move |&state| chart.may_lead_to(own, state));
                states.map(move |state| chart.path_from(own, state).into())
            });
            suggest(property, &inside.collect::<Vec<_>>());
        } else if !self.is_root() && ROOT_SETTINGS.iter().any(|setting| name == setting) {
            property.usage = Some(PropertyUsageFlags::STORAGE);
        }
    }
}

/// Gives a text property a dropdown, and still lets any text be typed.
pub fn suggest(property: &mut Inspected, names: &[String]) {
    let names = names.iter().filter(|name| !name.contains(','));
    let names: Vec<&str> = names.map(String::as_str).collect();
    property.hint = Some((
        PropertyHint::ENUM_SUGGESTION,
        names.join(",").as_str().into(),
    ));
}

pub fn problems_of(runtime: &Runtime, key: Key) -> Vec<String> {
    // Outside the tree, a renamed node sends no signal.
    if runtime.root().is_some_and(|root| !root.base.is_in_tree()) {
        runtime.machine.mark_stale();
    }
    runtime.chart().problems_of(key)
}
