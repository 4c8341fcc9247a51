//! A* from the present situation, which can stop and go on later.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use super::compile::Domain;
use super::estimate::Estimate;
use super::situation::Situation;
use super::word::Word;

/// All the states together hold at most this many values, which is 128 MB.
const MOST_WORDS: usize = 1 << 24;
/// Most searches fit in this many states without growing.
const USUAL_STATES: usize = 128;
const EMPTY: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// The positions of the actions, in order. It is empty when the goal already holds.
    Plan(Vec<usize>),
    NoPlan,
    /// It gave up after this many states.
    TooManyStates(usize),
}

pub struct Search {
    domain: Rc<Domain>,
    situation: Situation,
    estimate: Estimate,
    max_states: usize,
    /// The variables of each state, one state after another.
    words: Vec<Word>,
    states: Vec<State>,
    /// A hash table of positions in `states`.
    table: Vec<u32>,
    /// The least total first, then the nearest to the goal, then the oldest. The bits of positive
    /// floats are in the order of their values.
    open: BinaryHeap<Reverse<(u64, u32, u32)>>,
}

#[derive(Clone, Copy)]
struct State {
    cost: f64,
    parent: u32,
    step: u32,
    hash: u32,
    is_expanded: bool,
}

impl Search {
    pub fn new(domain: Rc<Domain>, situation: Situation, max_states: usize) -> Self {
        let width = domain.variables.len();
        let mut search = Self {
            estimate: Estimate::new(&domain, &situation),
            max_states: max_states.clamp(1, MOST_WORDS / width.max(1)),
            words: Vec::with_capacity(USUAL_STATES * width),
            states: Vec::with_capacity(USUAL_STATES),
            table: vec![EMPTY; 2 * USUAL_STATES],
            open: BinaryHeap::with_capacity(USUAL_STATES),
            domain,
            situation,
        };
        if search.situation.false_fact.is_none() {
            search.words.extend_from_slice(&search.situation.start);
            search.offer(0.0, EMPTY, 0);
        }
        search
    }

    pub fn into_situation(self) -> Situation {
        self.situation
    }

    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    /// Goes on until it knows the outcome, or has tried as many actions as `budget` had.
    pub fn run(&mut self, budget: &mut usize) -> Option<Outcome> {
        let domain = self.domain.clone();
        let width = domain.variables.len();
        while *budget > 0 {
            let Some(Reverse((_, rest, at))) = self.open.pop() else {
                return Some(Outcome::NoPlan);
            };
            if rest == 0 {
                return Some(Outcome::Plan(self.plan_to(at)));
            }
            if self.states.len() > self.max_states {
                return Some(Outcome::TooManyStates(self.max_states));
            }
            let state = &mut self.states[at as usize];
            if std::mem::replace(&mut state.is_expanded, true) {
                continue;
            }
            let (so_far, own) = (state.cost, at as usize * width..(at as usize + 1) * width);
            for (nth, step) in domain.steps.iter().enumerate() {
                if let Some(cost) = self
                    .situation
                    .cost_of(&domain, nth, &self.words[own.clone()])
                {
                    let end = self.words.len();
                    self.words.extend_from_within(own.clone());
                    self.situation.apply(step, &mut self.words[end..]);
                    self.offer(so_far + cost, at, nth as u32);
                }
            }
            *budget = budget.saturating_sub(domain.steps.len().max(1));
        }
        None
    }

    /// Keeps the state at the end of `words`, if it is new or was reached more cheaply.
    #[inline]
    fn offer(&mut self, cost: f64, parent: u32, step: u32) {
        let width = self.domain.variables.len();
        let (known, new) = self.words.split_at(self.states.len() * width);
        let (hash, mask) = (hash_of(new), self.table.len() - 1);
        let mut place = hash as usize & mask;
        while let Some(old) = self.states.get(self.table[place] as usize)
            && !(old.hash == hash && known[self.table[place] as usize * width..][..width] == *new)
        {
            place = (place + 1) & mask;
        }
        let (mut at, end) = (self.table[place], known.len());
        let is_better = (self.states.get(at as usize)).is_none_or(|old| cost < old.cost);
        let rest = match is_better {
            true => self.estimate.of(&self.domain, &self.situation, new),
            false => f64::INFINITY,
        };
        if at != EMPTY || rest == f64::INFINITY {
            self.words.truncate(end);
        }
        if rest == f64::INFINITY {
            return;
        }
        let state = State {
            cost,
            parent,
            step,
            hash,
            is_expanded: false,
        };
        if at == EMPTY {
            at = self.states.len() as u32;
            self.table[place] = at;
            self.states.push(state);
            if 2 * self.states.len() > self.table.len() {
                self.grow_table();
            }
        } else {
            self.states[at as usize] = state;
        }
        (self.open).push(Reverse((
            (cost + rest).to_bits(),
            (rest as f32).to_bits(),
            at,
        )));
    }

    #[cold]
    fn grow_table(&mut self) {
        self.table = vec![EMPTY; 4 * self.table.len()];
        let mask = self.table.len() - 1;
        for (at, state) in (0..).zip(&self.states) {
            let mut place = state.hash as usize & mask;
            while self.table[place] != EMPTY {
                place = (place + 1) & mask;
            }
            self.table[place] = at;
        }
    }

    fn plan_to(&self, end: u32) -> Vec<usize> {
        let (mut plan, mut state) = (Vec::with_capacity(8), &self.states[end as usize]);
        while let Some(parent) = self.states.get(state.parent as usize) {
            plan.push(self.domain.steps[state.step as usize].action);
            state = parent;
        }
        plan.reverse();
        plan
    }
}

/// Numbers differ in their high bits and flags in their low ones, so both halves are mixed in.
#[inline]
fn hash_of(state: &[Word]) -> u32 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |hash: u64, word: &Word| (hash.rotate_left(29) ^ word.0).wrapping_mul(ODD);
    let hash = state.iter().fold(0, mix);
    ((hash ^ hash >> 32).wrapping_mul(ODD) >> 32) as u32
}
