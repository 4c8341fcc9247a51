//! What a machine has found out while a debugger watches it.
//!
//! A debugger asks nothing itself, because a condition may call a getter and `can_run()` may count
//! its calls. It only reads these notes of the answers that the machine got for its own use.

use std::rc::Rc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::chart::Key;
use super::expression::{Expression, Input, Scope, Value};
use super::tree::Status;

/// How many inputs of one false condition are kept.
const MOST_INPUTS: usize = 8;

#[derive(Default)]
pub struct Trace {
    pub tasks: FxHashMap<Key, Notes>,
    /// This holds the latest answer of each transition's condition, by its text.
    pub conditions: FxHashMap<Box<str>, Timed<Option<Falsehood>>>,
    /// This holds the query that ended last, with its candidates.
    pub query: Option<(Key, Rc<Scores>)>,
    /// This counts the queries that have ended.
    pub query_count: u32,
}

/// A fact, with the machine's clock when it was found.
pub type Timed<T> = (f64, T);

/// The latest answers about one task.
#[derive(Default)]
pub struct Notes {
    /// It is `None` when the gate was open, or has not been asked.
    pub gate: Option<Timed<Refusal>>,
    pub score: Option<Timed<f64>>,
    /// `Idle` means that something else took over.
    pub end: Option<Timed<Status>>,
    /// This is what its kind has to say, such as a planner's goal.
    pub remark: String,
}

/// Why a gate is shut, apart from a cooldown, which the tree can tell at any time.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    Mistake,
    Condition(Falsehood),
    CanRun,
    FirstChild,
    AllChildren,
    NothingFound,
    NothingToDo,
    StillSearching,
}

/// The first false part of a condition.
#[derive(Clone, Debug, PartialEq)]
pub struct Falsehood {
    pub part: String,
    /// These are the inputs that the part has read. A value that the host owns is left out, since
    /// holding it would keep it alive.
    pub inputs: Vec<(String, Option<Value>)>,
}

/// The candidates of one query.
#[derive(Default)]
pub struct Scores {
    /// The pick comes first, and the others follow from the best down.
    pub passed: Vec<(Vec3, f64)>,
    pub dropped: Vec<Vec3>,
    /// This is where the agent stood.
    pub origin: Vec3,
}

/// Evaluates `condition` with the very reads that [`Expression::holds`] makes.
pub fn find_falsehood(condition: &Expression, scope: &mut impl Scope) -> Option<Falsehood> {
    condition.root.conjuncts().into_iter().find_map(|part| {
        let mut witness = Witness {
            scope,
            inputs: Vec::new(),
        };
        (!part.holds(&mut witness)).then(|| Falsehood {
            part: part.to_string(),
            inputs: witness.inputs,
        })
    })
}

struct Witness<'a, S> {
    scope: &'a mut S,
    inputs: Vec<(String, Option<Value>)>,
}

impl<S: Scope> Scope for Witness<'_, S> {
    fn read(&mut self, input: &Input) -> &Value {
        let (value, name) = (self.scope.read(input), input.to_string());
        if self.inputs.len() < MOST_INPUTS && self.inputs.iter().all(|it| it.0 != name) {
            let is_plain = !matches!(value, Value::Other(_));
            self.inputs.push((name, is_plain.then(|| value.clone())));
        }
        value
    }
}

#[cfg(test)]
mod tests {
    use super::super::expression::Usage;
    use super::*;

    /// Each key is worth the length of its name.
    #[derive(Default)]
    struct Lengths(Vec<String>, Value);

    impl Scope for Lengths {
        fn read(&mut self, input: &Input) -> &Value {
            self.0.push(input.to_string());
            self.1 = Value::Int(input.to_string().len() as i64);
            &self.1
        }
    }

    #[test]
    fn it_names_the_first_false_part_and_reads_what_a_plain_evaluation_reads() {
        for (text, part) in [
            ("a == 1 and (bb > 5 and ccc > 0)", Some("bb > 5")),
            ("a > 1 or bb > a + 1", Some("(a > 1) or (bb > (a + 1))")),
            ("not a and bb", Some("not a")),
            ("(a or bb) and ccc == 3", None),
        ] {
            let condition = Expression::parse(text, Usage::Task).unwrap().unwrap();
            let (mut plain, mut traced) = (Lengths::default(), Lengths::default());
            let found = find_falsehood(&condition, &mut traced);
            assert_eq!(found.is_none(), condition.holds(&mut plain));
            assert_eq!(found.as_ref().map(|it| &*it.part), part);
            assert_eq!(traced.0, plain.0);
        }
    }
}
