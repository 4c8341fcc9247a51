//! Leaving and entering states: exits inside-out, entries outside-in.

use std::rc::Rc;

use super::queue::Request;
use super::{Host, Machine, Notice, Phase};
use crate::brain::chart::{Chart, Key, Kind};
use crate::brain::history::{Cause, Why};

/// The entering half of one change.
pub struct Descent<P> {
    /// States to head for in place of the default children. The last one that fits wins.
    aims: Vec<usize>,
    /// Without one, the change replays a save: it keeps the records and follows no redirect.
    payload: Option<P>,
    /// Each machine that got another child: its key, and the names of the old and new child.
    changed: Vec<(Key, Option<Rc<str>>, Rc<str>)>,
}

impl<P> Descent<P> {
    pub fn new(aims: Vec<usize>, payload: Option<P>) -> Self {
        Self {
            aims,
            payload,
            changed: Vec::new(),
        }
    }
}

impl<H: Host> Machine<H> {
    pub(super) fn running_chart(&self) -> Rc<Chart<H::Guard>> {
        self.run.borrow().chart.clone()
    }

    pub(super) fn set_phase(&self, phase: Phase) {
        if self.phase() != Phase::Released {
            self.phase.set(phase);
        }
    }

    pub(super) fn begin(&self, host: &H) {
        self.run.borrow_mut().reset();
        self.run.borrow_mut().is_pristine = true;
        self.set_phase(Phase::Running);
        let mut descent = Descent::new(Vec::new(), Some(Default::default()));
        self.enter(host, 0, &mut descent);
        self.conclude(host, "".into(), 0, descent, Cause::Start.into());
    }

    pub(super) fn end(&self, host: &H) {
        let from = self.exit(host, 0);
        self.set_phase(Phase::Stopped);
        let run = &mut *self.run.borrow_mut();
        run.history
            .record(run.clock, from, "".into(), Cause::Stop.into());
    }

    pub(super) fn go(&self, host: &H, target: Key, payload: H::Payload, why: Why) {
        let mut run = self.run.borrow_mut();
        let target = run.chart.index_of(target);
        let Some((target, (left, entered))) = target.and_then(|t| Some((t, run.route(t)?))) else {
            return;
        };
        run.is_pristine = false;
        drop(run);
        let from = left.map_or_else(Rc::default, |left| self.exit(host, left));
        let mut descent = Descent::new(vec![target], Some(payload));
        self.enter(host, entered, &mut descent);
        self.conclude(host, from, entered, descent, why);
    }

    /// Leaves `top` and all inside it, and returns the path that was active.
    pub(super) fn exit(&self, host: &H, top: usize) -> Rc<str> {
        let chart = self.running_chart();
        let path = self.run.borrow().innermost_path(top);
        for state in chart.subtree(top).rev() {
            if self.run.borrow().is_active(state) {
                self.notify(host, Notice::Exit(&chart, state));
                self.run.borrow_mut().deactivate(state);
                self.notify(host, Notice::Exited(&chart, state));
            }
        }
        path
    }

    pub(super) fn enter(&self, host: &H, state: usize, descent: &mut Descent<H::Payload>) {
        let chart = self.running_chart();
        let mut run = self.run.borrow_mut();
        if let Some(parent) = chart.states[state].parent {
            let record = &mut run.records[parent];
            if let Some(payload) = &descent.payload {
                record.payload = payload.clone();
            }
            if chart.states[parent].spec.kind == Kind::Exclusive {
                let from = record.previous.clone().filter(|_| record.has_changed);
                let to = chart.states[state].spec.name.clone();
                descent.changed.push((chart.key_of(parent), from, to));
            }
        }
        run.activate(state);
        let earlier_calls = run.queue.len();
        drop(run);
        self.notify(host, Notice::Enter(&chart, state));
        if descent.payload.is_some() {
            self.take_redirects(state, earlier_calls, descent);
        }
        self.enter_children(host, state, descent);
    }

    /// Records the change and signals it, once all of it is done.
    pub(super) fn conclude(
        &self,
        host: &H,
        from: Rc<str>,
        entered: usize,
        descent: Descent<H::Payload>,
        why: Why,
    ) {
        {
            let run = &mut *self.run.borrow_mut();
            let mut aims = descent.aims.iter().rev().copied();
            let aim = aims.find(|&aim| run.is_active(aim) && why.cause != Cause::Load);
            let to = run.innermost_path(aim.unwrap_or(entered));
            if !to.is_empty() {
                run.history.record(run.clock, from, to, why);
            }
        }
        for (machine, from, to) in descent.changed {
            let (from, to) = (from.as_deref().unwrap_or_default(), &*to);
            self.notify(host, Notice::Changed { machine, from, to });
        }
    }

