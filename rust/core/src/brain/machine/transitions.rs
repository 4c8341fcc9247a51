//! The choice among declared transitions, in a tick and at an event.
//!
//! Both ask every condition first, with nothing borrowed, and then choose from the answers.

use std::rc::Rc;

use smallvec::SmallVec;

use super::queue::{Firing, Request};
use super::run::{Run, Timer};
use super::{Host, Machine, Phase};
use crate::brain::chart::{FAILED, SUCCEEDED, Transition};
use crate::brain::context::{ROUNDING, Rest};
use crate::brain::history::{Cause, Why};

impl<H: Host> Machine<H> {
    /// Fires the transitions that are due, `elapsed` seconds after the last poll.
    #[inline]
    pub(super) fn poll(&self, host: &H, elapsed: f64) {
        // Taking the list out ends the borrow without cloning a condition. While the machine is
        // busy no state changes, so the list stays right.
        let polled = std::mem::take(&mut self.run.borrow_mut().polled);
        self.busy.set(true);
        let mut passed = SmallVec::<[usize; 8]>::new();
        for (nth, guard) in polled.iter().enumerate() {
            if self.passes(host, guard.as_ref()) {
                passed.push(nth);
            }
        }
        self.busy.set(false);
        if self.phase() == Phase::Released {
            return;
        }
        let mut run = self.run.borrow_mut();
        run.polled = polled;
        run.since_update = 0.0;
        // A timer that ends may start again in the next tick.
        let skips_conditions = host.do_answers_last() && !run.has_timer_within(elapsed);
        (self.context.rest).update(|rest| Rest {
            skips_conditions: rest.is_calm && skips_conditions,
            ..rest
        });
        if !passed.is_empty() || !run.timers.is_empty() {
            // The transitions go before the calls that conditions made, as they do at an event.
            let firings = run.choose(host, &passed, elapsed, self.context.clock());
            for firing in firings.into_iter().rev() {
                run.queue.push_front(Request::Fire(firing));
                self.has_calls.set(true);
            }
        }
        drop(run);
        if self.has_calls.get() {
            self.drain(host);
        }
    }

    pub(super) fn handle_event(&self, host: &H, event: &Rc<str>, payload: &H::Payload) {
        let chart = self.running_chart();
        if !chart.knows_event(event) {
            return self.warn_of_event(host, &chart, event, payload);
        }
        let is_meant =
            |it: &Transition<_>| it.spec.event == *event && self.run.borrow().is_armed(it);
        for firing in self.offer(host, &chart.transitions, is_meant, payload) {
            self.fire(host, firing);
        }
    }

    /// Offers the end of the task `state` to its own transitions. They fire when its tree pauses.
    pub(in crate::brain) fn offer_end(&self, host: &H, root: usize, state: usize, success: bool) {
        let chart = self.running_chart();
        let event = if success { SUCCEEDED } else { FAILED };
        let is_meant = |it: &Transition<_>| {
            let is_spent =
                || it.spec.switches.once && self.run.borrow().spent.contains(&it.spec.key);
            it.source == state && &*it.spec.event == event && !is_spent()
        };
        for firing in self.offer(host, &chart.transitions, is_meant, &Default::default()) {
            // The task has exited, so the transition lapses with the root instead.
            let source = (chart.key_of(root), self.run.borrow().records[root].visit);
            self.enqueue(host, Request::Fire(Firing { source, ..firing }));
        }
    }

    /// Returns whether a transition has taken the end of the task `root`, and waits for its delay.
    pub(in crate::brain) fn is_leaving(&self, root: usize) -> bool {
        let run = self.run.borrow();
        let is_it = |it: &Transition<_>| it.source == root && it.spec.takes_end();
        let mut transitions = run.chart.transitions.iter();
        !run.timers.is_empty() && transitions.any(|it| is_it(it) && run.timer_of(it).is_some())
    }

