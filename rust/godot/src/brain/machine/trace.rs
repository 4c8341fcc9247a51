//! The trace of a machine, in words and plain data. It runs no script and asks no condition.

use glam::Vec3;
use godot::prelude::*;
use wits_core::brain::chart::{Chart, Key};
use wits_core::brain::expression::Value;
use wits_core::brain::trace::{Falsehood, Notes, Refusal, Scores, Trace};
use wits_core::brain::tree::{Flow, Pick, Status, Tree};

use super::StateMachine;
use crate::brain::key;
use crate::brain::runtime::Runtime;

/// How many characters of a value's text are told.
const LONGEST_TEXT: usize = 40;

impl StateMachine {
    pub fn set_traced(&self, is_traced: bool) {
        self.runtime().machine.set_traced(is_traced);
    }

    /// It is empty unless the machine is traced. A query's places are left out when `known_query`
    /// is its number.
    pub fn describe_trace(&self, known_query: i64) -> VarDictionary {
        let runtime = self.runtime();
        let (chart, machine) = (runtime.machine.running_chart(), &runtime.machine);
        let clock = machine.context().clock();
        let described = machine.with_trace(|trace| {
            trace.tasks.retain(|key, _| chart.index_of(*key).is_some());
            let mut described = vdict! {
                "clock" => clock,
                "tasks" => &tasks(trace, &chart, clock),
                "transitions" => &self.transitions(trace, &chart, &runtime),
            };
            if let Some((key, scores)) = &trace.query
                && i64::from(trace.query_count) != known_query
                && let Some(state) = chart.index_of(*key)
            {
                let mut query = query(scores);
                query.set("number", trace.query_count);
                query.set("path", &*chart.states[state].path);
                described.set("query", &query);
            }
            described
        });
        described.unwrap_or_default()
    }

    /// The transitions of the active states that wait, by their paths.
    fn transitions(
        &self,
        trace: &mut Trace,
        chart: &Chart<Runtime>,
        runtime: &Runtime,
    ) -> VarDictionary {
        let (mut described, mut kept) = (VarDictionary::new(), Vec::new());
        for transition in &chart.transitions {
            let spec = &transition.spec;
            kept.push(spec.condition.trim());
            if !runtime.machine.is_active(chart.key_of(transition.source)) {
                continue;
            }
            let mut facts = VarDictionary::new();
            if let Some(seconds) = runtime.machine.time_left(spec.key) {
                facts.set("time_left", seconds);
            } else if let Some((at, Some(falsehood))) = trace.conditions.get(spec.condition.trim())
            {
                facts.set("shut", &*in_words(falsehood));
                facts.set("asked_at", *at);
            } else {
                continue;
            }
            described.set(&self.path_from_root(spec.key), &facts);
        }
        kept.sort_unstable();
        (trace.conditions).retain(|text, _| kept.binary_search(&&**text).is_ok());
        described
    }
}

/// What is known of each task, by its path. Times are on the machine's clock.
fn tasks(trace: &Trace, chart: &Chart<Runtime>, clock: f64) -> VarDictionary {
    let (mut described, none) = (VarDictionary::new(), Notes::default());
    for state in &chart.states {
        let notes = trace.tasks.get(&state.spec.key).unwrap_or(&none);
        let facts = task(chart, state.spec.key, notes, clock);
        if let Some(facts) = facts.filter(|it| !it.is_empty()) {
            described.set(&*state.path, &facts);
        }
    }
    described
}

