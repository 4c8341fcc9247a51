//! What the machine asks of a tree, and which passes that takes.

use super::pass::Pass;
use super::progress::{Mark, Record};
use super::{Flow, Status, TaskHost, Tree, Work};
use crate::brain::chart::Chart;
use crate::brain::machine::{Entering, Phase, Runner};
use crate::brain::save::{SavedTask, Value};

impl<H: TaskHost> Runner<H> for Tree<H> {
    fn begin(&self, host: &H, entering: &mut Entering<H::Payload>) {
        let machine = host.machine();
        if entering.is_load() {
            self.in_pass(host, |pass| pass.enter_saved(0, entering));
        } else {
            // Roots that end at once may lead to each other. Each then runs once in a tick.
            if self.ended_in_change.get() != machine.change_count() {
                self.record(0).ended_tick.set(None);
            }
            self.run(host, false, machine.waiting_calls());
        }
        self.told_path.replace(machine.active_path(self.root));
    }

    fn tick(&self, host: &H) -> bool {
        let has_acted = self.run(host, true, 0);
        if has_acted {
            self.tell_history(host);
        }
        has_acted
    }

    fn go_on(&self, host: &H) {
        let (tick, (last_tick, count)) =
            (host.machine().context().ticks(), self.extra_passes.get());
        let count = if tick == last_tick { count + 1 } else { 0 };
        self.extra_passes.set((tick, count));
        // Only gates that flip each time they are asked get this far. They go on in the next tick.
        if count < 4 * self.members.len() + 256 {
            self.run(host, false, host.machine().waiting_calls());
            self.tell_history(host);
        }
    }

    fn resume(&self, host: &H) {
        self.in_pass(host, |pass| {
            pass.only_ends = true;
            pass.run_root();
        });
    }

    fn abort(&self, host: &H, state: usize) {
        if let Some(node) = self.node_of(state) {
            self.in_pass(host, |pass| pass.abort(node));
        }
    }

    fn carry_over(&self, old_chart: &Chart<H>) {
        let parent_key =
            |tree: &Self, node: usize| tree.shape.nodes[node].parent.map(|it| tree.key(it));
        for node in 0..self.members.len() {
            let Some((old, old_node)) = Self::holding(old_chart, self.key(node)) else {
                continue;
            };
            self.record(node).copy_from(old.record(old_node));
            if parent_key(self, node) == parent_key(old, old_node) {
                self.marks[node].set(old.mark(old_node));
            }
            if (node, old_node) == (0, 0) {
                self.has_wakes.set(old.has_wakes.get());
                self.extra_passes.set(old.extra_passes.get());
                self.ended_in_change.set(old.ended_in_change.get());
                self.told_path.swap(&old.told_path);
            }
        }
        for node in (0..self.members.len()).filter(|&node| self.status(node) == Status::Running) {
            self.find_place(node);
        }
    }

    fn reset(&self) {
        for (node, member) in self.members.iter().enumerate() {
            self.marks[node].set(Mark::default());
            member.record.copy_from(&Record::default());
            if self.rules(node).flow == Flow::Work {
                member.task.iter().for_each(Work::reset);
            }
        }
    }

    fn release(&self) {
        // Work that is in the middle of a call is stopped when its pass ends.
        if !self.is_in_pass.get() {
            for node in (0..self.members.len()).rev() {
                self.stop_work(node);
            }
        }
    }

    fn save(
        &self,
        host: &H,
        chart: &Chart<H>,
        keep: &mut dyn FnMut(&H::Payload) -> Value,
    ) -> Vec<SavedTask> {
        let nodes = 0..self.members.len();
        nodes
            .filter_map(|node| self.save_task(host, chart, node, keep))
            .collect()
    }

    fn load(&self, host: &H, chart: &Chart<H>, state: usize, saved: &SavedTask) {
        if let Some(node) = self.node_of(state) {
            self.load_task(host, chart, node, saved);
        }
    }
}

impl<H: TaskHost> Tree<H> {
    /// Returns whether any task has entered or exited.
    #[inline]
    fn run(&self, host: &H, is_tick: bool, earlier_calls: usize) -> bool {
        self.in_pass(host, |pass| {
            pass.earlier_calls = earlier_calls;
            // Work that is done counts as done, even if it has just shut its own gate.
            if self.has_wakes.take() {
                pass.only_ends = true;
                pass.run_root();
                pass.only_ends = false;
            }
            pass.is_tick = is_tick;
            pass.run_root();
            if pass.is_cut {
                pass.machine.ask_for_pass(self.key(0));
            }
            pass.has_acted
        })
    }

    #[inline]
    fn in_pass<R>(&self, host: &H, work: impl FnOnce(&mut Pass<H>) -> R) -> R {
        let was_in_pass = self.is_in_pass.replace(true);
        let answer = work(&mut Pass::new(host, self));
        self.is_in_pass.set(was_in_pass);
        if host.machine().phase() == Phase::Released {
            self.release();
        }
        answer
    }

    /// Only a task that lasts is recorded, or a tree would fill the history within a few ticks.
    fn tell_history(&self, host: &H) {
        if self.status(0) == Status::Running {
            let path = host.machine().active_path(self.root);
            let is_lasting = self.is_at_leaf(0);
            if is_lasting && *self.told_path.borrow() != path {
                let from = self.told_path.replace(path.clone());
                host.machine().record_task(from, path);
            }
        }
    }

    /// Returns whether the running `node` has got to some work, and is not between two children.
    fn is_at_leaf(&self, node: usize) -> bool {
        let mut children = self.children(node).iter();
        match children.find(|&&child| self.status(child) == Status::Running) {
            Some(&child) => self.is_at_leaf(child),
            None => matches!(self.rules(node).flow, Flow::State | Flow::Work),
        }
    }
}
