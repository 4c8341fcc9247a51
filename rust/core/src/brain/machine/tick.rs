//! Time, and the choice among declared transitions.

use std::rc::Rc;

use super::queue::{Firing, Request};
use super::run::{Run, Timer};
use super::{Host, Machine, Phase};
use crate::brain::chart::{Hook, Key, Transition};
use crate::brain::history::{Cause, Why};

/// Thirty sixtieths of a second must add up to half a second.
const ROUNDING: f64 = 1e-6;

impl<H: Host> Machine<H> {
    /// Lets `delta` seconds pass, and fires the transitions that are due.
    ///
    /// With an `interval` it acts only that often. When it acts, it returns the time since it last did.
    #[inline]
    pub fn advance(&self, host: &H, delta: f64, interval: f64) -> Option<f64> {
        self.settle(host);
        if self.phase() != Phase::Running || self.is_busy() {
            return None;
        }
        let mut run = self.run.borrow_mut();
        run.is_pristine = false;
        run.clock += delta;
        run.owed += delta;
        if interval > 0.0 && !run.is_beat(delta, interval) {
            return None;
        }
        let elapsed = std::mem::take(&mut run.owed);
        let holds = |guard: &Option<_>| guard.as_ref().is_none_or(|guard| host.holds(guard));
        if !run.timers.is_empty() || run.polled.iter().any(|(_, guard)| holds(guard)) {
            let firings = run.poll(host, elapsed);
            if !firings.is_empty() {
                run.queue.extend(firings.into_iter().map(Request::Fire));
                drop(run);
                self.drain(host);
            }
        }
        Some(elapsed)
    }

    /// Where the listeners and the conditions of a tick with `hook` are, if it has any. A host with
    /// many machines can have the processor fetch them early.
    #[inline]
    pub fn tick_addresses(&self, hook: Hook) -> (Option<usize>, Option<usize>) {
        let run = self.run.borrow();
        let listeners = run.listeners[hook as usize].as_ref();
        let polls = hook == Hook::PhysicsProcess && !run.polled.is_empty();
        (
            listeners.map(|listeners| listeners.as_ptr().addr()),
            polls.then(|| run.polled.as_ptr().addr()),
        )
    }

    /// Sets the time until a machine on a slower rate next acts.
    pub fn stagger(&self, seconds: f64) {
        self.run.borrow_mut().next_update = seconds;
    }

    /// Calls `call` for each active state that has `hook`, outside-in, until it returns false.
    ///
    /// A state that is left meanwhile is skipped, and one that is entered waits for the next round.
    #[inline]
    pub fn for_listeners(&self, host: &H, hook: Hook, mut call: impl FnMut(Key) -> bool) {
        self.settle(host);
        let Some(listeners) = self.run.borrow().listeners[hook as usize].clone() else {
            return;
        };
        for (nth, &(state, visit)) in listeners.iter().enumerate() {
            if nth > 0 || self.is_busy() {
                self.settle(host);
                if self.run.borrow().visit_of(state) != Some(visit) {
                    continue;
                }
            }
            if !call(state) {
                break;
            }
        }
        // A state that took itself out may be freed before the next tick, and would miss its exit.
        self.settle(host);
    }

    pub(super) fn handle_event(&self, host: &H, event: &Rc<str>, payload: &H::Payload) {
        let chart = self.running_chart();
        if !chart.knows_event(event) {
            return self.warn_of_event(host, &chart, event, payload);
        }
        let mut run = self.run.borrow_mut();
        let mut choice = Choice::default();
        for transition in &chart.transitions {
            let is_taken = transition.spec.event == *event
                && run.is_active(transition.source)
                && transition.guard().is_none_or(|guard| host.holds(guard))
                && choice.claim(&run, transition);
            if !is_taken {
                continue;
            }
            if !transition.is_delayed() {
                choice.fire(&run, transition, payload.clone());
            } else if run.timer_of(transition).is_none() {
                let head_start = run.owed;
                run.start_timer(host, transition, head_start, payload.clone());
            }
        }
        drop(run);
        for firing in choice.firings {
            self.fire(host, firing);
        }
    }
}

/// The transitions that fire together: in tree order, each that leaves no state that another leaves.
#[derive(Default)]
struct Choice<P> {
    /// The outermost state that each chosen transition leaves, or keeps active.
    claimed: Vec<usize>,
    kept: Vec<usize>,
    firings: Vec<Firing<P>>,
}

