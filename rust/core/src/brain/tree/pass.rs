//! One pass over the running tasks, and the life of a task from its entry to its exit.
//!
//! A function that returns `Option<bool>` gives a task's result, or `None` while it goes on.

use super::progress::Flags;
use super::shape::Node;
use super::{Flow, Gate, Place, Status, TaskHost, Tree, Work};
use crate::brain::context::ROUNDING;
use crate::brain::expression::Reader;
use crate::brain::machine::{Entering, Machine, Phase};

/// How often the works of one pass may ask for another child. The rest waits for the next tick.
const MOST_CHILD_STEPS: u32 = 20_000;

pub(super) struct Pass<'a, H: TaskHost> {
    pub host: &'a H,
    pub machine: &'a Machine<H>,
    pub tree: &'a Tree<H>,
    pub nodes: &'a [Node],
    pub reader: Reader<H::Source<'a>>,
    pub now: f64,
    /// This is set in the one pass of a tick that updates all work.
    pub is_tick: bool,
    /// This is set in a pass that only collects results. It aborts and enters nothing.
    pub only_ends: bool,
    /// This is set once a task has entered or exited.
    pub has_acted: bool,
    /// This is set when nothing more may enter before another pass.
    pub is_cut: bool,
    /// This is set when `interruptible` has held off a reaction.
    pub was_held: bool,
    /// This is set while a selector looks for a child to take over.
    pub is_reacting: bool,
    pub is_traced: bool,
    /// These calls were in the machine's queue before the pass.
    pub earlier_calls: usize,
    pub child_steps_left: u32,
}

impl<'a, H: TaskHost> Pass<'a, H> {
    #[inline]
    pub fn new(host: &'a H, tree: &'a Tree<H>) -> Self {
        Self {
            host,
            machine: host.machine(),
            tree,
            nodes: &tree.shape.nodes,
            reader: Reader::new(host.source()),
            now: host.machine().context().clock(),
            is_tick: false,
            only_ends: false,
            has_acted: false,
            is_cut: false,
            was_held: false,
            is_reacting: false,
            is_traced: host.machine().is_traced(),
            earlier_calls: 0,
            child_steps_left: MOST_CHILD_STEPS,
        }
    }

    /// Calls the work of `node`, which may change whatever was read before.
    #[inline]
    pub fn call<R>(
        &mut self,
        node: usize,
        call: impl FnOnce(&H::Task, Place<H>) -> R,
    ) -> Option<R> {
        let (host, tree) = (self.host, self.tree);
        let task = tree.task(node).filter(|_| !self.is_released())?;
        let answer = call(task, Place { host, tree, node });
        self.reader.forget();
        Some(answer)
    }

    #[inline]
    pub fn is_released(&self) -> bool {
        self.machine.phase() == Phase::Released
    }

    /// Returns whether something may be entered now. When a task has asked the machine for a change
    /// or has edited the tree, that comes first.
    pub fn may_enter(&mut self) -> bool {
        self.is_cut |= self.has_acted && self.machine.has_news(self.earlier_calls);
        !self.only_ends && !self.is_cut && !self.is_released()
    }

    /// Returns whether `node` may be interrupted now.
    pub fn may_interrupt(&mut self, node: usize) -> bool {
        let is_held = self.tree.is_held(node);
        self.was_held |= is_held;
        !is_held
    }

    #[inline]
    pub fn run_root(&mut self) {
        match self.tree.status(0) {
            Status::Running => _ = self.advance(0),
            _ => self.try_root(),
        }
    }

    fn try_root(&mut self) {
        let has_just_ended = self.tree.record(0).ended_tick.get() == Some(self.tick());
        if has_just_ended || !self.may_enter() || self.machine.is_leaving(self.tree.root) {
            return;
        }
        match self.root_gate() {
            Gate::Open | Gate::Pending => _ = self.enter(0),
            Gate::Done => self.announce_end(0, true),
            Gate::Shut => {}
        }
    }

    /// Goes on with a child wherever it is, and enters it if it has not run yet.
    #[inline]
    pub fn run_child(&mut self, child: usize) -> Option<bool> {
        match self.tree.status(child) {
            Status::Running => self.advance(child),
            Status::Succeeded => Some(true),
            Status::Failed => Some(false),
            Status::Idle => self.try_child(child),
        }
    }

    fn try_child(&mut self, child: usize) -> Option<bool> {
        self.may_enter().then_some(())?;
        match self.is_open(child) {
            true => self.enter(child),
            false => Some(self.skip(child)),
        }
    }

    /// Fails a child whose gate is shut, without entering it.
    pub fn skip(&mut self, child: usize) -> bool {
        let rules = &self.nodes[child].rules;
        let result = !rules.is_broken && rules.result.of(false);
        self.tree.set_status(child, Status::after(result));
        if result {
            self.write_effect(child);
        }
        result
    }

    pub fn enter(&mut self, node: usize) -> Option<bool> {
        let record = self.tree.record(node);
        record.entered_at.set(self.now);
        record.rounds.set(0);
        self.note(node, |notes, _| notes.gate = None);
        self.tree.set_status(node, Status::Running);
        self.activate(node, None);
        self.go_on(node)
    }

