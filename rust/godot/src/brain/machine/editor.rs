//! Dropdowns and configuration warnings.

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo, PropertyUsageFlags};
use wits_core::brain::chart::{Key, Kind, quote};

use super::CustomStateMachine;
use crate::brain::raw;
use crate::brain::runtime::Runtime;

/// What a nested machine takes from the outermost one.
const ROOT_SETTINGS: [&str; 6] = [
    "filter_input",
    "autostart",
    "tick_mode",
    "update_interval",
    "random_seed",
    "agent_path",
];

#[godot_api(secondary)]
impl CustomStateMachine {
    #[func]
    pub(super) fn _mark_stale(&self) {
        self.runtime.machine.mark_stale();
        if godot::init::is_editor_hint() && self.base().is_inside_tree() {
            self.to_gd().call_deferred("_refresh_warnings", &[]);
        }
    }

    /// An edit anywhere in the nest can make or mend a mistake anywhere else.
    #[func]
    fn _refresh_warnings(&self) {
        let chart = self.runtime.chart();
        let states = chart.states.iter().map(|state| state.spec.key);
        let keys = states.chain(chart.transitions.iter().map(|t| t.spec.key));
        for node in keys.filter_map(raw::node) {
            refresh_warnings(&node);
        }
    }

    #[func]
    pub(super) fn _get_warnings(&self) -> PackedStringArray {
        let mut warnings = problems_of(&self.runtime, self.key);
        let chart = self.runtime.chart();
        let own = chart.index_of(self.key).map(|own| &chart.states[own]);
        let children = own.map_or(&[][..], |own| &own.children);
        if children.is_empty() {
            warnings.push("It has no states. Add a child Node for each.".into());
        }
        if self.parallel && !self.entry_state.is_empty() {
            warnings.push("A parallel machine enters all its states. Clear Entry State.".into());
        }
        if self.is_root() && !self.agent_path.is_empty() && self.get_agent().is_none() {
            warnings.push("Agent Path leads to no node. Pick the enemy, or clear it.".into());
        }
        let states = children.iter().map(|&child| &chart.states[child].spec);
        for state in states.filter(|state| state.kind == Kind::Leaf) {
            let inner = raw::node(state.key).map(|node| node.get_children());
            let is_like_state = |node: Gd<Node>| node.has_method(&self.runtime.names.enter_state);
            if inner.is_some_and(|inner| inner.iter_shared().any(is_like_state)) {
                warnings.push(format!(
                    "The states under {} never run. Change its type to CustomStateMachine.",
                    quote(&state.name)
                ));
            }
        }
        sentences(warnings)
    }
}

impl CustomStateMachine {
    pub(super) fn adapt_inspector(&self, property: &mut PropertyInfo) {
        let name = &property.property_name;
        if *name == "entry_state" && may_inspect() {
            let chart = self.runtime.chart();
            let inside = chart.index_of(self.key).into_iter().flat_map(|own| {
                let chart = &chart;
                (chart.subtree(own).skip(1)).map(move |state| chart.path_from(own, state).into())
            });
            suggest(property, &inside.collect::<Vec<_>>());
        } else if !self.is_root() && ROOT_SETTINGS.iter().any(|setting| name == setting) {
            property.usage = PropertyUsageFlags::STORAGE;
        }
    }
}

/// Loader threads list properties too, and need no dropdown.
pub fn may_inspect() -> bool {
    godot::init::is_main_thread()
}

/// Gives a text property a dropdown, and still lets any text be typed.
pub fn suggest(property: &mut PropertyInfo, names: &[String]) {
    let names = names.iter().filter(|name| !name.contains(','));
    let names: Vec<&str> = names.map(String::as_str).collect();
    property.hint_info.hint = PropertyHint::ENUM_SUGGESTION;
    property.hint_info.hint_string = names.join(",").as_str().into();
}

pub fn problems_of(runtime: &Runtime, key: Key) -> Vec<String> {
    // Outside the tree, a renamed node sends no signal.
    if runtime.root().is_some_and(|root| !root.is_inside_tree()) {
        runtime.machine.mark_stale();
    }
    runtime.chart().problems_of(key)
}

/// Messages are written to follow a node's name. Standing alone, they need a capital.
pub fn sentences(messages: Vec<String>) -> PackedStringArray {
    let capitalise = |mut message: String| {
        if let Some(first) = message.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        GString::from(&message)
    };
    messages.into_iter().map(capitalise).collect()
}

/// Deferred, because the editor reads the warnings at once, while the node may be bound.
pub fn refresh_warnings(node: &Gd<Node>) {
    if godot::init::is_editor_hint() && node.is_inside_tree() {
        node.clone()
            .call_deferred("update_configuration_warnings", &[]);
    }
}