impl<P> Choice<P> {
    fn claim<H: Host>(&mut self, run: &Run<H>, transition: &Transition<H::Guard>) -> bool {
        let route = transition.usable_target().and_then(|t| run.route(t));
        let Some(top) = route.map(|(left, entered)| left.unwrap_or(entered)) else {
            return false;
        };
        let leaves = |state: &usize| run.chart.subtree(top).contains(state);
        let overlaps = |other: &usize| leaves(other) || run.chart.is_inside(top, *other);
        let is_free = !self.claimed.iter().any(overlaps) && !self.kept.iter().any(leaves);
        if is_free {
            self.claimed.push(top);
        }
        is_free
    }

    fn fire<H: Host>(&mut self, run: &Run<H>, transition: &Transition<H::Guard>, payload: P) {
        let Transition { spec, source, .. } = transition;
        let (cause, detail) = match (spec.event.is_empty(), transition.guard()) {
            (false, _) => (Cause::Event, Some(spec.event.clone())),
            (true, Some(_)) => (Cause::Condition, Some(spec.condition.clone())),
            (true, None) => (Cause::Delay, None),
        };
        self.firings.extend(transition.target.map(|target| Firing {
            source: (run.chart.key_of(*source), run.records[*source].visit),
            target: run.chart.key_of(target),
            payload,
            why: Why {
                cause,
                detail,
                transition: Some(spec.key),
            },
        }));
    }
}

impl<H: Host> Run<H> {
    fn is_beat(&mut self, delta: f64, interval: f64) -> bool {
        self.next_update = self.next_update.min(interval) - delta;
        let is_due = self.next_update <= ROUNDING;
        if is_due {
            self.next_update = (self.next_update + interval).max(0.0);
        }
        is_due
    }

    fn timer_of(&self, transition: &Transition<H::Guard>) -> Option<usize> {
        let key = transition.spec.key;
        self.timers.iter().position(|timer| timer.transition == key)
    }

    /// `head_start` is time that the next poll will count, though it passed before the delay began.
    fn start_timer(
        &mut self,
        host: &H,
        transition: &Transition<H::Guard>,
        head_start: f64,
        payload: H::Payload,
    ) -> usize {
        let spec = &transition.spec;
        let mut delay = spec.delay;
        if spec.delay_max > delay {
            delay += self.random(host).f64() * (spec.delay_max - delay);
        }
        self.timers.push(Timer {
            transition: spec.key,
            source: self.chart.key_of(transition.source),
            remaining: delay + head_start,
            payload,
        });
        self.timers.len() - 1
    }

    /// Counts down the transition's delay, and says whether it wants to fire.
    fn is_due(&mut self, host: &H, transition: &Transition<H::Guard>, elapsed: f64) -> bool {
        let mut timer = self.timer_of(transition);
        if transition.spec.event.is_empty() {
            if !transition.guard().is_none_or(|guard| host.holds(guard)) {
                timer.map(|timer| self.timers.remove(timer));
                return false;
            }
            if !transition.is_delayed() {
                return true;
            }
            if timer.is_none() {
                let head_start = (elapsed - self.time_in(transition.source)).max(0.0);
                timer = Some(self.start_timer(host, transition, head_start, Default::default()));
            }
        }
        timer.is_some_and(|timer| {
            let remaining = &mut self.timers[timer].remaining;
            *remaining = (*remaining - elapsed).max(0.0);
            *remaining <= ROUNDING
        })
    }

    #[inline(never)]
    fn poll(&mut self, host: &H, elapsed: f64) -> Vec<Firing<H::Payload>> {
        let chart = self.chart.clone();
        let mut choice = Choice::default();
        for transition in &chart.transitions {
            let Some(target) = transition.usable_target() else {
                continue;
            };
            if !self.is_active(transition.source) || !self.is_due(host, transition, elapsed) {
                continue;
            }
            // Without this, `health <= 0` from any state would enter Die anew on every tick.
            let has_arrived = transition.spec.event.is_empty()
                && self.is_active(target)
                && !chart.subtree(target).contains(&transition.source);
            if has_arrived && transition.guard().is_some() {
                choice.kept.push(target);
            } else if has_arrived || choice.claim(self, transition) {
                let timer = self.timer_of(transition).map(|at| self.timers.remove(at));
                if !has_arrived {
                    choice.fire(
                        self,
                        transition,
                        timer.map(|t| t.payload).unwrap_or_default(),
                    );
                }
            }
        }
        choice.firings
    }
}
