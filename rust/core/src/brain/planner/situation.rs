//! What a domain reads from the game, and trying actions on a copy of that.

use smallvec::SmallVec;

use super::compile::{Change, Cost, Domain, Needs, Step, Test};
use super::word::{Others, Word};
use crate::brain::expression::{Comparison, Input, Node, Operator, Reader, Scope, Source, Value};

/// A step is never quite free, so that the cheapest plan holds no needless one.
const LEAST_COST: f64 = 1e-6;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Situation {
    pub(super) start: SmallVec<[Word; 16]>,
    pub(super) fixed: Vec<Value>,
    pub(super) others: Others,
    /// For each step: its cost, the least that it can cost if that varies, or else why it is out.
    pub(super) costs: SmallVec<[Result<f32, Unusable>; 24]>,
    /// The first of the goal's facts that is false.
    pub(super) false_fact: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unusable {
    FalseFact(u16),
    NotReady,
    NoCost,
}

impl Situation {
    /// `is_ready` says of an action whether all but its condition lets it run. It may run scripts.
    pub fn read<S: Source>(
        domain: &Domain,
        reader: &mut Reader<S>,
        mut is_ready: impl FnMut(usize) -> bool,
    ) -> Self {
        let mut read = Self::default();
        for key in &domain.variables {
            let value = reader.source.key(key).unwrap_or_default();
            read.start.push(read.others.word(&value));
        }
        read.fixed.resize(domain.fixed.len(), Value::Null);
        read.false_fact = read.read_needs(domain, &domain.goal, reader);
        for step in &domain.steps {
            let cost = match (read.read_needs(domain, &step.needs, reader), &step.cost) {
                (Some(fact), _) => Err(Unusable::FalseFact(fact)),
                _ if !is_ready(step.action) => Err(Unusable::NotReady),
                (None, Cost::Fixed(cost)) => usable(cost.number(reader)).ok_or(Unusable::NoCost),
                (None, Cost::Varying(_)) => Ok(LEAST_COST),
            };
            read.costs.push(cost.map(|cost| cost as f32));
        }
        read
    }

    fn read_needs(
        &mut self,
        domain: &Domain,
        needs: &Needs,
        scope: &mut impl Scope,
    ) -> Option<u16> {
        let false_fact = needs.facts.iter().position(|fact| !fact.holds(scope));
        for at in needs.fixed.clone().filter(|_| false_fact.is_none()) {
            let fixed = &domain.fixed[at];
            self.fixed[at] = match fixed.is_flag {
                true => Value::Bool(fixed.node.holds(scope)),
                false => fixed.node.value(scope),
            };
        }
        false_fact.map(|at| at as u16)
    }

    /// Whether the two have the same plans, though perhaps at other costs.
    pub fn has_same_plans(&self, other: &Self) -> bool {
        let mut costs = self.costs.iter().zip(&other.costs);
        (&self.start, &self.fixed, &self.others) == (&other.start, &other.fixed, &other.others)
            && self.false_fact == other.false_fact
            && costs.all(|(a, b)| a.is_ok() == b.is_ok())
    }

    /// Whether each of these actions can run in turn, and the goal then holds.
    pub fn allows(&mut self, domain: &Domain, actions: &[usize]) -> bool {
        let mut state = self.start.clone();
        for &action in actions {
            let Ok(at) = domain.steps.binary_search_by_key(&action, |it| it.action) else {
                return false;
            };
            if self.cost_of(domain, at, &state).is_none() {
                return false;
            }
            self.apply(&domain.steps[at], &mut state);
        }
        self.false_fact.is_none() && self.passes_all(&domain.goal, &state)
    }

    /// `None` when the step cannot run in `state`.
    #[inline]
    pub(super) fn cost_of(&self, domain: &Domain, at: usize, state: &[Word]) -> Option<f64> {
        let (step, least) = (&domain.steps[at], self.costs[at].ok()?);
        match &step.cost {
            _ if !self.passes_all(&step.needs, state) => None,
            Cost::Fixed(_) => Some(least.into()),
            Cost::Varying(cost) => usable(self.value_of(cost, state).number()),
        }
    }

    #[inline]
    pub(super) fn passes_all(&self, needs: &Needs, state: &[Word]) -> bool {
        needs.tests.iter().all(|test| self.passes(test, state))
    }

    #[inline(always)]
    pub(super) fn passes(&self, test: &Test, state: &[Word]) -> bool {
        match test {
            Test::Flag(variable, wanted) => self.others.is_truthy(state[*variable]) == *wanted,
            Test::Number(variable, how, limit) => self.compares(state[*variable], *how, *limit),
            Test::Other(node, _) => self.value_of(node, state).is_truthy(),
        }
    }

    #[inline(always)]
    pub(super) fn compares(&self, word: Word, how: Comparison, limit: f64) -> bool {
        let number = word.number();
        match how {
            _ if number.is_nan() => self.compares_other(word, how, limit),
            Comparison::GreaterOrEqual => number >= limit,
            Comparison::Greater => number > limit,
            Comparison::LessOrEqual => number <= limit,
            Comparison::Less => number < limit,
            Comparison::Equal => number == limit,
            Comparison::NotEqual => number != limit,
        }
    }

    #[inline(never)]
    fn compares_other(&self, word: Word, how: Comparison, limit: f64) -> bool {
        how.holds(&self.others.value(word), &Value::Float(limit))
    }

    #[inline]
    pub(super) fn apply(&mut self, step: &Step, state: &mut [Word]) {
        for (variable, change) in &step.changes {
            let old = state[*variable];
            state[*variable] = match change {
                Change::Set(word) => *word,
                Change::Add(amount) if old == Word::NULL => Word::of(*amount),
                Change::Add(amount) if !old.number().is_nan() => Word::of(old.number() + amount),
                Change::Add(amount) => {
                    let old = self.others.value(old);
                    (self.others).word(&Operator::Add.on_values(&old, &Value::Float(*amount)))
                }
                Change::Other(node) => {
                    let value = self.value_of(node, state);
                    self.others.word(&value)
                }
            };
        }
    }

    #[inline(never)]
    fn value_of(&self, node: &Node, state: &[Word]) -> Value {
        struct Imagined<'a>(&'a Situation, &'a [Word], Value);

        impl Scope for Imagined<'_> {
            fn read(&mut self, input: &Input) -> &Value {
                let Self(situation, state, passing) = self;
                let Some(word) = state.get(input.id() as usize) else {
                    return &situation.fixed[input.id() as usize - state.len()];
                };
                *passing = situation.others.value(*word);
                passing
            }
        }

        node.value(&mut Imagined(self, state, Value::Null))
    }
}

/// A cost that is null or infinite rules its action out.
#[inline]
fn usable(cost: f64) -> Option<f64> {
    (cost < f64::from(f32::MAX)).then(|| cost.max(LEAST_COST))
}
