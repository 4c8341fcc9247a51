//! A planner's goals, compiled for its children, and the latest search for each.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;
use wits_core::brain::chart::Key;
use wits_core::brain::planner::{Action, Domain, Outcome, Search, Situation};

use crate::brain::expression::{self, Effect, Expression};
use crate::brain::task::Cx;
use crate::engine;

pub struct Goals {
    /// Most important first.
    pub list: Vec<Goal>,
    pub children: Vec<Key>,
    pub edition: u64,
}

pub struct Goal {
    pub condition: Rc<Expression>,
    compiled: Rc<Compiled>,
    attempt: Cell<Attempt>,
}

type Parts = (
    Option<Rc<Expression>>,
    Option<Rc<Expression>>,
    Option<Rc<Effect>>,
);

struct Compiled {
    domain: Rc<Domain>,
    /// Their addresses are its key in [`Shared`], so they must live as long as it does.
    _parts: (Rc<Expression>, Vec<Parts>),
}

/// The instances of one scene share their compiled goals.
#[derive(Default)]
struct Shared(RefCell<FxHashMap<Vec<usize>, Weak<Compiled>>>);

#[derive(Default)]
enum Attempt {
    #[default]
    None,
    Searching(Box<Search>),
    Ended(Box<Ended>),
}

struct Ended {
    situation: Situation,
    outcome: Outcome,
    /// When the situation may be read again.
    next_look: f64,
}

pub enum Found {
    Plan(Vec<usize>),
    Nothing,
    NotYet,
}

/// How a planner searches.
pub struct Effort<'a> {
    pub max_states: usize,
    pub interval: f64,
    /// Whether the answer must be for this very moment, and not that of a recent search.
    pub is_urgent: bool,
    /// The children that are left out, because they have failed.
    pub failed: &'a [Key],
    pub budget: &'a mut usize,
}

impl Goals {
    pub fn compile(cx: &Cx, conditions: &[Rc<Expression>]) -> Self {
        let parts = (0..cx.child_count()).map(|nth| {
            let rules = cx.child_rules(nth);
            (
                rules.condition.clone(),
                rules.cost.clone(),
                rules.effect.clone(),
            )
        });
        let parts: Vec<Parts> = parts.collect();
        let goal = |condition: &Rc<Expression>| Goal {
            condition: condition.clone(),
            compiled: compiled(condition, &parts),
            attempt: Cell::default(),
        };
        Self {
            list: conditions.iter().map(goal).collect(),
            children: (0..parts.len()).map(|nth| cx.child_key(nth)).collect(),
            edition: cx.edition(),
        }
    }

    pub fn position_of(&self, child: Key) -> Option<usize> {
        self.children.iter().position(|it| *it == child)
    }
}

fn compiled(goal: &Rc<Expression>, parts: &[Parts]) -> Rc<Compiled> {
    fn address<T>(part: &Option<Rc<T>>) -> usize {
        part.as_ref().map_or(0, |it| Rc::as_ptr(it).addr())
    }
    let addresses = parts
        .iter()
        .flat_map(|it| [address(&it.0), address(&it.1), address(&it.2)]);
    let key: Vec<_> = addresses.chain([Rc::as_ptr(goal).addr()]).collect();
    let shared = engine::global::<Shared>();
    let mut shared = shared.0.borrow_mut();
    if let Some(known) = shared.get(&key).and_then(Weak::upgrade) {
        return known;
    }
    let actions = parts.iter().map(|(condition, cost, effect)| Action {
        condition: condition.as_deref(),
        cost: cost.as_deref(),
        effect: effect.as_deref(),
    });
    let new = Rc::new(Compiled {
        domain: Rc::new(Domain::new(goal, &actions.collect::<Vec<_>>())),
        _parts: (goal.clone(), parts.to_vec()),
    });
    if shared.len() == shared.capacity() {
        shared.retain(|_, known| known.strong_count() > 0);
    }
    shared.insert(key, Rc::downgrade(&new));
    new
}

impl Goal {
    pub fn domain(&self) -> &Rc<Domain> {
        &self.compiled.domain
    }

    /// A goal that is seen to hold is searched for at once when it next turns false.
    pub fn holds(&self, cx: &Cx) -> bool {
        let holds = expression::holds(cx.runtime, &self.condition);
        if holds {
            self.attempt.take();
        }
        holds
    }

    /// A step that is running counts as ready, though its own gate is not asked meanwhile.
    pub fn situation(&self, cx: &Cx, failed: &[Key]) -> Situation {
        let running = cx.task.is_running().then(|| cx.running_child()).flatten();
        let is_ready = |nth| {
            (failed.is_empty() || !failed.contains(&cx.child_key(nth)))
                && (running == Some(nth) || cx.is_child_ready(nth))
        };
        Situation::read(self.domain(), &mut cx.reader(), is_ready)
    }

    /// Searches only when something that the last search read has changed.
    pub fn seek(&self, cx: &Cx, effort: &mut Effort) -> Found {
        let next_look = cx.clock() + effort.interval - 1e-6;
        let begin = |situation| Search::new(self.domain().clone(), situation, effort.max_states);
        let (mut search, is_old) = match self.attempt.take() {
            Attempt::Searching(search) => (*search, true),
            Attempt::None => (begin(self.situation(cx, effort.failed)), false),
            Attempt::Ended(ended) if !effort.is_urgent && cx.clock() < ended.next_look => {
                return self.keep(ended);
            }
            Attempt::Ended(mut ended) => {
                let now = self.situation(cx, effort.failed);
                let has_plan = matches!(ended.outcome, Outcome::Plan(_));
                if now == ended.situation || (!has_plan && now.has_same_plans(&ended.situation)) {
                    // Keys are so quick to read that a change of one is noticed in its tick.
                    if !self.domain().reads_only_keys() {
                        ended.next_look = next_look;
                    }
                    return self.keep(ended);
                }
                (begin(now), false)
            }
        };
        let Some(outcome) = search.run(effort.budget) else {
            self.attempt.set(Attempt::Searching(Box::new(search)));
            return Found::NotYet;
        };
        if let (true, Outcome::Plan(plan)) = (is_old, &outcome)
            && !(self.situation(cx, effort.failed)).allows(self.domain(), plan)
        {
            return Found::NotYet;
        }
        self.keep(Box::new(Ended {
            situation: search.into_situation(),
            outcome,
            next_look,
        }))
    }

    /// Tells of the latest search, if that has ended. `tell` must not search.
    pub fn with_latest<R>(&self, tell: impl FnOnce(&Situation, &Outcome) -> R) -> Option<R> {
        let attempt = self.attempt.take();
        let told = match &attempt {
            Attempt::Ended(ended) => Some(tell(&ended.situation, &ended.outcome)),
            _ => None,
        };
        self.attempt.set(attempt);
        told
    }

    fn keep(&self, ended: Box<Ended>) -> Found {
        let found = match &ended.outcome {
            Outcome::Plan(plan) => Found::Plan(plan.clone()),
            _ => Found::Nothing,
        };
        self.attempt.set(Attempt::Ended(ended));
        found
    }

    /// A whole search, which leaves no trace.
    pub fn solve(&self, situation: Situation, max_states: usize) -> Outcome {
        let mut search = Search::new(self.domain().clone(), situation, max_states);
        let mut budget = usize::MAX;
        search.run(&mut budget).unwrap_or(Outcome::NoPlan)
    }
}