    /// Makes `node` an active state. A load passes its own change, which knows the saved states.
    pub fn activate(&mut self, node: usize, load: Option<&mut Entering<H::Payload>>) {
        let (host, state) = (self.host, self.tree.state_of(node));
        self.has_acted = true;
        match self.tree.task(node) {
            _ if self.is_released() => {}
            Some(task) => {
                task.entering();
                self.machine.enter_task(host, state, || task.entered());
            }
            None => self.machine.enter_leaf(host, state, load),
        }
        self.reader.forget();
    }

    /// Lets the running `node` react, and then go on.
    #[inline]
    pub fn advance(&mut self, node: usize) -> Option<bool> {
        if self.nodes[node].is_watched && !self.only_ends && self.must_fail(node) {
            return Some(self.finish(node, false));
        }
        self.go_on(node)
    }

    fn must_fail(&mut self, node: usize) -> bool {
        let rules = &self.nodes[node].rules;
        let deadline = || self.tree.record(node).entered_at.get() + rules.time_limit;
        (rules.time_limit > 0.0 && self.now + ROUNDING >= deadline())
            || (rules.keep_checking && !self.is_allowed(node, true) && self.may_interrupt(node))
    }

    fn go_on(&mut self, node: usize) -> Option<bool> {
        if self.tree.has(node, Flags::RESTING) {
            let has_rested = self.tree.record(node).ended_tick.get() != Some(self.tick());
            (has_rested && self.may_enter()).then_some(())?;
            self.tree.take_flags(node, Flags::RESTING);
        }
        let success = match self.nodes[node].rules.flow {
            Flow::State => None,
            Flow::Sequence => self.run_in_order(node),
            Flow::Selector(pick) => self.select(node, pick),
            Flow::Parallel(until) => self.run_together(node, until),
            Flow::Work => self.run_work(node),
        }?;
        self.end_round(node, success)
    }

    #[inline(never)]
    fn end_round(&mut self, node: usize, success: bool) -> Option<bool> {
        let (rules, record) = (&self.nodes[node].rules, self.tree.record(node));
        let rounds = record.rounds.get().saturating_add(1);
        if !success || (rules.repeat != 0 && rounds >= rules.repeat) {
            return Some(self.finish(node, success));
        }
        self.stop_round(node);
        self.forget_children(node);
        record.rounds.set(rounds);
        record.ended_tick.set(Some(self.tick()));
        self.tree.set_status(node, Status::Running);
        self.tree.add_flags(node, Flags::RESTING);
        if rules.result.of(true) {
            self.write_effect(node);
        }
        None
    }

    /// Ends a task for a reason of its own, and returns its result.
    #[inline(never)]
    fn finish(&mut self, node: usize, success: bool) -> bool {
        let result = self.nodes[node].rules.result.of(success);
        self.exit(node, Status::after(result));
        self.announce_end(node, result);
        result
    }

    /// Ends `node`, if it runs, because something else takes over.
    pub fn abort(&mut self, node: usize) {
        if self.tree.status(node) == Status::Running {
            self.exit(node, Status::Idle);
        }
    }

    fn exit(&mut self, node: usize, status: Status) {
        let (host, tree, state) = (self.host, self.tree, self.tree.state_of(node));
        self.has_acted = true;
        self.note(node, |notes, now| notes.end = Some((now, status)));
        // The reaction that it held off comes before the next step does.
        self.is_cut |= self.was_held && !self.nodes[node].rules.interruptible;
        let Some(task) = tree.task(node) else {
            tree.set_status(node, status);
            self.machine.exit_leaf(host, state);
            return self.reader.forget();
        };
        self.stop_round(node);
        self.machine.call_exit(host, state);
        self.reader.forget();
        self.forget_children(node);
        tree.set_status(node, status);
        tree.record(node).exited_at.set(self.now);
        let success = status == Status::Succeeded;
        if success {
            self.write_effect(node);
        }
        self.machine.exit_task(host, state, || task.exited(success));
        self.reader.forget();
    }

    fn stop_round(&mut self, node: usize) {
        self.abort_children(node);
        if self.tree.stop_work(node) {
            self.reader.forget();
        }
    }

    pub fn abort_children(&mut self, node: usize) {
        for &child in self.nodes[node].children.iter().rev() {
            self.abort(child);
        }
    }

    pub fn forget_children(&self, node: usize) {
        for &child in &self.nodes[node].children {
            self.tree.set_status(child, Status::Idle);
        }
    }

    fn write_effect(&mut self, node: usize) {
        let Node { rules, parent, .. } = &self.nodes[node];
        if let Some(effect) = &rules.effect
            && parent.is_none_or(|parent| self.nodes[parent].rules.writes_child_effects)
            && !self.is_released()
        {
            self.reader.apply(effect);
        }
    }

    fn announce_end(&mut self, node: usize, success: bool) {
        let tree = self.tree;
        if node == 0 {
            tree.record(0).ended_tick.set(Some(self.tick()));
            tree.ended_in_change.set(self.machine.change_count());
        }
        (self.machine).offer_end(self.host, tree.root, tree.state_of(node), success);
    }

    fn tick(&self) -> u32 {
        self.machine.context().ticks()
    }
}

impl<H: TaskHost> Tree<H> {
    /// Returns whether the work of `node` had to be stopped.
    pub(super) fn stop_work(&self, node: usize) -> bool {
        let task = self.task(node);
        let task = task.filter(|_| self.take_flags(node, Flags::BEGUN));
        task.map(Work::stop).is_some()
    }
}
