//! Leaving and entering states: exits inside-out, entries outside-in.

use std::rc::Rc;

use super::queue::Request;
use super::{Host, Machine, Notice, Phase};
use crate::brain::chart::{Chart, Key, Kind};
use crate::brain::history::{Cause, Why};

/// The entering half of one change.
pub struct Entering<P> {
    /// These states are entered in place of the default children. The last one that fits wins.
    targets: Vec<usize>,
    /// Without one, the change replays a save: it keeps the records and follows no redirect.
    payload: Option<P>,
    /// For each machine that got another child, this holds its key and the old and new names.
    changed: Vec<(Key, Option<Rc<str>>, Rc<str>)>,
}

impl<P> Entering<P> {
    pub fn new(targets: Vec<usize>, payload: Option<P>) -> Self {
        Self {
            targets,
            payload,
            changed: Vec::new(),
        }
    }

    pub fn is_load(&self) -> bool {
        self.payload.is_none()
    }
}

impl<H: Host> Machine<H> {
    /// Returns the chart that it runs on, which an edit may have outdated.
    pub fn running_chart(&self) -> Rc<Chart<H>> {
        self.run.borrow().chart.clone()
    }

    pub(super) fn set_phase(&self, phase: Phase) {
        if self.phase() != Phase::Released {
            self.phase.set(phase);
        }
    }

    pub(super) fn begin(&self, host: &H) {
        self.run.borrow_mut().reset();
        self.reset_trees();
        self.run.borrow_mut().is_just_started = true;
        self.set_phase(Phase::Running);
        let mut entering = Entering::new(Vec::new(), Some(Default::default()));
        self.enter(host, 0, &mut entering);
        self.finish_change(host, "".into(), 0, entering, Cause::Start.into());
    }

    pub(super) fn reset_trees(&self) {
        let chart = self.running_chart();
        chart.trees.iter().for_each(|(_, tree)| tree.reset());
    }

    pub(super) fn end(&self, host: &H) {
        let from = self.exit(host, 0);
        self.set_phase(Phase::Stopped);
        let run = &mut *self.run.borrow_mut();
        run.history
            .record(self.context.clock(), from, "".into(), Cause::Stop.into());
    }

    /// Changes to the first of `targets`, and to the others inside it. Returns whether it could.
    pub(super) fn go(&self, host: &H, targets: &[Key], payload: H::Payload, why: Why) -> bool {
        let mut run = self.run.borrow_mut();
        let top = run.chart.index_of(targets[0]);
        let Some((left, entered)) = top.and_then(|top| run.route(top)) else {
            return false;
        };
        let targets = targets.iter().filter_map(|&it| run.chart.index_of(it));
        let mut entering = Entering::new(targets.collect(), Some(payload));
        run.is_just_started = false;
        drop(run);
        let from = left.map_or_else(Rc::default, |left| self.exit(host, left));
        self.enter(host, entered, &mut entering);
        self.finish_change(host, from, entered, entering, why);
        true
    }

    /// Leaves `top` and all inside it, and returns the path that was active.
    pub(super) fn exit(&self, host: &H, top: usize) -> Rc<str> {
        let chart = self.running_chart();
        let path = self.run.borrow().innermost_path(top);
        for state in chart.subtree(top).rev() {
            if self.run.borrow().is_active(state) {
                let spec = &chart.states[state].spec;
                if !chart.is_task(state) {
                    self.call_exit(host, state);
                } else if let Some(tree) = chart.tree_of(state) {
                    tree.abort(host, state);
                    if chart.is_under_task(state) {
                        continue;
                    }
                }
                self.run.borrow_mut().deactivate(state);
                self.context.cancel_waits(spec.key);
                self.notify(host, Notice::Exited(&chart, state));
            }
        }
        path
    }

    pub(super) fn enter(&self, host: &H, state: usize, entering: &mut Entering<H::Payload>) {
        let chart = self.running_chart();
        let mut run = self.run.borrow_mut();
        if let Some(parent) = chart.states[state].parent {
            let record = &mut run.records[parent];
            if let Some(payload) = &entering.payload {
                record.payload = payload.clone();
            }
            if chart.states[parent].spec.kind == Kind::Exclusive {
                let from = record.previous.clone().filter(|_| record.has_changed);
                let to = chart.states[state].spec.name.clone();
                entering.changed.push((chart.key_of(parent), from, to));
            }
        }
        run.activate(state, self.context.clock());
        let earlier_calls = run.queue.len();
        drop(run);
        if self.phase() != Phase::Released {
            let spec = &chart.states[state].spec;
            host.notify(Notice::Entering(&chart, state));
            if let Some(behavior) = spec.behavior.as_ref().filter(|_| !chart.is_task(state)) {
                behavior.enter(host, &self.context, spec.key);
            }
            host.notify(Notice::Entered(&chart, state));
        }
        if chart.is_task(state) {
            chart
                .tree_of(state)
                .inspect(|tree| tree.begin(host, entering));
            return;
        }
        if entering.payload.is_some() {
            self.take_redirects(state, earlier_calls, entering);
        }
        self.enter_children(host, state, entering);
    }

