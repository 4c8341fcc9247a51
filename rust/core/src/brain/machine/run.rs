//! The data of a running machine. Nothing here runs the game's code.

use std::collections::VecDeque;
use std::rc::Rc;

use smallvec::SmallVec;

use super::Host;
use super::listeners::{Listener, ShortList};
use super::queue::Request;
use super::stack::Pushed;
use super::trees::ActiveTree;
use crate::brain::behavior::Hooks;
use crate::brain::chart::{Chart, Key, Kind, Transition};
use crate::brain::history::History;
use crate::brain::save::Save;

/// Numbers each entry into a state, so that a state left and entered again is not taken for the same.
pub type Visit = u64;

// The order is fixed so that the fields which every tick reads share cache lines.
#[repr(C)]
pub struct Run<H: Host> {
    /// These are the seconds since the last update, which add up on a machine with an interval.
    pub since_update: f64,
    pub next_chart: Option<Rc<Chart<H>>>,
    pub timers: Vec<Timer<H::Payload>>,
    /// This holds the condition of each polled transition of the active states, in tree order.
    pub polled: SmallVec<[Option<H::Guard>; 4]>,
    /// This is set from the start until the first tick or change, while the game may still be
    /// setting the machine up.
    pub is_just_started: bool,
    /// These are the hooks that any of the listeners wants.
    pub hooks: Hooks,
    /// These are the active states that want a hook, outside-in.
    pub listeners: ShortList<Listener<H>>,
    pub trees: ShortList<ActiveTree<H>>,
    pub next_update: f64,
    pub chart: Rc<Chart<H>>,
    /// There is one record for each state of the chart.
    pub records: Vec<Record<H::Payload>>,
    pub queue: VecDeque<Request<H::Payload>>,
    pub has_overflowed: bool,
    /// This is set when an active machine may lack an active child.
    pub has_gaps: bool,
    pub early_save: Option<Rc<Save>>,
    pub random: Option<fastrand::Rng>,
    pub history: History,
    /// These transitions fire only once, and have fired.
    pub spent: Vec<Key>,
    pub stack: Vec<Pushed>,
    /// This counts the times that the queue was worked off.
    pub change_count: u32,
    visits: Visit,
    reported: Vec<Rc<str>>,
}

#[derive(Default)]
pub struct Record<P> {
    /// This is present while the state is active.
    pub visit: Option<Visit>,
    pub entered_at: f64,
    /// This is the child that was left last. Its name outlasts it.
    pub last_child: Option<Key>,
    pub previous: Option<Rc<str>>,
    /// This is set if a child was left since this machine was entered.
    pub has_changed: bool,
    /// This is set while a root task is an active state, but does not run.
    pub is_idle: bool,
    pub payload: P,
}

pub struct Timer<P> {
    pub transition: Key,
    pub source: Key,
    pub remaining: f64,
    pub payload: P,
}

impl<H: Host> Run<H> {
    pub fn new(chart: Chart<H>) -> Self {
        Self {
            since_update: 0.0,
            next_chart: None,
            timers: Vec::new(),
            polled: SmallVec::new(),
            hooks: Hooks::default(),
            listeners: ShortList::Empty,
            trees: ShortList::Empty,
            is_just_started: false,
            next_update: 0.0,
            records: chart.states.iter().map(|_| Record::default()).collect(),
            chart: Rc::new(chart),
            queue: VecDeque::new(),
            has_overflowed: false,
            has_gaps: false,
            early_save: None,
            random: None,
            history: History::default(),
            spent: Vec::new(),
            stack: Vec::new(),
            change_count: 1,
            visits: 0,
            reported: Vec::new(),
        }
    }

    pub fn is_active(&self, state: usize) -> bool {
        self.records[state].visit.is_some()
    }

    pub fn visit_of(&self, state: Key) -> Option<Visit> {
        self.records[self.chart.index_of(state)?].visit
    }

    /// Returns whether `state` is still in the visit for which it wanted its hooks.
    pub fn is_listening(&self, state: Key, visit: Visit) -> bool {
        let record = self.chart.index_of(state).map(|it| &self.records[it]);
        record.is_some_and(|record| record.visit == Some(visit) && !record.is_idle)
    }

    /// Returns whether `transition` applies now.
    pub fn is_armed(&self, transition: &Transition<H::Guard>) -> bool {
        let spec = &transition.spec;
        self.is_active(transition.source) && !(spec.switches.once && self.spent.contains(&spec.key))
    }

    pub fn time_in(&self, state: usize, clock: f64) -> f64 {
        clock - self.records[state].entered_at
    }

    pub fn active_child(&self, machine: usize) -> Option<usize> {
        let mut children = self.chart.states[machine].children.iter().copied();
        children.find(|&child| self.is_active(child))
    }

