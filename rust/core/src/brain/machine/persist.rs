//! Saving a machine, and loading it into one whose states may differ.

use std::rc::Rc;

use super::change::Entering;
use super::queue::{MAX_QUEUE, Request};
use super::run::{Run, Timer};
use super::{Host, MAX_STACK, Machine, Notice, Phase};
use crate::brain::chart::{Chart, Key, Kind, Transition, list};
use crate::brain::history::{Cause, Why};
use crate::brain::save::{
    Exact, Save, SavedCall, SavedChange, SavedDelay, SavedState, SavedTransition, Status, VERSION,
    Value,
};

impl<H: Host> Machine<H> {
    /// Saves everything but the values, which the host adds. `keep` must not call the machine.
    pub fn save(&self, host: &H, keep: &mut impl FnMut(&H::Payload) -> Value) -> Save {
        self.settle(host);
        let latest = self.chart(host);
        let chart = self.running_chart();
        let trees = chart.trees.iter();
        let tasks = trees
            .flat_map(|(_, tree)| tree.save(host, &chart, keep))
            .collect();
        let run = &mut *self.run.borrow_mut();
        let queue = run
            .queue
            .iter()
            .filter_map(|call| save_call(&latest, call, keep));
        let queue: Vec<_> = queue.collect();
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
            tasks,
            spent: run
                .spent
                .iter()
                .filter_map(|&key| describe(&chart, key))
                .collect(),
            stack: (run.stack.iter())
                .map(|pushed| {
                    pushed
                        .iter()
                        .filter_map(|&it| path_of(&chart, it))
                        .collect()
                })
                .collect(),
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
        self.is_loading.set(true);
        let from = self.exit(host, 0);
        self.set_phase(Phase::Stopped);
        self.notify(host, Notice::ReplaceValues(save));
        self.context.count_load();
        self.context.set_clock(save.clock.0);
        let mut lost = Vec::new();
        let targets = self.run.borrow_mut().load_records(host, save, &mut lost);
        self.load_tasks(host, save, &mut lost);
        // The saved machine has already acted on what its states asked for when it entered them.
        let is_replayed = |r: &Request<_>| {
            use Request::{Change, Event, Pass, Pop, Push};
            matches!(r, Change(..) | Event(..) | Push(..) | Pop(..) | Pass(_))
        };
        self.run.borrow_mut().queue.retain(|r| !is_replayed(r));
        match save.status {
            Status::Stopped => {}
            Status::NotStarted => {
                self.is_loading.set(false);
                self.begin(host);
            }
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
        drop(run);
        if save.status == Status::Running {
            self.resume_trees(host);
        }
        self.is_loading.set(false);
        let mut run = self.run.borrow_mut();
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

    fn load_tasks(&self, host: &H, save: &Save, lost: &mut Vec<String>) {
        self.reset_trees();
        let chart = self.running_chart();
        for saved in &save.tasks {
            let state = chart.descend(0, &saved.path);
            match state.and_then(|state| Some((state, chart.tree_of(state)?))) {
                Some((state, tree)) => tree.load(host, &chart, state, saved),
                // An active one was named among the states.
                None if saved.entered_at.is_some() && state.is_none() => {}
                None => lost.push(format!("the missing task {}", saved.path)),
            }
        }
    }

    fn resume_trees(&self, host: &H) {
        let chart = self.running_chart();
        for (root, tree) in &chart.trees {
            if self.run.borrow().is_active(*root) {
                tree.resume(host);
            }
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
        let save = |timer: &Timer<H::Payload>| {
            let SavedTransition {
                state,
                to,
                event,
                nth,
            } = describe(&self.chart, timer.transition)?;
            Some(SavedDelay {
                state,
                to,
                event,
                nth,
                remaining: Exact(timer.remaining),
                payload: keep(&timer.payload),
            })
        };
        self.timers.iter().filter_map(save).collect()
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
        self.load_stack_and_spent(save, lost);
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

    fn load_stack_and_spent(&mut self, save: &Save, lost: &mut Vec<String>) {
        let chart = &self.chart;
        for spent in &save.spent {
            let mut fitting = matching_transitions(chart, [&spent.state, &spent.to, &spent.event]);
            self.spent
                .extend(fitting.nth(spent.nth).map(|it| it.spec.key));
        }
        let find = |path: &String| Some(chart.key_of(chart.descend(0, path)?));
        for pushed in save.stack.iter().take(MAX_STACK) {
            match pushed.first() {
                Some(top) if find(top).is_none() => lost.push(format!("the pushed state {top}")),
                Some(_) => self.stack.push(pushed.iter().filter_map(find).collect()),
                None => {}
            }
        }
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
            let found = matching_transitions(&self.chart, [&delay.state, &delay.to, &delay.event])
                .nth(delay.nth);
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
        let mut find = |path: &str| {
            let state = self.chart.descend(0, path);
            lost.extend(state.is_none().then(|| format!("the change to {path}")));
            state.map(|state| self.chart.key_of(state))
        };
        let load = |call: &SavedCall| {
            Some(match call {
                SavedCall::SendEvent { event, payload } => {
                    Request::Event(event.as_str().into(), host.revive(payload))
                }
                SavedCall::ChangeState { to, payload } => {
                    Request::Change(find(to)?, host.revive(payload))
                }
                SavedCall::PushState {
                    machine,
                    to,
                    payload,
                } => {
                    let target = if to.is_empty() { None } else { Some(find(to)?) };
                    Request::Push(find(machine)?, target, host.revive(payload))
                }
                SavedCall::PopState { machine, payload } => {
                    Request::Pop(find(machine)?, host.revive(payload))
                }
            })
        };
        save.queue.iter().take(MAX_QUEUE).filter_map(load).collect()
    }
}

fn path_of<H: Host>(chart: &Chart<H>, state: Key) -> Option<String> {
    Some(chart.states[chart.index_of(state)?].path.to_string())
}

fn save_call<H: Host>(
    chart: &Chart<H>,
    request: &Request<H::Payload>,
    keep: &mut impl FnMut(&H::Payload) -> Value,
) -> Option<SavedCall> {
    Some(match request {
        Request::Event(event, payload) => SavedCall::SendEvent {
            event: event.to_string(),
            payload: keep(payload),
        },
        Request::Change(to, payload) => SavedCall::ChangeState {
            to: path_of(chart, *to)?,
            payload: keep(payload),
        },
        Request::Push(machine, to, payload) => SavedCall::PushState {
            machine: path_of(chart, *machine)?,
            to: to.map_or(Some(String::new()), |to| path_of(chart, to))?,
            payload: keep(payload),
        },
        Request::Pop(machine, payload) => SavedCall::PopState {
            machine: path_of(chart, *machine)?,
            payload: keep(payload),
        },
        _ => return None,
    })
}

fn describe<H: Host>(chart: &Chart<H>, key: Key) -> Option<SavedTransition> {
    let is_it = |transition: &Transition<_>| transition.spec.key == key;
    let transition = chart.transitions.iter().find(|it| is_it(it))?;
    let [state, to] = [transition.source, transition.target?].map(|it| &*chart.states[it].path);
    let event = &*transition.spec.event;
    Some(SavedTransition {
        nth: matching_transitions(chart, [state, to, event]).position(is_it)?,
        state: state.into(),
        to: to.into(),
        event: event.into(),
    })
}

/// Returns the transitions with this source, target and event.
fn matching_transitions<'a, H: Host>(
    chart: &'a Chart<H>,
    [state, to, event]: [&'a str; 3],
) -> impl Iterator<Item = &'a Transition<H::Guard>> {
    chart.transitions.iter().filter(move |transition| {
        let path = |state: usize| &*chart.states[state].path;
        path(transition.source) == state
            && transition.usable_target().map(path) == Some(to)
            && &*transition.spec.event == event
    })
}
