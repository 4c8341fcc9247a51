//! Turns a goal and its actions into tests and changes of numbered variables.
//!
//! A variable is a key that matters to the goal and that some action writes. Every other part of an
//! expression is fixed: it is read once, and keeps that value through the search.

use super::word::Word;
use crate::brain::expression::{
    Comparison, Effect, Expression, Input, Node, Operator, Symbol, Value,
};

/// An action as its author declared it. No cost means 1.
#[derive(Clone, Copy, Default)]
pub struct Action<'a> {
    pub condition: Option<&'a Expression>,
    pub cost: Option<&'a Expression>,
    pub effect: Option<&'a Effect>,
}

#[derive(Default)]
pub struct Domain {
    pub(super) variables: Vec<Symbol>,
    /// In a compiled node, the inputs are numbered: first the variables, and then these.
    pub(super) fixed: Vec<Fixed>,
    pub(super) goal: Needs,
    /// Only the actions that can matter to the goal.
    pub(super) steps: Vec<Step>,
    reads_only_keys: bool,
}

pub(super) struct Fixed {
    pub node: Node,
    /// Whether only its truth is used, so that a change of its value alone means nothing.
    pub is_flag: bool,
}

/// A condition, split at each `and`.
#[derive(Default)]
pub(super) struct Needs {
    /// The parts that read no variable.
    pub facts: Vec<Node>,
    pub tests: Vec<Test>,
    /// Each test as it was written.
    pub texts: Vec<String>,
    /// The range of [`Domain::fixed`] that the tests read, and for a step its changes and its cost.
    pub fixed: std::ops::Range<usize>,
}

pub(super) struct Step {
    /// Its position among the declared actions.
    pub action: usize,
    pub needs: Needs,
    pub changes: Vec<(usize, Change)>,
    pub cost: Cost,
}

pub(super) enum Test {
    Flag(usize, bool),
    Number(usize, Comparison, f64),
    /// With the variables that it reads.
    Other(Box<Node>, Vec<usize>),
}

pub(super) enum Change {
    Set(Word),
    Add(f64),
    Other(Box<Node>),
}

pub(super) enum Cost {
    Fixed(Node),
    Varying(Node),
}

impl Domain {
    pub fn new(goal: &Expression, actions: &[Action]) -> Self {
        let (variables, is_relevant) = find_relevant(goal, actions);
        let mut domain = Self {
            variables,
            reads_only_keys: goal.reads_only_keys(),
            ..Self::default()
        };
        domain.goal = domain.needs(Some(goal));
        for (at, action) in actions
            .iter()
            .enumerate()
            .filter(|(at, _)| is_relevant[*at])
        {
            let step = domain.step(at, action);
            domain.steps.push(step);
            let mut read = action.condition.into_iter().chain(action.cost);
            domain.reads_only_keys &= read.all(Expression::reads_only_keys);
        }
        domain
    }

    /// Whether a situation is quick to read.
    pub fn reads_only_keys(&self) -> bool {
        self.reads_only_keys
    }

    /// The positions of the actions that can matter to the goal.
    pub fn relevant_actions(&self) -> impl Iterator<Item = usize> {
        self.steps.iter().map(|step| step.action)
    }

    fn step(&mut self, at: usize, action: &Action) -> Step {
        let mut needs = self.needs(action.condition);
        let mut changes = Vec::new();
        for assignment in action.effect.iter().flat_map(|it| &it.assignments) {
            if let Some(variable) = self.variables.iter().position(|it| *it == assignment.key) {
                changes.push((variable, self.change(variable, &assignment.value)));
            }
        }
        let cost = match action.cost.map(|cost| &cost.root) {
            None => Cost::Fixed(Node::Constant(Value::Int(1))),
            Some(cost) if self.variables_in(cost).is_empty() => Cost::Fixed(cost.clone()),
            Some(cost) => Cost::Varying(self.numbered(cost, false)),
        };
        needs.fixed.end = self.fixed.len();
        Step {
            action: at,
            needs,
            changes,
            cost,
        }
    }

    fn needs(&mut self, condition: Option<&Expression>) -> Needs {
        let (mut needs, first) = (Needs::default(), self.fixed.len());
        for part in condition.iter().flat_map(|it| it.root.conjuncts()) {
            let read = self.variables_in(part);
            if read.is_empty() {
                needs.facts.push(part.clone());
            } else {
                needs.tests.push(self.test(part, read));
                needs.texts.push(part.to_string());
            }
        }
        needs.fixed = first..self.fixed.len();
        needs
    }

