//! What a machine is doing, and why.

use godot::prelude::*;
use wits_core::brain::chart::{Chart, Key, Kind};
use wits_core::brain::machine::Phase;

use super::CustomStateMachine;
use super::calls::find_state;
use crate::brain::raw;

#[godot_api(secondary)]
impl CustomStateMachine {
    /// Whether `state` is active: a name, a path such as `Fight/Strike`, or the state's node. A
    /// nested machine is active whenever one of its states is.
    #[func(gd_self)]
    fn is_in_state(this: Gd<Self>, state: Variant) -> bool {
        Self::awake(&this).is_some_and(|runtime| {
            let found = find_state(&runtime, &this, &state);
            runtime.machine.settle(&runtime);
            found.is_some_and(|state| runtime.machine.is_active(state))
        })
    }

    /// Whether it has started and not stopped. A nested machine runs while it is an active state.
    #[func]
    fn is_running(&self) -> bool {
        let machine = &self.runtime.machine;
        self.is_own_thread() && machine.phase() == Phase::Running && machine.is_active(self.key)
    }

    /// The path to the innermost active state, such as `Fight/Strike`, or an empty text. With
    /// parallel states, it is the first of `get_active_paths()`.
    #[func]
    fn get_active_path(&self) -> GString {
        self.get_active_paths().get(0).unwrap_or_default()
    }

    /// The path to each innermost active state: one for each parallel region.
    #[func]
    fn get_active_paths(&self) -> PackedStringArray {
        if !self.is_own_thread() {
            return PackedStringArray::new();
        }
        let chart = self.runtime.chart();
        let path = |state: Key| {
            let (own, state) = (chart.index_of(self.key)?, chart.index_of(state)?);
            let is_inside = chart.is_inside(state, own);
            is_inside.then(|| GString::from(chart.path_from(own, state)))
        };
        let innermost = self.runtime.machine.innermost(self.key);
        innermost.into_iter().filter_map(path).collect()
    }

    /// The last 32 changes of the whole nest, oldest first. Each is a dictionary:
    ///
    /// - `number`: counts up from 1.
    /// - `time`: the machine's seconds.
    /// - `from`, `to`: paths from the outermost machine, or empty.
    /// - `cause`: `start`, `stop`, `change_state`, `event`, `condition`, `delay`, `load` or `edit`.
    /// - `detail`: the event's name or the condition's text.
    /// - `transition`: the path to the [WitsTransition] from the outermost machine, or empty.
    #[func]
    fn get_history(&self) -> Array<VarDictionary> {
        if !self.is_own_thread() {
            return Array::new();
        }
        let changes = self.runtime.machine.history().into_iter().map(|change| {
            let transition = change.why.transition.map(|key| self.path_from_root(key));
            vdict! {
                "number" => change.number.cast_signed(),
                "time" => change.time,
                "from" => &*change.from,
                "to" => &*change.to,
                "cause" => change.why.cause.name(),
                "detail" => change.why.detail.as_deref().unwrap_or_default(),
                "transition" => &transition.unwrap_or_default(),
            }
        });
        changes.collect()
    }

    /// The whole nest as plain data, for drawing it. It works in the editor too. Paths start at the
    /// outermost machine, whose own path is empty.
    ///
    /// `states` holds that machine and then each state in tree order, as `{path, name, parent, type,
    /// entry, active, problems}`. `type` is `state`, `machine` or `parallel`, and `entry` is the path
    /// of the state that a machine starts in.
    ///
    /// `transitions` holds `{path, from, to, event, condition, delay, delay_max, time_left,
    /// problems}` in order of priority. `to` is empty when it names no state.
    #[func]
    fn get_graph(&self) -> VarDictionary {
        if !self.is_own_thread() {
            return VarDictionary::new();
        }
        let chart = self.runtime.chart();
        let machine = &self.runtime.machine;
        let path = |state: Option<usize>| state.map_or("", |at| &*chart.states[at].path);
        let states = chart.states.iter().map(|state| {
            let (kind, entry) = match state.spec.kind {
                Kind::Leaf => ("state", None),
                Kind::Parallel => ("parallel", None),
                Kind::Exclusive => ("machine", state.entry.or(state.children.first().copied())),
            };
            vdict! {
                "path" => &*state.path,
                "name" => &*state.spec.name,
                "parent" => path(state.parent),
                "type" => kind,
                "entry" => path(entry),
                "active" => machine.is_active(state.spec.key),
                "problems" => &problems(&chart, state.spec.key),
            }
        });
        let transitions = chart.transitions.iter().map(|transition| {
            let spec = &transition.spec;
            vdict! {
                "path" => &self.path_from_root(spec.key),
                "from" => path(Some(transition.source)),
                "to" => path(transition.target),
                "event" => &*spec.event,
                "condition" => &*spec.condition,
                "delay" => spec.delay,
                "delay_max" => spec.delay_max,
                "time_left" => machine.time_left(spec.key).unwrap_or(-1.0),
                "problems" => &problems(&chart, spec.key),
            }
        });
        vdict! {
            "states" => &states.collect::<Array<VarDictionary>>(),
            "transitions" => &transitions.collect::<Array<VarDictionary>>(),
        }
    }
}

impl CustomStateMachine {
    fn path_from_root(&self, key: Key) -> GString {
        let ends = self.runtime.root().zip(raw::node(key));
        let ends = ends.filter(|(root, node)| root.is_ancestor_of(node));
        ends.map(|(root, node)| GString::from(&root.get_path_to(&node)))
            .unwrap_or_default()
    }
}

fn problems<G>(chart: &Chart<G>, key: Key) -> PackedStringArray {
    super::sentences(chart.problems_of(key))
}
