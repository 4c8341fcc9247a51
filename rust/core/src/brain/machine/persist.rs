//! Saving a machine, and loading it into one whose states may differ.

use std::rc::Rc;

use super::change::Entering;
use super::queue::{MAX_QUEUE, Request};
use super::run::{Run, Timer};
use super::{Host, Machine, Notice, Phase};
use crate::brain::chart::{Chart, Kind, Transition, list};
use crate::brain::history::{Cause, Why};
use crate::brain::save::{
    Exact, Save, SavedCall, SavedChange, SavedDelay, SavedState, Status, VERSION, Value,
};

impl<H: Host> Machine<H> {
    /// Saves everything but the values, which the host adds. `keep` must not call the machine.
    pub fn save(&self, host: &H, keep: &mut impl FnMut(&H::Payload) -> Value) -> Save {
        self.settle(host);
        let latest = self.chart(host);
        let run = &mut *self.run.borrow_mut();
        let mut queue = Vec::new();
        for request in &run.queue {
            queue.extend(match request {
                Request::Event(event, payload) => Some(SavedCall::SendEvent {
                    event: event.to_string(),
                    payload: keep(payload),
                }),
                Request::Change(to, payload) => {
                    latest.index_of(*to).map(|to| SavedCall::ChangeState {
                        to: latest.states[to].path.to_string(),
                        payload: keep(payload),
                    })
                }
                _ => None,
            });
        }
        if let Some(early) = &run.early_save {
            let mut save = Save::clone(early);
            save.queue.extend(queue);
            return save;
        }
        Save {
            version: VERSION,
            status: match self.phase() {
                _ if run.is_active(0) => Status::Running,
                Phase::Waiting => Status::NotStarted,
                _ => Status::Stopped,
            },
            clock: Exact(self.context.clock()),
            owed: Exact(run.since_update),
            next_update: Exact(run.next_update),
            random: Exact(run.random(host).get_seed()),
            states: run.save_states(keep),
            delays: run.save_delays(keep),
            queue,
            history: run.save_history(),
            values: Vec::new(),
            unsaved: Vec::new(),
        }
    }

    /// Takes a save that passed [`Save::check`]. Before the start, it takes the start's place.
    pub fn load(&self, host: &H, save: Rc<Save>) -> bool {
        if self.phase() == Phase::Waiting {
            let mut run = self.run.borrow_mut();
            run.forget_calls();
            run.early_save = Some(save);
            self.context.count_load();
            return true;
        }
        let accepted = self.enqueue(host, Request::Load(save));
        self.drain(host);
        accepted
    }

    pub(super) fn restore(&self, host: &H, save: &Save) {
        let later_calls = std::mem::take(&mut self.run.borrow_mut().queue);
        let from = self.exit(host, 0);
        self.set_phase(Phase::Stopped);
        self.notify(host, Notice::ReplaceValues(save));
        self.context.count_load();
        self.context.set_clock(save.clock.0);
        let mut lost = Vec::new();
        let targets = self.run.borrow_mut().load_records(host, save, &mut lost);
        // The saved machine has already acted on what its states asked for when it entered them.
        let is_replayed = |r: &Request<_>| matches!(r, Request::Change(..) | Request::Event(..));
        self.run.borrow_mut().queue.retain(|r| !is_replayed(r));
        match save.status {
            Status::Stopped => {}
            Status::NotStarted => self.begin(host),
            Status::Running => {
                self.set_phase(Phase::Running);
                let mut entering = Entering::new(targets, None);
                self.enter(host, 0, &mut entering);
                self.run.borrow_mut().load_times(host, save, &mut lost);
                self.notify(host, Notice::RepeatValues(save));
                self.finish_change(host, from, 0, entering, Cause::Load.into());
                self.run.borrow_mut().queue.retain(|r| !is_replayed(r));
            }
        }
        let mut run = self.run.borrow_mut();
        run.is_just_started = false;
        run.random = Some(fastrand::Rng::with_seed(save.random.0));
        let saved_calls = run.load_calls(host, save, &mut lost);
        let own_calls = std::mem::take(&mut run.queue);
        let calls = saved_calls.into_iter().chain(later_calls).chain(own_calls);
        run.queue.extend(calls);
        drop(run);
        if !lost.is_empty() {
            let message = format!("the save was loaded, except for: {}.", list(lost));
            self.notify(host, Notice::Warning(&message));
        }
    }
}

impl<H: Host> Run<H> {
    fn save_states(&self, keep: &mut impl FnMut(&H::Payload) -> Value) -> Vec<SavedState> {
        let all = self.chart.states.iter().zip(&self.records);
        all.filter(|(_, record)| record.visit.is_some() || record.previous.is_some())
            .map(|(state, record)| {
                let renamed = record.last_child.and_then(|key| self.chart.index_of(key));
                let renamed = renamed.map(|child| &self.chart.states[child].spec.name);
                let previous = renamed.or(record.previous.as_ref());
                SavedState {
                    path: state.path.to_string(),
                    active: record.visit.is_some(),
                    entered_at: Exact(record.entered_at),
                    previous: previous.map(|name| name.to_string()).unwrap_or_default(),
                    payload: keep(&record.payload),
                }
            })
            .collect()
    }

