//! The stack of states to go back to.

use super::queue::Request;
use super::run::Run;
use super::{Host, Machine, Phase};
use crate::brain::chart::{Key, Kind};
use crate::brain::history::{Cause, Why};

/// How many states the stack holds.
pub const MAX_STACK: usize = 256;

/// A state that was pushed, followed by the states that were active inside it.
pub type Pushed = Vec<Key>;

impl<H: Host> Machine<H> {
    /// Remembers what a change to `target` leaves, and makes that change. Without a target, it only
    /// remembers the active state of `machine`.
    pub fn push_state(
        &self,
        host: &H,
        machine: Key,
        target: Option<Key>,
        payload: H::Payload,
    ) -> bool {
        if self.run.borrow().stack.len() >= MAX_STACK {
            self.refuse_push(host);
            return false;
        }
        self.ask_for_change(host, target, Request::Push(machine, target, payload))
    }

    /// Goes back to the latest pushed state that is not in a parallel region beside `machine`.
    pub fn pop_state(&self, host: &H, machine: Key, payload: H::Payload) -> bool {
        let run = self.run.borrow();
        let is_push = |request: &Request<_>| matches!(request, Request::Push(..));
        let is_empty = run.latest_push(machine).is_none() && !run.queue.iter().any(is_push);
        drop(run);
        if is_empty && self.phase() != Phase::Stopped {
            self.refuse_pop(host);
            return false;
        }
        self.ask_for_change(host, None, Request::Pop(machine, payload))
    }

    pub(super) fn push(&self, host: &H, machine: Key, target: Option<Key>, payload: H::Payload) {
        let mut run = self.run.borrow_mut();
        if run.stack.len() >= MAX_STACK {
            drop(run);
            return self.refuse_push(host);
        }
        let index = run.chart.index_of(target.unwrap_or(machine));
        let left = index.and_then(|index| match target {
            Some(_) => run.route(index)?.0,
            None => run.active_child(index),
        });
        let pushed = left.map(|left| run.active_states(left));
        run.stack.extend(pushed);
        drop(run);
        if let Some(target) = target {
            self.go(host, &[target], payload, why("push"));
        }
    }

    pub(super) fn pop(&self, host: &H, machine: Key, payload: H::Payload) {
        let mut run = self.run.borrow_mut();
        let pushed = run.latest_push(machine).map(|at| run.stack.remove(at));
        drop(run);
        match pushed {
            Some(pushed) => _ = self.go(host, &pushed, payload, why("pop")),
            None => self.refuse_pop(host),
        }
    }

    fn refuse_push(&self, host: &H) {
        let message = format!(
            "its stack already holds {MAX_STACK} states. Call pop_active_state() for each push."
        );
        self.error(host, &message);
    }

    fn refuse_pop(&self, host: &H) {
        let message = "its stack holds no state to go back to. Call push_active_state() first.";
        self.error(host, message);
    }
}

impl<H: Host> Run<H> {
    /// Returns `top` and the active states inside it. A tree starts anew, so its tasks are left out.
    fn active_states(&self, top: usize) -> Pushed {
        let chart = &self.chart;
        let is_task = |state: usize| chart.states[state].spec.kind == Kind::Task;
        let is_in_tree = |state| {
            chart
                .ancestors(state)
                .take_while(|&it| it >= top)
                .any(is_task)
        };
        let states = chart.subtree(top);
        let states = states.filter(|&state| self.is_active(state) && !is_in_tree(state));
        states.map(|state| chart.key_of(state)).collect()
    }

    fn latest_push(&self, machine: Key) -> Option<usize> {
        let (chart, machine) = (&self.chart, self.chart.index_of(machine)?);
        self.stack.iter().rposition(|pushed| {
            let owner = chart
                .index_of(pushed[0])
                .and_then(|it| chart.states[it].parent);
            owner.is_some_and(|it| {
                chart.subtree(it).contains(&machine) || chart.is_inside(it, machine)
            })
        })
    }
}

fn why(detail: &str) -> Why {
    Why {
        detail: Some(detail.into()),
        ..Cause::ChangeState.into()
    }
}
