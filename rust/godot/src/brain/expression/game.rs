//! Answers an expression's questions from one machine and its scene.

use std::ops::{Deref, DerefMut};

use godot::prelude::*;
use wits_core::brain::expression::{self as core, Input, Position, Scope, Source, Symbol};
use wits_core::brain::expression::{Expression, Value, WorldFunction};
use wits_core::brain::trace::find_falsehood;

use super::problems;
use super::value::{from_variant, name_of, to_variant};
use super::world::Surroundings;
use crate::brain::key;
use crate::brain::runtime::Runtime;
use crate::engine;

/// Evaluates any number of expressions, and fetches each input only once until [`forget`].
///
/// A property may have a getter and an error runs the game's loggers, so hold no borrow meanwhile.
///
/// [`forget`]: core::Reader::forget
pub struct Reader<'a>(core::Reader<Game<'a>>);

impl<'a> Reader<'a> {
    #[inline]
    pub fn new(runtime: &'a Runtime) -> Self {
        Self(core::Reader::new(Game::new(runtime)))
    }

    #[inline]
    pub fn holds(&mut self, expression: &Expression) -> bool {
        expression.holds(&mut self.0)
    }

    #[inline]
    pub fn score(&mut self, expression: &Expression) -> f64 {
        expression.score(&mut self.0)
    }

    pub fn value(&mut self, expression: &Expression) -> Value {
        expression.value(&mut self.0)
    }

    pub fn variant(&mut self, expression: &Expression) -> Variant {
        to_variant(&self.value(expression))
    }
}

impl<'a> Deref for Reader<'a> {
    type Target = core::Reader<Game<'a>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Reader<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// Evaluates a single condition. For one that reads only keys, that is quicker than a [`Reader`].
#[inline]
pub fn holds(runtime: &Runtime, condition: &Expression) -> bool {
    struct Keys<'a>(&'a Variant, Value, &'a Runtime);

    impl Scope for Keys<'_> {
        #[inline]
        fn read(&mut self, input: &Input) -> &Value {
            let found = (input.key()).and_then(|key| engine::find_keyed(self.0, &name_of(key).key));
            self.1 = found.map_or(Value::Null, from_variant);
            // A node may be freed, and an array filled.
            if matches!(self.1, Value::Node(_) | Value::Other(_)) {
                self.2.has_read_fickle.set(true);
            }
            &self.1
        }
    }

    #[inline(never)]
    fn holds_in_scene(runtime: &Runtime, condition: &Expression) -> bool {
        Reader::new(runtime).holds(condition)
    }

    #[cold]
    fn holds_traced(runtime: &Runtime, condition: &Expression) -> bool {
        let falsehood = find_falsehood(condition, &mut Reader::new(runtime).0);
        let (holds, machine) = (falsehood.is_none(), &runtime.machine);
        let answer = (machine.context().clock(), falsehood);
        machine.with_trace(|trace| trace.conditions.insert(condition.text().into(), answer));
        holds
    }

    if runtime.is_db_shared.get() || runtime.machine.is_traced() || !condition.reads_only_keys() {
        runtime.has_read_fickle.set(true);
    }
    if runtime.machine.is_traced() {
        return holds_traced(runtime, condition);
    }
    if !condition.reads_only_keys() {
        return holds_in_scene(runtime, condition);
    }
    (runtime.machine.context())
        .read_values(|db| condition.holds(&mut Keys(db, Value::Null, runtime)))
}

pub struct Game<'a> {
    runtime: &'a Runtime,
    surroundings: Option<Box<Surroundings>>,
}

struct AgentKey(Variant);

impl Default for AgentKey {
    fn default() -> Self {
        Self(StringName::from("agent").to_variant())
    }
}

impl<'a> Game<'a> {
    #[inline]
    pub fn new(runtime: &'a Runtime) -> Self {
        Self {
            runtime,
            surroundings: None,
        }
    }

    #[inline]
    pub fn surroundings(&mut self) -> &mut Surroundings {
        let agent = self
            .surroundings
            .is_none()
            .then(|| self.agent_id())
            .flatten();
        (self.surroundings).get_or_insert_with(|| Box::new(Surroundings::of(agent)))
    }

    /// The context knows the agent only once the machine has started.
    fn agent_id(&self) -> Option<InstanceId> {
        match self.runtime.machine.context().agent() {
            Some(agent) => key::id(agent).filter(|id| id.lookup_validity()),
            None => self.runtime.agent().map(|agent| agent.instance_id()),
        }
    }

    #[cold]
    fn complain(&self, about: &str, message: impl std::fmt::Display) {
        let root = key::from_id(self.runtime.root_id);
        self.runtime.report_once(root, &about.into(), message);
    }
}

impl Source for Game<'_> {
    #[inline]
    fn key(&mut self, key: &Symbol) -> Option<Value> {
        self.runtime.value(&name_of(key).key).map(from_variant)
    }

    fn set_key(&mut self, key: &Symbol, value: &Value) {
        // A script's own keys are Strings, and saves tell the two kinds apart.
        (self.runtime).assign(&key.name().to_variant(), &to_variant(value));
    }

    fn agent(&mut self) -> Value {
        match self.runtime.value(&engine::global::<AgentKey>().0) {
            Some(value) => from_variant(value),
            None => self.own_agent(),
        }
    }

    fn own_agent(&mut self) -> Value {
        let known = self.surroundings.as_ref().and_then(|it| it.still_agent());
        (known.or_else(|| self.agent_id())).map_or(Value::Null, |id| Value::Node(key::from_id(id)))
    }

    fn property(&mut self, of: &Value, name: &Symbol) -> Option<Value> {
        let name = &name_of(name).member;
        let found = match of {
            Value::Node(node) => engine::find_property(key::id(*node)?, name),
            _ => engine::find_member(&to_variant(of), name),
        };
        // The engine gives a method for its name, which would always count as true.
        (found.filter(|found| found.get_type() != VariantType::CALLABLE)).map(from_variant)
    }

    fn miss_property(&mut self, name: &Symbol, at: Position) {
        let Value::Node(agent) = self.agent() else {
            return;
        };
        if let Some(agent) = key::node(agent) {
            let (about, mistake) = problems::lack(&agent, name, at);
            self.complain(&about, format_args!("{about}, {mistake}"));
        }
    }

    fn is_in_state(&mut self, path: &Symbol) -> bool {
        let (chart, last) = (self.runtime.chart(), &name_of(path).state);
        let (path, states) = (path.name(), &chart.states);
        let fits = |state: &usize| {
            let rest = states.get(*state).and_then(|it| it.path.strip_suffix(path));
            rest.is_some_and(|rest| rest.ends_with('/'))
        };
        let state = (chart.descend(0, path))
            .or_else(|| Some(last.get()).filter(fits))
            .or_else(|| {
                chart
                    .resolve(0, path)
                    .ok()
                    .inspect(|&state| last.set(state))
            });
        state.is_some_and(|state| self.runtime.machine.is_active(chart.key_of(state)))
    }

    fn ask_world(&mut self, function: WorldFunction, arguments: &[Value]) -> Value {
        let answer = self.surroundings().answer(function, arguments);
        answer.unwrap_or_else(|mistake| {
            // The function that the user wrote is asked next, and complains under its own name.
            if function == WorldFunction::LeastWalk {
                return Value::Null;
            }
            let call = format!("{function:?}()").to_lowercase();
            self.complain(&call, format_args!("{call} in an expression: {mistake}"));
            Value::Null
        })
    }
}