    /// Returns the path of the first innermost active state from `state` down.
    pub fn innermost_path(&self, state: usize) -> Rc<str> {
        let line = std::iter::successors(Some(state), |&at| self.active_child(at));
        self.chart.states[line.last().unwrap_or(state)].path.clone()
    }

    /// Returns the outermost states that a change to `target` leaves and enters.
    pub fn route(&self, target: usize) -> Option<(Option<usize>, usize)> {
        let pivot = self.chart.ancestors(target).find(|&s| self.is_active(s))?;
        let fence = self.chart.task_child_around(target);
        if fence.is_some_and(|fence| fence == target || !self.is_active(fence)) {
            return None;
        }
        let entered = self.chart.child_toward(pivot, target)?;
        let left = match self.chart.states[pivot].spec.kind {
            Kind::Parallel => self.is_active(entered).then_some(entered),
            _ => self.active_child(pivot),
        };
        Some((left, entered))
    }

    pub fn activate(&mut self, state: usize, clock: f64) {
        self.visits += 1;
        let record = &mut self.records[state];
        record.visit = Some(self.visits);
        record.entered_at = clock;
        record.has_changed = false;
        record.is_idle = self.chart.is_root_task(state);
    }

    pub fn deactivate(&mut self, state: usize) {
        let left = &self.chart.states[state];
        self.records[state].visit = None;
        self.timers.retain(|timer| timer.source != left.spec.key);
        if let Some(parent) = left.parent {
            let record = &mut self.records[parent];
            record.last_child = Some(left.spec.key);
            record.previous = Some(left.spec.name.clone());
            record.has_changed = true;
        }
    }

    /// Forgets what an earlier run left behind.
    pub fn reset(&mut self) {
        self.records.fill_with(Record::default);
        self.timers.clear();
        self.spent.clear();
        self.stack.clear();
        self.random = None;
        self.since_update = 0.0;
        self.plan();
    }

    pub fn forget_calls(&mut self) {
        self.queue.clear();
        self.early_save = None;
    }

    /// Carries each state's record over to `chart`.
    pub fn swap_chart(&mut self, chart: Rc<Chart<H>>) {
        let old = std::mem::replace(&mut self.chart, chart);
        let carry = |key| Some(std::mem::take(&mut self.records[old.index_of(key)?]));
        let keys = self.chart.states.iter().map(|state| state.spec.key);
        self.records = keys.map(carry).map(Option::unwrap_or_default).collect();
        let chart = &self.chart;
        self.timers.retain(|timer| {
            chart.transitions.iter().any(|t| {
                (t.spec.key, chart.key_of(t.source)) == (timer.transition, timer.source)
                    && t.usable_target().is_some()
            })
        });
        if !old.trees.is_empty() {
            chart
                .trees
                .iter()
                .for_each(|(_, tree)| tree.carry_over(&old));
        }
        self.stack
            .retain(|pushed| chart.index_of(pushed[0]).is_some());
        self.has_gaps = true;
        self.plan();
    }

    /// Works out what a tick has to do, so that a tick need not look at the chart.
    pub fn plan(&mut self) {
        let (chart, records) = (&self.chart, &self.records);
        let polled = chart
            .transitions
            .iter()
            .filter(|t| self.is_armed(t) && t.is_polled());
        self.polled = polled.map(|t| t.guard().cloned()).collect();
        let trees = chart.trees.iter().filter(|(root, _)| self.is_active(*root));
        self.trees = trees
            .map(|(root, tree)| (chart.key_of(*root), tree.clone()))
            .collect();
        let states = chart.states.iter().zip(records);
        let listeners = states.filter_map(|(state, record)| {
            let (visit, behavior) = (record.visit?, state.spec.behavior.as_ref()?);
            let hooks = behavior.hooks();
            (!hooks.is_empty() && !record.is_idle).then(|| Listener {
                state: state.spec.key,
                visit,
                hooks,
                behavior: behavior.clone(),
            })
        });
        self.listeners = listeners.collect();
        let hooks = self
            .listeners
            .as_slice()
            .iter()
            .map(|listener| listener.hooks);
        self.hooks = hooks.fold(Hooks::default(), Hooks::union);
    }

    pub fn random(&mut self, host: &H) -> &mut fastrand::Rng {
        self.random
            .get_or_insert_with(|| fastrand::Rng::with_seed(host.seed()))
    }

    /// Returns true the first time that it is asked about `subject`.
    pub fn is_first_report(&mut self, subject: &Rc<str>) -> bool {
        // Names made up at run time must not fill the memory.
        const REMEMBERED: usize = 256;
        let is_first_report = self.reported.len() < REMEMBERED && !self.reported.contains(subject);
        if is_first_report {
            self.reported.push(subject.clone());
        }
        is_first_report
    }
}
