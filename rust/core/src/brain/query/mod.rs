//! Picks the best of many candidates, with as few rays and walks as it can.
//!
//! The cheap tests give a candidate a score that it cannot beat. The costly ones then run from the
//! most promising down, until no candidate that is left can win. Where nearer is better, the far
//! candidates are ruled out all together, without even the cheap tests.

mod bound;
mod places;
mod sweep;

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use bound::Bound;
pub use places::{MAX_PLACES, places_around};
pub use sweep::{Coverage, Sweep};

use super::expression::{Expression, Fetch, Node, Scope, WorldFunction};

/// What the parts of a search count for in a budget. A unit is about a tenth of a microsecond.
const CHEAP_WORK: usize = 2;
const RAY_WORK: usize = 20;
const WALK_WORK: usize = 40;
/// This many candidates are judged one by one, since each score may rule out the rays of many others.
/// After that the batches grow.
const JUDGED_ALONE: usize = 16;
const LARGEST_BATCH: usize = 256;
/// This many get their cheap tests between two looks at what the rest could score.
const PREPARED_AT_ONCE: usize = 8;

/// A filter and a preference, sorted by what their parts cost.
pub struct Query {
    cheap: Vec<Node>,
    with_rays: Vec<Node>,
    with_walks: Vec<Node>,
    prefer: Node,
    bound: Bound,
    bound_of_rest: Bound,
}

/// The candidates, by their numbers, and the game that they are in.
pub trait Candidates {
    /// Readies a candidate. Returns false when there is none of that number after all.
    fn prepare(&mut self, nth: usize) -> bool;
    /// A scope in which `it` is that candidate.
    fn scope(&mut self, nth: usize) -> &mut impl Scope;
    /// A scope in which the least walk to `it` is at most the walk and the distance to any candidate
    /// from `nth` on. `None` when their order says nothing about that.
    fn scope_from(&mut self, nth: usize) -> Option<&mut impl Scope>;
    /// Whether no other agent has taken a candidate. Few pass the rays, so it is asked after them.
    fn is_free(&mut self, nth: usize) -> bool;
    /// Tells whose walks will be asked for next, so that one flood can measure them all.
    fn begin_batch(&mut self, batch: &[usize]);
    /// Whether a candidate of the batch can be got to.
    fn is_reachable(&mut self, nth: usize) -> bool;
}

/// A search that can stop and go on later. Of equal scores, the lowest number wins.
pub struct Ranking {
    count: usize,
    prepared: usize,
    /// A score that none of those who are not prepared can beat.
    most_of_rest: f64,
    waiting: BinaryHeap<Waiting>,
    wants_all: bool,
    judged: usize,
    /// Best first, once it has ended.
    pub scores: Vec<(usize, f64)>,
    /// These were judged and could not win. They are kept only for [`Self::losers`].
    beaten: Vec<(usize, f64)>,
}

/// A candidate who passed the cheap tests, with its bound. The most promising is the greatest.
struct Waiting((usize, f64));

impl Ord for Waiting {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        best_first(&other.0, &self.0)
    }
}

impl PartialOrd for Waiting {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Waiting {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Waiting {}

impl Query {
    pub fn new(filter: Option<&Expression>, prefer: &Expression) -> Self {
        let parts = filter.map(|it| it.root.conjuncts()).unwrap_or_default();
        let with = |wanted: fn(Option<WorldFunction>) -> bool| -> Vec<Node> {
            let parts = parts.iter().filter(|part| wanted(costliest(part)));
            parts.map(|&part| part.clone()).collect()
        };
        Self {
            cheap: with(|it| it.is_none()),
            with_rays: with(|it| it == Some(WorldFunction::Sees)),
            with_walks: with(|it| it == Some(WorldFunction::Walk)),
            prefer: prefer.root.clone(),
            bound: Bound::of(&prefer.root),
            bound_of_rest: Bound::of_the_rest(&prefer.root),
        }
    }
}

/// `Walk` or `Sees`, if `node` calls one of them for each candidate.
fn costliest(node: &Node) -> Option<WorldFunction> {
    let mut found = None;
    node.for_each_input(&mut |input| match &input.fetch {
        Fetch::World(function, arguments) if input.reads_candidate => {
            let own = Some(*function).filter(|it| *it >= WorldFunction::Sees);
            found = arguments
                .iter()
                .map(costliest)
                .fold(found.max(own), Ord::max);
        }
        _ => {}
    });
    found
}

impl Ranking {
    /// Unless it `wants_all`, it keeps only the best.
    pub fn new(count: usize, wants_all: bool) -> Self {
        Self {
            count,
            prepared: 0,
            most_of_rest: f64::INFINITY,
            waiting: BinaryHeap::with_capacity(count),
            wants_all,
            judged: 0,
            scores: Vec::new(),
            beaten: Vec::new(),
        }
    }