    /// Starts the delays of the transitions that take an event, and returns those that fire now.
    fn offer(
        &self,
        host: &H,
        transitions: &[Transition<H::Guard>],
        is_meant: impl Fn(&Transition<H::Guard>) -> bool,
        payload: &H::Payload,
    ) -> Vec<Firing<H::Payload>> {
        let passed = transitions.iter().filter(|transition| {
            is_meant(transition)
                && transition.usable_target().is_some()
                && self.passes(host, transition.guard())
        });
        let passed: SmallVec<[_; 4]> = passed.collect();
        let mut run = self.run.borrow_mut();
        let mut choice = Choice::default();
        for transition in passed {
            if run.would_reenter(transition) {
                choice.kept.extend(transition.target);
            } else if !choice.claim(&run, transition) {
                continue;
            } else if !transition.is_delayed() {
                choice.fire(&run, transition, payload.clone());
            } else if run.timer_of(transition).is_none() {
                let head_start = run.since_update;
                run.start_timer(host, transition, head_start, payload.clone());
            }
        }
        choice.firings
    }

    /// Asks a condition, if there is one. An earlier condition may have released the machine.
    #[inline]
    fn passes(&self, host: &H, guard: Option<&H::Guard>) -> bool {
        self.phase() != Phase::Released
            && guard.is_none_or(|guard| host.holds(guard, &self.context))
    }
}

/// The transitions that fire together: in tree order, each that leaves no state that another leaves.
#[derive(Default)]
struct Choice<P> {
    /// This holds the outermost state that each chosen transition leaves.
    claimed: Vec<usize>,
    /// A true condition keeps these states active.
    kept: SmallVec<[usize; 2]>,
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
            is_once: spec.switches.once,
            why: Why {
                cause,
                detail,
                transition: Some(spec.key),
            },
        }));
    }
}

impl<H: Host> Run<H> {
    #[inline]
    pub(super) fn has_timer_within(&self, seconds: f64) -> bool {
        (self.timers.iter()).any(|timer| timer.remaining - seconds <= ROUNDING)
    }

    fn timer_of(&self, transition: &Transition<H::Guard>) -> Option<usize> {
        let key = transition.spec.key;
        self.timers.iter().position(|timer| timer.transition == key)
    }

    /// Returns whether `transition` leads to an active state, and is set not to.
    fn would_reenter(&self, transition: &Transition<H::Guard>) -> bool {
        !transition.spec.switches.reenters && transition.target.is_some_and(|it| self.is_active(it))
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
    fn is_due(
        &mut self,
        host: &H,
        transition: &Transition<H::Guard>,
        has_passed: bool,
        elapsed: f64,
        clock: f64,
    ) -> bool {
        let mut timer = self.timer_of(transition);
        if transition.is_polled() && !has_passed {
            timer.map(|timer| self.timers.remove(timer));
            return false;
        }
        if transition.spec.event.is_empty() {
            if !transition.is_delayed() {
                return true;
            }
            if timer.is_none() {
                let head_start = (elapsed - self.time_in(transition.source, clock)).max(0.0);
                timer = Some(self.start_timer(host, transition, head_start, Default::default()));
            }
        }
        timer.is_some_and(|timer| {
            let remaining = &mut self.timers[timer].remaining;
            *remaining = (*remaining - elapsed).max(0.0);
            *remaining <= ROUNDING
        })
    }

    /// Chooses what fires in a tick. `passed` holds the places in `polled` whose condition is true.
    #[inline(never)]
    fn choose(
        &mut self,
        host: &H,
        passed: &[usize],
        elapsed: f64,
        clock: f64,
    ) -> Vec<Firing<H::Payload>> {
        let chart = self.chart.clone();
        let mut passed = passed.iter().copied().peekable();
        let mut answers = (0..).map(|nth| passed.next_if_eq(&nth).is_some());
        let mut choice = Choice::default();
        for transition in &chart.transitions {
            let Some(target) = transition.usable_target() else {
                continue;
            };
            if !self.is_armed(transition) {
                continue;
            }
            let has_passed = transition.is_polled() && answers.next() == Some(true);
            if !self.is_due(host, transition, has_passed, elapsed, clock) {
                continue;
            }
            // Without this, `health <= 0` from any state would enter Die anew on every tick.
            let needs_event = !transition.spec.event.is_empty();
            let is_from_outside = !chart.subtree(target).contains(&transition.source);
            let has_arrived = (!needs_event && is_from_outside && self.is_active(target))
                || self.would_reenter(transition);
            if has_arrived && !needs_event && transition.guard().is_some() {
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