    /// Records the change and signals it, once all of it is done.
    pub(super) fn finish_change(
        &self,
        host: &H,
        from: Rc<str>,
        entered: usize,
        entering: Entering<H::Payload>,
        why: Why,
    ) {
        {
            let run = &mut *self.run.borrow_mut();
            let mut targets = entering.targets.iter().rev().copied();
            let target = targets.find(|&target| run.is_active(target) && why.cause != Cause::Load);
            let to = run.innermost_path(target.unwrap_or(entered));
            if !to.is_empty() {
                run.history.record(self.context.clock(), from, to, why);
            }
        }
        self.announce_changes(host, entering);
    }

    pub(super) fn announce_changes(&self, host: &H, entering: Entering<H::Payload>) {
        for (machine, from, to) in entering.changed {
            let (from, to) = (from.as_deref().unwrap_or_default(), &*to);
            self.notify(host, Notice::Changed { machine, from, to });
        }
    }

    /// Makes the changes that `machine` asked for on entry part of this one, if they lead into it.
    fn take_redirects(&self, machine: usize, mut at: usize, entering: &mut Entering<H::Payload>) {
        let run = &mut *self.run.borrow_mut();
        while let Some(request) = run.queue.get(at) {
            match request {
                Request::Change(target, payload) => {
                    let target = run.chart.index_of(*target);
                    let Some(target) = target.filter(|&t| run.chart.is_inside(t, machine)) else {
                        return;
                    };
                    entering.targets.push(target);
                    if H::is_given(payload) {
                        entering.payload = Some(payload.clone());
                    }
                    run.queue.remove(at);
                }
                Request::Event(..) | Request::Pass(_) => at += 1,
                _ => return,
            }
        }
    }

    fn enter_children(&self, host: &H, machine: usize, entering: &mut Entering<H::Payload>) {
        let chart = self.running_chart();
        if chart.states[machine].spec.kind == Kind::Parallel {
            for &child in &chart.states[machine].children {
                self.enter(host, child, entering);
            }
        } else if let Some(child) = self.choose_child(machine, entering) {
            self.enter(host, child, entering);
        }
    }

    fn choose_child(&self, machine: usize, entering: &mut Entering<H::Payload>) -> Option<usize> {
        let run = self.run.borrow();
        let (chart, state) = (&run.chart, &run.chart.states[machine]);
        let first = *state.children.first()?;
        let toward = |target: usize| chart.child_toward(machine, target);
        let targeted = entering.targets.iter().rev().copied().find_map(toward);
        let resumed = || {
            let last = run.records[machine].last_child;
            toward(chart.index_of(last.filter(|_| state.spec.resumes)?)?)
        };
        targeted.or_else(resumed).or_else(|| {
            entering.targets.splice(..0, state.entry);
            state.entry.and_then(toward).or(Some(first))
        })
    }

    /// Leaves the active states that have no place in `chart`, then runs on it.
    pub(super) fn adopt(&self, host: &H, chart: Rc<Chart<H>>) {
        for state in 1..self.running_chart().states.len() {
            if self.must_leave(state, &chart) {
                let from = self.exit(host, state);
                let run = &mut *self.run.borrow_mut();
                run.history
                    .record(self.context.clock(), from, "".into(), Cause::Edit.into());
            }
        }
        self.run.borrow_mut().swap_chart(chart.clone());
        self.notify(host, Notice::Adopted(&chart));
        for problem in &chart.problems {
            // The list of states that follows the first sentence changes with every edit.
            let first_sentence = problem.message.split(". Its states").next();
            let subject = format!("\0{} {}", problem.key, first_sentence.unwrap_or_default());
            if self.run.borrow_mut().is_first_report(&subject.into()) {
                self.notify(host, Notice::Error(problem));
            }
        }
    }

    fn must_leave(&self, state: usize, new: &Chart<H>) -> bool {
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
        if matches!(new.states[parent].spec.kind, Kind::Parallel | Kind::Task) {
            return false;
        }
        // An entry state that is set just after the start was meant for that start.
        let entry = new.states[parent].entry.filter(|_| run.is_just_started);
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
                && !chart.is_task(machine)
                && !run.is_active(state)
                && (is_parallel || run.active_child(machine).is_none());
            let cause = if run.is_just_started {
                Cause::Start
            } else {
                Cause::Edit
            };
            drop(run);
            if is_gap {
                let mut entering = Entering::new(Vec::new(), Some(Default::default()));
                let chosen = (!is_parallel).then(|| self.choose_child(machine, &mut entering));
                let child = chosen.flatten().unwrap_or(state);
                self.enter(host, child, &mut entering);
                self.finish_change(host, "".into(), child, entering, cause.into());
            }
        }
    }
}