    pub fn wants_all(&self) -> bool {
        self.wants_all
    }

    /// Returns whether it has ended, or else used up `budget`.
    pub fn run(&mut self, query: &Query, from: &mut impl Candidates, budget: &mut usize) -> bool {
        while self.has_contender() {
            if *budget == 0 {
                return false;
            }
            let batch = self.next_batch(query, from, budget);
            self.judge(query, from, &batch);
        }
        self.scores.sort_by(best_first);
        true
    }

    /// Returns those who passed the tests that were made and lost, each with its score, or with the
    /// most that it could have scored. The best comes first.
    pub fn losers(&self) -> Vec<(usize, f64)> {
        let waiting = self.waiting.iter().map(|it| it.0);
        let mut losers = Vec::from_iter(waiting.chain(self.beaten.iter().copied()));
        losers.retain(|it| it.1.is_finite());
        losers.sort_by(best_first);
        losers
    }

    #[inline]
    fn has_contender(&self) -> bool {
        self.waiting.peek().is_some_and(|it| self.can_win(it.0))
            || (self.prepared < self.count && self.can_win((self.prepared, self.most_of_rest)))
    }

    /// Whether one who is not prepared yet may be the most promising.
    #[inline]
    fn must_prepare(&self) -> bool {
        let most = self.most_of_rest;
        self.prepared < self.count
            && (most == f64::INFINITY || self.waiting.peek().is_none_or(|it| it.0.1 < most))
    }

    fn prepare_more(&mut self, query: &Query, from: &mut impl Candidates, budget: &mut usize) {
        let end = self.count.min(self.prepared + PREPARED_AT_ONCE);
        for nth in std::mem::replace(&mut self.prepared, end)..end {
            *budget = budget.saturating_sub(CHEAP_WORK);
            if from.prepare(nth) {
                let scope = from.scope(nth);
                if query.cheap.iter().all(|test| test.holds(scope)) {
                    let most = if self.wants_all {
                        0.0
                    } else {
                        query.bound.most(scope)
                    };
                    self.waiting.push(Waiting((nth, most)));
                }
            }
        }
        if !self.wants_all
            && end < self.count
            && let Some(scope) = from.scope_from(end)
        {
            self.most_of_rest = query.bound_of_rest.most(scope);
        }
    }

    #[inline]
    fn can_win(&self, rival: (usize, f64)) -> bool {
        self.wants_all || (self.scores.first()).is_none_or(|it| best_first(&rival, it).is_lt())
    }

    fn next_batch(
        &mut self,
        query: &Query,
        from: &mut impl Candidates,
        budget: &mut usize,
    ) -> Vec<usize> {
        let size = match self.judged {
            _ if self.wants_all => LARGEST_BATCH,
            0..JUDGED_ALONE => 1,
            judged => LARGEST_BATCH.min(judged / 2),
        };
        let mut batch = Vec::new();
        while batch.len() < size && *budget > 0 && self.has_contender() {
            if self.must_prepare() {
                self.prepare_more(query, from, budget);
                continue;
            }
            let Some(Waiting((nth, _))) = self.waiting.pop() else {
                break;
            };
            let (scope, mut work) = (from.scope(nth), RAY_WORK * query.with_rays.len());
            if query.with_rays.iter().all(|test| test.holds(scope)) && from.is_free(nth) {
                batch.push(nth);
                work += WALK_WORK;
            }
            *budget = budget.saturating_sub(work);
        }
        self.judged += batch.len();
        batch
    }

    fn judge(&mut self, query: &Query, from: &mut impl Candidates, batch: &[usize]) {
        from.begin_batch(batch);
        for &nth in batch {
            let scope = from.scope(nth);
            if !query.with_walks.iter().all(|test| test.holds(scope)) {
                continue;
            }
            let score = query.prefer.number(scope) + 0.0;
            if !self.can_win((nth, score)) {
                self.beaten.push((nth, score));
            } else if score.is_finite() && from.is_reachable(nth) {
                if !self.wants_all {
                    self.beaten.append(&mut self.scores);
                }
                self.scores.push((nth, score));
            }
        }
    }
}

#[inline]
fn best_first(a: &(usize, f64), b: &(usize, f64)) -> Ordering {
    b.1.total_cmp(&a.1).then(a.0.cmp(&b.0))
}
