//! Gates and scores. Asking for them enters nothing and changes no mark.

use super::pass::Pass;
use super::{Flow, Gate, Pick, Status, TaskHost, Work};
use crate::brain::context::ROUNDING;
use crate::brain::trace::Refusal;

/// A higher score counts as this, so that the scores of all children have a finite sum.
const HIGHEST_SCORE: f64 = 1e300;

impl<H: TaskHost> Pass<'_, H> {
    #[inline]
    pub fn is_open(&mut self, node: usize) -> bool {
        !self.nodes[node].is_gated
            || match self.gate(node, true) {
                Gate::Open => true,
                Gate::Pending => !self.is_reacting,
                Gate::Shut | Gate::Done => false,
            }
    }

    pub fn gate(&mut self, node: usize, asks_condition: bool) -> Gate {
        if !self.is_rested(node) || !self.is_allowed(node, asks_condition) {
            return Gate::Shut;
        }
        let (rules, children) = (&self.nodes[node].rules, &self.nodes[node].children);
        let is_open = match rules.flow {
            Flow::Sequence => {
                (children.first())
                    .is_none_or(|&first| self.passes_when_shut(first) || self.is_open(first))
                    || self.refuse(node, Refusal::FirstChild)
            }
            Flow::Selector(pick) => {
                children.iter().any(|&child| {
                    (pick == Pick::First && self.passes_when_shut(child)) || self.worth(child) > 0.0
                }) || self.refuse(node, Refusal::AllChildren)
            }
            Flow::Work if rules.has_gate && self.tree.status(node) != Status::Running => {
                let gate = self.call(node, Work::gate).unwrap_or(Gate::Shut);
                self.note_own_gate(node, gate);
                return gate;
            }
            _ => true,
        };
        if is_open { Gate::Open } else { Gate::Shut }
    }

    /// A selector at the root is entered although every score is 0, so that it fails and a
    /// transition can take that. Below the root it is passed over, and can take over later.
    pub fn root_gate(&mut self) -> Gate {
        let root = &self.nodes[0];
        if !matches!(root.rules.flow, Flow::Selector(_)) {
            return self.gate(0, true);
        }
        let is_open = self.is_rested(0)
            && self.is_allowed(0, true)
            && ((root.children.iter()).any(|&it| self.passes_when_shut(it) || self.is_open(it))
                || self.refuse(0, Refusal::AllChildren));
        if is_open { Gate::Open } else { Gate::Shut }
    }

    /// Returns the part of the gate that also aborts a running task.
    #[inline]
    pub fn is_allowed(&mut self, node: usize, asks_condition: bool) -> bool {
        let rules = &self.nodes[node].rules;
        let condition = rules.condition.as_ref().filter(|_| asks_condition);
        self.note(node, |notes, _| notes.gate = None);
        (!rules.is_broken || self.refuse(node, Refusal::Mistake))
            && condition.is_none_or(|condition| match self.is_traced {
                true => self.holds_traced(node, condition),
                false => condition.holds(&mut self.reader),
            })
            && (!rules.has_can_run
                || self.call(node, Work::can_run) == Some(true)
                || self.refuse(node, Refusal::CanRun))
    }

    #[inline]
    fn is_rested(&self, node: usize) -> bool {
        let cooldown = self.nodes[node].rules.cooldown;
        cooldown == 0.0 || self.tree.cooldown_left(node, self.now) <= ROUNDING
    }

    /// Returns whether its `result` makes a success of a shut gate.
    #[inline]
    pub fn passes_when_shut(&self, node: usize) -> bool {
        let rules = &self.nodes[node].rules;
        rules.result.of(false) && !rules.is_broken
    }

    /// Returns the score of `node` if its gate is open, and otherwise 0.
    #[inline]
    pub fn worth(&mut self, node: usize) -> f64 {
        match self.is_open(node) {
            true => self.score(node),
            false => 0.0,
        }
    }

    /// The score is finite, and 0 at least.
    #[inline]
    pub fn score(&mut self, node: usize) -> f64 {
        let rules = &self.nodes[node].rules;
        let mut score = (rules.score.as_ref()).map_or(1.0, |it| it.score(&mut self.reader));
        if rules.has_compute_score {
            score *= self.call(node, Work::compute_score).unwrap_or(0.0);
        }
        let score = if score > 0.0 {
            score.min(HIGHEST_SCORE)
        } else {
            0.0
        };
        self.note(node, |notes, now| notes.score = Some((now, score)));
        score
    }

    /// Returns the leaf that `node` would run if it were entered now.
    pub fn decide(&mut self, node: usize) -> Option<usize> {
        self.is_open(node).then_some(())?;
        let children = &self.nodes[node].children;
        let child = match self.nodes[node].rules.flow {
            Flow::State | Flow::Work => return Some(node),
            Flow::Selector(pick) => Some(children[self.first_choice(node, pick)?]),
            Flow::Sequence | Flow::Parallel(_) => {
                children.iter().copied().find(|&child| self.is_open(child))
            }
        };
        child.map_or(Some(node), |child| self.decide(child))
    }
}