fn task(chart: &Chart<Runtime>, key: Key, notes: &Notes, clock: f64) -> Option<VarDictionary> {
    let (tree, node) = Tree::holding(chart, key)?;
    let (mut facts, is_running) = (VarDictionary::new(), tree.status(node) == Status::Running);
    if is_running {
        facts.set("entered_at", tree.entered_at(node));
        facts.set("is_held", !tree.rules(node).interruptible);
    }
    let (cooldown, parent) = (tree.cooldown_left(node, clock), tree.parent(node));
    let flow = parent.map(|it| tree.rules(it).flow);
    if cooldown > 0.0 && !is_running {
        facts.set("shut", &*format!("cooldown, {cooldown:.1} s left"));
        facts.set("asked_at", clock);
    } else if let Some((at, refusal)) = &notes.gate {
        facts.set("shut", &*reason(refusal, &notes.remark));
        facts.set("asked_at", *at);
    } else if matches!(flow, Some(Flow::Selector(_))) && tree.status(node) == Status::Failed {
        facts.set(
            "shut",
            "it failed, and waits for its gate to close and open",
        );
        facts.set("asked_at", clock);
    }
    if let (Some((at, score)), Some(Flow::Selector(Pick::Best | Pick::Random))) =
        (notes.score, flow)
    {
        facts.set("score", score);
        facts.set("scored_at", at);
    }
    if let Some((at, status)) = notes.end {
        let is_aborted = status == Status::Idle;
        facts.set(
            "result",
            if is_aborted {
                "interrupted"
            } else {
                status.name()
            },
        );
        facts.set("ended_at", at);
    }
    if !notes.remark.is_empty() {
        facts.set("remark", &*notes.remark);
    }
    Some(facts)
}

fn reason(refusal: &Refusal, remark: &str) -> String {
    match refusal {
        Refusal::Mistake => "an expression of it has a mistake",
        Refusal::Condition(falsehood) => return in_words(falsehood),
        Refusal::CanRun => "can_run() is false",
        Refusal::FirstChild => "its first child cannot run",
        Refusal::AllChildren => "no child can be picked",
        Refusal::NothingFound if !remark.is_empty() => remark,
        Refusal::NothingFound => "it finds nothing",
        Refusal::NothingToDo => "all its goals hold",
        Refusal::StillSearching => "it is still searching",
    }
    .into()
}

/// The values come first, because a box shows the condition anyway and may cut this short.
fn in_words(Falsehood { part, inputs }: &Falsehood) -> String {
    let values = inputs.iter().filter_map(|(name, value)| {
        let value = value.as_ref()?;
        Some(format!("{name} is {}", value_in_words(value)))
    });
    let values = values.collect::<Vec<_>>().join(", ");
    match inputs.as_slice() {
        [] | [(_, None)] => format!("{part} is false"),
        [(name, _)] if name == part => values,
        _ => format!("{values}, so {part} is false"),
    }
}

fn value_in_words(value: &Value) -> String {
    match value {
        Value::Null | Value::Other(_) => "null".into(),
        Value::Bool(flag) => flag.to_string(),
        Value::Int(number) => number.to_string(),
        Value::Float(number) => number_in_words(*number),
        Value::Text(text) => format!("{:?}", String::from_iter(text.chars().take(LONGEST_TEXT))),
        Value::Point2(it) => format!("({:.1}, {:.1})", it.x, it.y),
        Value::Point3(it) => format!("({:.1}, {:.1}, {:.1})", it.x, it.y, it.z),
        Value::Node(node) => {
            key::node(*node).map_or("an object".into(), |it| it.get_name().to_string())
        }
    }
}

fn number_in_words(number: f64) -> String {
    match number.abs() {
        f64::INFINITY => number.to_string().to_uppercase(),
        0.0 | 0.01..1e9 => ((number * 100.0).round() / 100.0).to_string(),
        _ => format!("{number:.2e}"),
    }
}

/// The places are seen from above.
fn query(scores: &Scores) -> VarDictionary {
    let flat = |point: &Vec3| Vector2::new(point.x, point.z);
    vdict! {
        "origin" => flat(&scores.origin),
        "passed" => &PackedVector2Array::from_iter(scores.passed.iter().map(|it| flat(&it.0))),
        "scores" => &PackedFloat64Array::from_iter(scores.passed.iter().map(|it| it.1)),
        "dropped" => &PackedVector2Array::from_iter(scores.dropped.iter().map(flat)),
    }
}
