//! How a machine runs its trees of tasks, and what it does on their behalf.

use std::any::Any;
use std::rc::Rc;

use super::change::Entering;
use super::queue::{MAX_QUEUE, Request};
use super::{Host, Machine, Notice, Phase};
use crate::brain::chart::{Chart, Key};
use crate::brain::history::Cause;
use crate::brain::save::{SavedTask, Value};

/// A tree of tasks, as its machine sees it. The machine is busy during each call that has a host.
pub trait Runner<H: Host>: Any {
    /// The machine has entered the root.
    fn begin(&self, host: &H, entering: &mut Entering<H::Payload>);
    /// Returns whether any task has entered or exited.
    fn tick(&self, host: &H) -> bool;
    /// Goes on after a task was woken, or after the calls for which the tree had stopped.
    fn go_on(&self, host: &H);
    /// A load has ended, so the work that was running can go on.
    fn resume(&self, host: &H);
    /// Ends the task `state` with all below it.
    fn abort(&self, host: &H, state: usize);
    /// Takes over what the trees of the chart before know of its tasks.
    fn carry_over(&self, old_chart: &Chart<H>);
    /// Forgets what an earlier run left behind.
    fn reset(&self);
    /// Stops all work without exiting any task.
    fn release(&self);
    fn save(
        &self,
        host: &H,
        chart: &Chart<H>,
        keep: &mut dyn FnMut(&H::Payload) -> Value,
    ) -> Vec<SavedTask>;
    /// Takes the record of the task `state`, before the root is entered.
    fn load(&self, host: &H, chart: &Chart<H>, state: usize, saved: &SavedTask);
}

/// A tree whose root is an active state, with the root's key.
pub type ActiveTree<H> = (Key, Rc<dyn Runner<H>>);

impl<H: Host> Machine<H> {
    /// Returns a number from 0 to below 1, from the source that a save holds.
    pub fn random(&self, host: &H) -> f64 {
        self.run.borrow_mut().random(host).f64()
    }

    /// Returns whether a tick is under way.
    pub fn is_ticking(&self) -> bool {
        self.ticking.get()
    }

    /// Shows the active trees, so that a host can get them ready. It must not call the machine.
    #[inline]
    pub fn for_each_tree(&self, mut show: impl FnMut(&dyn Runner<H>)) {
        let run = self.run.borrow();
        run.trees.as_slice().iter().for_each(|tree| show(&*tree.1));
    }

    #[inline]
    pub(super) fn tick_trees(&self, host: &H) {
        let trees = self.run.borrow().trees.clone();
        for (nth, (root, tree)) in trees.as_slice().iter().enumerate() {
            if nth == 0 {
                self.tick_tree(host, &**tree);
            } else if let Some(tree) = self.active_tree(*root) {
                self.tick_tree(host, &*tree);
            }
        }
    }

    #[inline]
    fn tick_tree(&self, host: &H, tree: &dyn Runner<H>) {
        self.busy.set(true);
        let has_acted = tree.tick(host);
        self.busy.set(false);
        if has_acted || self.has_calls.get() {
            self.drain(host);
        }
    }

    pub(super) fn active_tree(&self, root: Key) -> Option<Rc<dyn Runner<H>>> {
        let run = self.run.borrow();
        let root = run.chart.index_of(root).filter(|&it| run.is_active(it))?;
        run.chart.tree_of(root).cloned()
    }

    /// Lets the tree go on once the calls that wait are done. Otherwise the next tick does.
    pub(in crate::brain) fn ask_for_pass(&self, root: Key) {
        let queue = &mut self.run.borrow_mut().queue;
        let is_asked = matches!(queue.back(), Some(Request::Pass(last)) if *last == root);
        if !is_asked && queue.len() < MAX_QUEUE && self.phase() == Phase::Running {
            queue.push_back(Request::Pass(root));
            self.has_calls.set(true);
        }
    }

    pub(in crate::brain) fn waiting_calls(&self) -> usize {
        self.run.borrow().queue.len()
    }

    /// Returns whether the nodes were edited, or more than `earlier_calls` wait.
    pub(in crate::brain) fn has_news(&self, earlier_calls: usize) -> bool {
        let run = self.run.borrow();
        self.stale.get() || run.next_chart.is_some() || run.queue.len() > earlier_calls
    }

    /// This stays the same through one change and all those that it leads to.
    pub(in crate::brain) fn change_count(&self) -> u32 {
        self.run.borrow().change_count
    }

    pub(in crate::brain) fn active_path(&self, state: usize) -> Rc<str> {
        self.run.borrow().innermost_path(state)
    }

    pub(in crate::brain) fn record_task(&self, from: Rc<str>, to: Rc<str>) {
        let history = &mut self.run.borrow_mut().history;
        history.record(self.context.clock(), from, to, Cause::Task.into());
    }

    /// A root is an active state already. It stays one between two runs of its task.
    pub(in crate::brain) fn enter_task(&self, host: &H, state: usize, signal: impl FnOnce()) {
        let chart = self.running_chart();
        let (spec, is_root) = (&chart.states[state].spec, chart.is_root_task(state));
        if is_root {
            self.run.borrow_mut().records[state].is_idle = false;
        } else {
            self.run.borrow_mut().activate(state, self.context.clock());
            self.notify(host, Notice::Entering(&chart, state));
        }
        if let Some(behavior) = &spec.behavior {
            behavior.enter(host, &self.context, spec.key);
        }
        signal();
        if !is_root {
            self.notify(host, Notice::Entered(&chart, state));
        }
    }

    pub(in crate::brain) fn call_exit(&self, host: &H, state: usize) {
        let chart = self.running_chart();
        let spec = &chart.states[state].spec;
        if let Some(behavior) = &spec.behavior
            && self.phase() != Phase::Released
        {
            behavior.exit(host, &self.context, spec.key);
        }
    }

    pub(in crate::brain) fn exit_task(&self, host: &H, state: usize, signal: impl FnOnce()) {
        let chart = self.running_chart();
        let is_root = chart.is_root_task(state);
        match is_root {
            true => self.run.borrow_mut().records[state].is_idle = true,
            false => self.run.borrow_mut().deactivate(state),
        }
        self.context.cancel_waits(chart.key_of(state));
        if self.phase() != Phase::Released {
            signal();
        }
        if !is_root {
            self.notify(host, Notice::Exited(&chart, state));
        }
    }

    /// Enters a plain state or a machine that is a task's child.
    pub(in crate::brain) fn enter_leaf(
        &self,
        host: &H,
        state: usize,
        load: Option<&mut Entering<H::Payload>>,
    ) {
        if let Some(entering) = load {
            return self.enter(host, state, entering);
        }
        let mut entering = Entering::new(Vec::new(), Some(Default::default()));
        self.enter(host, state, &mut entering);
        self.announce_changes(host, entering);
    }

    pub(in crate::brain) fn exit_leaf(&self, host: &H, state: usize) {
        self.exit(host, state);
    }
}