    fn save_delays(&self, keep: &mut impl FnMut(&H::Payload) -> Value) -> Vec<SavedDelay> {
        let chart = &self.chart;
        let describe = |timer: &Timer<H::Payload>| {
            let is_it = |t: &Transition<_>| t.spec.key == timer.transition;
            let transition = chart.transitions.iter().find(|t| is_it(t))?;
            let mut delay = SavedDelay {
                state: chart.states[transition.source].path.to_string(),
                to: chart.states[transition.target?].path.to_string(),
                event: transition.spec.event.to_string(),
                nth: 0,
                remaining: Exact(timer.remaining),
                payload: keep(&timer.payload),
            };
            let nth = matching_transitions(chart, &delay).position(is_it)?;
            delay.nth = nth;
            Some(delay)
        };
        self.timers.iter().filter_map(describe).collect()
    }

    fn save_history(&self) -> Vec<SavedChange> {
        let changes = self.history.changes().map(|change| SavedChange {
            time: Exact(change.time),
            from: change.from.to_string(),
            to: change.to.to_string(),
            cause: change.why.cause,
            detail: change.why.detail.as_deref().unwrap_or_default().into(),
        });
        changes.collect()
    }

    /// Loads what entering states may read, and returns the states to enter.
    fn load_records(&mut self, host: &H, save: &Save, lost: &mut Vec<String>) -> Vec<usize> {
        self.reset();
        self.since_update = save.owed.0;
        self.next_update = save.next_update.0;
        self.history.clear();
        for change in &save.history {
            let mut why = Why::from(change.cause);
            why.detail = Some(&change.detail)
                .filter(|detail| !detail.is_empty())
                .map(|detail| detail.as_str().into());
            let (from, to) = (change.from.as_str().into(), change.to.as_str().into());
            self.history.record(change.time.0, from, to, why);
        }
        let mut targets = Vec::new();
        for saved in &save.states {
            let Some(state) = self.chart.descend(0, &saved.path) else {
                lost.push(format!("the missing state {}", saved.path));
                continue;
            };
            targets.extend(saved.active.then_some(state));
            let record = &mut self.records[state];
            record.payload = host.revive(&saved.payload);
            if !saved.previous.is_empty() {
                record.previous = Some(saved.previous.as_str().into());
                let last = self.chart.descend(state, &saved.previous);
                record.last_child = last.map(|child| self.chart.key_of(child));
                let spec = &self.chart.states[state].spec;
                if last.is_none() && !saved.active && spec.resumes && spec.kind == Kind::Exclusive {
                    lost.push(format!(
                        "the missing state {}/{}",
                        saved.path, saved.previous
                    ));
                }
            }
        }
        targets
    }

    fn load_times(&mut self, host: &H, save: &Save, lost: &mut Vec<String>) {
        for saved in save.states.iter().filter(|saved| saved.active) {
            match self.chart.descend(0, &saved.path) {
                Some(state) if self.is_active(state) => {
                    self.records[state].entered_at = saved.entered_at.0;
                }
                Some(_) => lost.push(format!("the state {}, now not parallel", saved.path)),
                None => {}
            }
        }
        for delay in &save.delays {
            let found = matching_transitions(&self.chart, delay).nth(delay.nth);
            let Some(transition) = found.filter(|t| self.is_active(t.source)) else {
                lost.push(format!("the delay from {} to {}", delay.state, delay.to));
                continue;
            };
            let key = transition.spec.key;
            self.timers.retain(|timer| timer.transition != key);
            self.timers.push(Timer {
                transition: key,
                source: self.chart.key_of(transition.source),
                remaining: delay.remaining.0,
                payload: host.revive(&delay.payload),
            });
        }
    }

    fn load_calls(
        &self,
        host: &H,
        save: &Save,
        lost: &mut Vec<String>,
    ) -> Vec<Request<H::Payload>> {
        let load = |call: &SavedCall| match call {
            SavedCall::SendEvent { event, payload } => {
                Some(Request::Event(event.as_str().into(), host.revive(payload)))
            }
            SavedCall::ChangeState { to, payload } => {
                let target = self.chart.descend(0, to);
                lost.extend(target.is_none().then(|| format!("the change to {to}")));
                Some(Request::Change(
                    self.chart.key_of(target?),
                    host.revive(payload),
                ))
            }
        };
        save.queue.iter().take(MAX_QUEUE).filter_map(load).collect()
    }
}

/// Returns the transitions that `delay` may belong to.
fn matching_transitions<'a, H: Host>(
    chart: &'a Chart<H>,
    delay: &SavedDelay,
) -> impl Iterator<Item = &'a Transition<H::Guard>> {
    chart.transitions.iter().filter(move |transition| {
        let path = |state: usize| &*chart.states[state].path;
        path(transition.source) == delay.state
            && transition.usable_target().map(path) == Some(&delay.to)
            && *transition.spec.event == delay.event
    })
}
