//! Switches off Godot's own input callbacks in the states that are not active.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use godot::prelude::*;
use wits_core::brain::chart::{Chart, Key};

use super::key;
use super::runtime::Runtime;

type Switch = (fn(&Node) -> bool, fn(&mut Node, bool));

const SWITCHES: [Switch; 4] = [
    (Node::is_processing_input, Node::set_process_input),
    (
        Node::is_processing_shortcut_input,
        Node::set_process_shortcut_input,
    ),
    (
        Node::is_processing_unhandled_key_input,
        Node::set_process_unhandled_key_input,
    ),
    (
        Node::is_processing_unhandled_input,
        Node::set_process_unhandled_input,
    ),
];

/// Only what was switched off here is switched on again, so a state may still manage its own.
#[derive(Default)]
pub struct Mutes {
    is_wanted: Cell<bool>,
    /// By [`SWITCHES`].
    muted: RefCell<BTreeMap<Key, [bool; 4]>>,
}

impl Mutes {
    pub fn follow(&self, chart: &Chart<Runtime>, is_wanted: bool, is_active: impl Fn(Key) -> bool) {
        self.unmute_all();
        self.is_wanted.set(is_wanted);
        let specs = chart.states.iter().skip(1).map(|state| &state.spec);
        let states = specs.filter(|it| it.behavior.is_some()).map(|it| it.key);
        for state in states.filter(|&state| !is_active(state)) {
            self.mute(state);
        }
    }

    pub fn mute(&self, state: Key) {
        let Some(mut node) = key::node(state).filter(|_| self.is_wanted.get()) else {
            return;
        };
        for (nth, (is_on, set)) in SWITCHES.into_iter().enumerate() {
            if is_on(&node) {
                set(&mut node, false);
                self.muted.borrow_mut().entry(state).or_default()[nth] = true;
            }
        }
    }

    pub fn unmute(&self, state: Key) {
        if let Some(muted) = self.muted.borrow_mut().remove(&state) {
            restore(state, muted);
        }
    }

    pub fn unmute_all(&self) {
        for (state, muted) in self.muted.take() {
            restore(state, muted);
        }
    }
}

fn restore(state: Key, muted: [bool; 4]) {
    let Some(mut node) = key::node(state) else {
        return;
    };
    for ((_, set), was_on) in SWITCHES.into_iter().zip(muted) {
        if was_on {
            set(&mut node, true);
        }
    }
}
