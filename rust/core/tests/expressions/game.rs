//! A small game for expressions to read.

use std::collections::HashMap;

use glam::Vec2;
use wits_core::brain::expression::{
    Expression, Reader, Source, Symbol, Usage, Value, WorldFunction,
};

const AGENT: u64 = 7;

#[derive(Default)]
pub struct Game {
    pub values: HashMap<String, Value>,
    pub questions: usize,
}

impl Source for Game {
    fn key(&mut self, key: &Symbol) -> Option<Value> {
        self.values.get(key.name()).cloned()
    }

    fn set_key(&mut self, key: &Symbol, value: &Value) {
        self.values.insert(key.name().into(), value.clone());
    }

    fn agent(&mut self) -> Value {
        self.values
            .get("agent")
            .cloned()
            .unwrap_or(Value::Node(AGENT))
    }

    fn own_agent(&mut self) -> Value {
        Value::Node(AGENT)
    }

    fn property(&mut self, _: &Value, name: &Symbol) -> Option<Value> {
        match name.name() {
            "health" => Some(Value::Int(40)),
            "velocity" => Some(Value::Point2(Vec2::new(3.0, -4.0))),
            _ => None,
        }
    }

    fn is_in_state(&mut self, path: &Symbol) -> bool {
        path.name() == "Legs/Run"
    }

    fn ask_world(&mut self, function: WorldFunction, arguments: &[Value]) -> Value {
        self.questions += usize::from(function != WorldFunction::LeastWalk);
        // A candidate that is a number has made-up walks and lines of sight.
        match (function, &arguments[1]) {
            (WorldFunction::Sees, Value::Int(it)) => Value::Bool(it % 3 == 0),
            (WorldFunction::LeastWalk, Value::Int(it)) => Value::Int(*it),
            (WorldFunction::Walk, Value::Int(it)) if it % 7 == 1 => Value::Float(f64::INFINITY),
            (WorldFunction::Walk, Value::Int(it)) => Value::Int(it + it * 7 % 5),
            _ => Value::Int(arguments.len() as i64),
        }
    }
}

pub fn reader(values: &[(&str, Value)]) -> Reader<Game> {
    let values = values.iter().map(|(key, it)| ((*key).into(), it.clone()));
    Reader::new(Game {
        values: values.collect(),
        questions: 0,
    })
}

pub fn parse(text: &str, usage: Usage) -> Expression {
    Expression::parse(text, usage).unwrap().unwrap()
}