    fn test(&mut self, node: &Node, read: Vec<usize>) -> Test {
        match node {
            Node::Input(_) => return Test::Flag(read[0], true),
            Node::Not(inner) if matches!(**inner, Node::Input(_)) => {
                return Test::Flag(read[0], false);
            }
            Node::Compare(how, sides) => {
                if let [Node::Input(_), limit] = &**sides
                    && let Some(limit) = number_in(limit)
                {
                    return Test::Number(read[0], *how, limit);
                }
            }
            _ => {}
        }
        Test::Other(Box::new(self.numbered(node, true)), read)
    }

    fn change(&mut self, variable: usize, value: &Node) -> Change {
        if let Some(word) = value.constant().and_then(Word::plain) {
            return Change::Set(word);
        }
        if let Node::Chain(first, rest) = value
            && let (Node::OrZero(old), [(operator, amount)]) = (&**first, &**rest)
            && self.variable_of(old) == Some(variable)
            && let Some(amount) = number_in(amount).filter(|it| it.is_finite())
        {
            match operator {
                Operator::Add => return Change::Add(amount),
                Operator::Subtract => return Change::Add(-amount),
                _ => {}
            }
        }
        Change::Other(Box::new(self.numbered(value, false)))
    }

    fn variable_of(&self, input: &Input) -> Option<usize> {
        let key = input.key()?;
        self.variables.iter().position(|it| it == key)
    }

    fn variables_in(&self, node: &Node) -> Vec<usize> {
        let mut read = Vec::new();
        node.for_each_input(&mut |input| read.extend(self.variable_of(input)));
        read
    }

    /// A copy of `node` with numbered inputs, in which each part without a variable is one input.
    fn numbered(&mut self, node: &Node, is_flag: bool) -> Node {
        let read = self.variables_in(node);
        let mut all = |parts: &[Node], is_flag| -> Box<[Node]> {
            parts.iter().map(|it| self.numbered(it, is_flag)).collect()
        };
        match (node, read.first().map(|&at| Input::numbered(at))) {
            (Node::Constant(_), _) => node.clone(),
            (_, None) => {
                let node = node.clone();
                self.fixed.push(Fixed { node, is_flag });
                Node::Input(Input::numbered(self.variables.len() + self.fixed.len() - 1))
            }
            (Node::Input(_), Some(input)) => Node::Input(input),
            (Node::OrZero(_), Some(input)) => Node::OrZero(input),
            (Node::Ramp(_, ends), Some(input)) => Node::Ramp(input, *ends),
            (Node::All(parts), _) => Node::All(all(parts, true)),
            (Node::Any(parts), _) => Node::Any(all(parts, true)),
            (Node::Math(math, parts), _) => Node::Math(*math, all(parts, false)),
            (Node::Not(inner), _) => Node::Not(Box::new(self.numbered(inner, true))),
            (Node::Compare(how, sides), _) => {
                let sides = sides.each_ref().map(|it| self.numbered(it, false));
                Node::Compare(*how, Box::new(sides))
            }
            (Node::Chain(first, rest), _) => {
                let first = Box::new(self.numbered(first, false));
                let rest = rest
                    .iter()
                    .map(|(how, it)| (*how, self.numbered(it, false)));
                Node::Chain(first, rest.collect())
            }
        }
    }
}

fn number_in(node: &Node) -> Option<f64> {
    Some(Word::plain(node.constant()?)?.number()).filter(|it| !it.is_nan())
}

/// Works back from the goal. Returns the variables, and for each action whether it writes one.
fn find_relevant(goal: &Expression, actions: &[Action]) -> (Vec<Symbol>, Vec<bool>) {
    fn note(node: &Node, wanted: &mut Vec<Symbol>) {
        node.for_each_input(&mut |input| {
            let new = input.key().filter(|key| !wanted.contains(key));
            wanted.extend(new.cloned());
        });
    }
    let (mut wanted, mut variables) = (Vec::new(), Vec::new());
    let mut is_relevant = vec![false; actions.len()];
    note(&goal.root, &mut wanted);
    let mut next = 0;
    while let Some(key) = wanted.get(next).cloned() {
        for (at, action) in actions.iter().enumerate() {
            let assignments = action.effect.iter().flat_map(|it| &it.assignments);
            for assignment in assignments.filter(|it| it.key == key) {
                if variables.last() != Some(&key) {
                    variables.push(key.clone());
                }
                note(&assignment.value, &mut wanted);
                if !std::mem::replace(&mut is_relevant[at], true) {
                    let read = action.condition.into_iter().chain(action.cost);
                    read.for_each(|it| note(&it.root, &mut wanted));
                }
            }
        }
        next += 1;
    }
    (variables, is_relevant)
}
