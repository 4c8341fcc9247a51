//! What a machine is doing, and why.

use godot::prelude::*;
use wits_core::brain::chart::{Chart, Key, Kind};
use wits_core::brain::machine::{Phase, Region};

use super::StateMachine;
use crate::brain::payload::Payload;
use crate::brain::runtime::Runtime;
use crate::brain::{key, task};
use crate::scene::{Result, report};

impl StateMachine {
    pub(super) fn region(&self) -> Option<Region<Payload>> {
        self.with_runtime(|runtime| runtime.machine.region(self.key()))
    }

    pub(super) fn is_in_state(&self, state: Variant) -> Result<bool> {
        let Some(runtime) = self.awake() else {
            return Ok(false);
        };
        let found = self.find_state(&runtime, &state);
        runtime.machine.settle(&runtime);
        Ok(runtime.machine.is_active(found?))
    }

    pub(super) fn has_started(&self) -> bool {
        let machine = &self.runtime().machine;
        machine.phase() == Phase::Running && machine.is_active(self.key())
    }

    pub(super) fn state_list(&self) -> VarDictionary {
        let chart = self.runtime().chart();
        let own = chart.index_of(self.key()).into_iter();
        let children = own.flat_map(|own| &chart.states[own].children);
        let nodes = children.filter_map(|&child| key::node(chart.key_of(child)));
        let mut list = VarDictionary::new();
        for node in nodes {
            list.set(&GString::from(&node.get_name()), &node);
        }
        list
    }

    pub(super) fn active_paths(&self) -> PackedStringArray {
        let runtime = self.runtime();
        let chart = runtime.chart();
        let path = |state: Key| {
            let (own, state) = (chart.index_of(self.key())?, chart.index_of(state)?);
            let is_inside = chart.is_inside(state, own);
            is_inside.then(|| GString::from(chart.path_from(own, state)))
        };
        let innermost = runtime.machine.innermost(self.key());
        innermost.into_iter().filter_map(path).collect()
    }

    pub(super) fn history(&self) -> Array<VarDictionary> {
        let changes = self.runtime().machine.history().into_iter().map(|change| {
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

    pub(super) fn graph(&self) -> VarDictionary {
        let runtime = self.runtime();
        let (chart, machine) = (runtime.chart(), &runtime.machine);
        let path = |state: Option<usize>| state.map_or("", |at| &*chart.states[at].path);
        let states = chart.states.iter().map(|state| {
            let (kind, entry) = match state.spec.kind {
                Kind::Leaf => ("state", None),
                Kind::Task => ("task", None),
                Kind::Parallel => ("parallel", None),
                Kind::Exclusive => ("machine", state.entry.or(state.children.first().copied())),
            };
            let mut described = vdict! {
                "path" => &*state.path,
                "name" => &*state.spec.name,
                "parent" => path(state.parent),
                "type" => kind,
                "entry" => path(entry),
                "active" => machine.is_active(state.spec.key),
                "problems" => &problems(&chart, state.spec.key),
            };
            if let Some(task) = task::describe(&runtime, &chart, state.spec.key) {
                described.set("task", &task);
            }
            described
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

    pub(super) fn path_from_root(&self, key: Key) -> GString {
        let ends = self.runtime().root_node().zip(key::node(key));
        let ends = ends.filter(|(root, node)| root.is_ancestor_of(node));
        ends.map(|(root, node)| GString::from(&root.get_path_to(&node)))
            .unwrap_or_default()
    }
}

fn problems(chart: &Chart<Runtime>, key: Key) -> PackedStringArray {
    let problems = chart.problems_of(key);
    problems.iter().map(|it| report::sentence(it)).collect()
}