    /// Makes the changes that `machine` asked for on entry part of this one, if they lead into it.
    fn take_redirects(&self, machine: usize, mut at: usize, descent: &mut Descent<H::Payload>) {
        let run = &mut *self.run.borrow_mut();
        while let Some(request) = run.queue.get(at) {
            match request {
                Request::Change(target, payload) => {
                    let target = run.chart.index_of(*target);
                    let Some(target) = target.filter(|&t| run.chart.is_inside(t, machine)) else {
                        return;
                    };
                    descent.aims.push(target);
                    if H::is_given(payload) {
                        descent.payload = Some(payload.clone());
                    }
                    run.queue.remove(at);
                }
                Request::Event(..) => at += 1,
                _ => return,
            }
        }
    }

    fn enter_children(&self, host: &H, machine: usize, descent: &mut Descent<H::Payload>) {
        let chart = self.running_chart();
        if chart.states[machine].spec.kind == Kind::Parallel {
            for &child in &chart.states[machine].children {
                self.enter(host, child, descent);
            }
        } else if let Some(child) = self.choose_child(machine, descent) {
            self.enter(host, child, descent);
        }
    }

    fn choose_child(&self, machine: usize, descent: &mut Descent<H::Payload>) -> Option<usize> {
        let run = self.run.borrow();
        let (chart, state) = (&run.chart, &run.chart.states[machine]);
        let first = *state.children.first()?;
        let toward = |aim: usize| chart.child_toward(machine, aim);
        let aimed = descent.aims.iter().rev().copied().find_map(toward);
        let resumed = || {
            let last = run.records[machine].last_child;
            toward(chart.index_of(last.filter(|_| state.spec.resumes)?)?)
        };
        aimed.or_else(resumed).or_else(|| {
            descent.aims.splice(..0, state.entry);
            state.entry.and_then(toward).or(Some(first))
        })
    }

    /// Leaves the active states that have no place in `chart`, then runs on it.
    pub(super) fn adopt(&self, host: &H, chart: Rc<Chart<H::Guard>>) {
        for state in 1..self.running_chart().states.len() {
            if self.must_leave(state, &chart) {
                let from = self.exit(host, state);
                let run = &mut *self.run.borrow_mut();
                run.history
                    .record(run.clock, from, "".into(), Cause::Edit.into());
            }
        }
        self.run.borrow_mut().swap_chart(chart.clone());
        self.notify(host, Notice::Adopted(&chart));
        for problem in &chart.problems {
            // The list of states that follows the first sentence changes with every edit.
            let gist = problem.message.split(". Its states").next();
            let subject = format!("\0{} {}", problem.key, gist.unwrap_or_default());
            if self.run.borrow_mut().is_news(&subject.into()) {
                self.notify(host, Notice::Error(problem));
            }
        }
    }

    fn must_leave(&self, state: usize, new: &Chart<H::Guard>) -> bool {
        let run = self.run.borrow();
        let old = &run.chart;
        let (Some(old_parent), true) = (old.states[state].parent, run.is_active(state)) else {
            return false;
        };
        let moved = new.index_of(old.key_of(state));
        let parent = moved.and_then(|state| new.states[state].parent);
        let Some(parent) = parent.filter(|&p| new.key_of(p) == old.key_of(old_parent)) else {
            return true;
        };
        if new.states[parent].spec.kind == Kind::Parallel {
            return false;
        }
        // An entry state that is set just after the start was meant for that start.
        let entry = new.states[parent].entry.filter(|_| run.is_pristine);
        let old_entry = old.states[old_parent].entry.map(|entry| old.key_of(entry));
        let is_overruled =
            entry.is_some_and(|e| Some(new.key_of(e)) != old_entry && Some(e) != moved);
        is_overruled || run.active_child(old_parent) != Some(state)
    }

    /// Gives every active machine the active children that it lacks.
    pub(super) fn fill_gaps(&self, host: &H) {
        let chart = self.running_chart();
        for state in 1..chart.states.len() {
            let run = self.run.borrow();
            let machine = chart.states[state].parent.unwrap_or(0);
            let is_parallel = chart.states[machine].spec.kind == Kind::Parallel;
            let is_gap = run.is_active(machine)
                && !run.is_active(state)
                && (is_parallel || run.active_child(machine).is_none());
            let cause = if run.is_pristine {
                Cause::Start
            } else {
                Cause::Edit
            };
            drop(run);
            if is_gap {
                let mut descent = Descent::new(Vec::new(), Some(Default::default()));
                let chosen = (!is_parallel).then(|| self.choose_child(machine, &mut descent));
                let child = chosen.flatten().unwrap_or(state);
                self.enter(host, child, &mut descent);
                self.conclude(host, "".into(), child, descent, cause.into());
            }
        }
    }
}
