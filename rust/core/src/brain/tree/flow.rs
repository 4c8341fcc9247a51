//! How sequences, parallels and other kinds of work run their children.

use super::pass::Pass;
use super::progress::Flags;
use super::{Status, Step, TaskHost, Until, Work};
use crate::brain::context::ROUNDING;

impl<H: TaskHost> Pass<'_, H> {
    pub fn run_in_order(&mut self, node: usize) -> Option<bool> {
        let first = usize::from(self.tree.mark(node).current);
        for (nth, &child) in self.nodes[node].children.iter().enumerate().skip(first) {
            if nth > first {
                self.tree.set_current(node, nth);
            }
            if !self.run_child(child)? {
                return Some(false);
            }
        }
        Some(true)
    }

    pub fn run_together(&mut self, node: usize, until: Until) -> Option<bool> {
        let mut have_all_ended = true;
        for (nth, &child) in self.nodes[node].children.iter().enumerate() {
            match (self.run_child(child), until) {
                (None, _) => have_all_ended = false,
                (ended @ Some(false), Until::All) | (ended, Until::Any) => return ended,
                (ended, Until::First) if nth == 0 => return ended,
                _ => {}
            }
        }
        have_all_ended.then_some(true)
    }

    #[inline]
    pub fn run_work(&mut self, node: usize) -> Option<bool> {
        let flags = self.tree.mark(node).flags;
        if flags.has(Flags::DORMANT) && !flags.has(Flags::WOKEN) {
            return None;
        }
        let mut step = self.next_step(node)?;
        loop {
            let success = match step {
                Step::Succeeded => return Some(true),
                Step::Failed => return Some(false),
                Step::Running => return self.work_alone(node, f64::NEG_INFINITY),
                Step::Sleep(until) => return self.work_alone(node, until),
                Step::Child(nth) => self.work_with_child(node, nth),
                Step::Children => self.work_with_children(node),
            }?;
            self.drop_children(node);
            self.child_steps_left -= 1;
            step = self.call(node, |task, place| task.child_ended(place, success))?;
        }
    }

    /// Asks the work, if it is due. Otherwise its children go on as they were.
    fn next_step(&mut self, node: usize) -> Option<Step> {
        let (tree, mark) = (self.tree, self.tree.mark(node));
        if !mark.flags.has(Flags::BEGUN) {
            return self.begin_work(node);
        }
        let nth = usize::from(mark.current);
        let unchanged = match mark.flags {
            flags if flags.has(Flags::ONE_CHILD) => Some(Step::Child(nth)),
            flags if flags.has(Flags::ALL_CHILDREN) => Some(Step::Children),
            _ => None,
        };
        let child = self.nodes[node].children.get(nth);
        let is_child_gone = mark.flags.has(Flags::ONE_CHILD) && child.is_none();
        let has_slept = || self.now + ROUNDING >= tree.record(node).wake_at.get();
        let is_due = mark.flags.has(Flags::WOKEN)
            || (self.is_tick && (!mark.flags.has(Flags::SLEEPING) || has_slept()));
        if !is_due || is_child_gone {
            return unchanged;
        }
        tree.take_flags(node, Flags::WOKEN | Flags::SLEEPING | Flags::DORMANT);
        self.call(node, Work::update)
    }

    fn begin_work(&mut self, node: usize) -> Option<Step> {
        let is_loaded = self.tree.take_flags(node, Flags::LOADED);
        if self.is_released() || (!is_loaded && !self.may_enter()) {
            return None;
        }
        self.has_acted = true;
        self.tree.take_flags(node, Flags::WOKEN);
        self.tree.add_flags(node, Flags::BEGUN);
        match is_loaded {
            true => self.call(node, Work::resume),
            false => self.call(node, Work::start),
        }
    }

    fn work_alone(&mut self, node: usize, wake_at: f64) -> Option<bool> {
        self.drop_children(node);
        if wake_at == f64::INFINITY {
            self.tree.add_flags(node, Flags::DORMANT);
        } else if wake_at > self.now {
            self.tree.add_flags(node, Flags::SLEEPING);
            self.tree.record(node).wake_at.set(wake_at);
        }
        None
    }

    fn work_with_child(&mut self, node: usize, nth: usize) -> Option<bool> {
        let mark = self.tree.mark(node);
        if !mark.flags.has(Flags::ONE_CHILD) || usize::from(mark.current) != nth {
            self.drop_children(node);
            self.tree.add_flags(node, Flags::ONE_CHILD);
            self.tree.set_current(node, nth);
        }
        (self.child_steps_left > 0).then_some(())?;
        let child = self.nodes[node].children.get(nth);
        let result = child.map_or(Some(false), |&child| self.run_child(child));
        result.filter(|_| self.child_steps_left > 0)
    }

    fn work_with_children(&mut self, node: usize) -> Option<bool> {
        if !self.tree.has(node, Flags::ALL_CHILDREN) {
            self.drop_children(node);
            self.tree.add_flags(node, Flags::ALL_CHILDREN);
            self.tree.set_current(node, 0);
        }
        (self.child_steps_left > 0).then_some(())?;
        self.run_in_order(node)
            .filter(|_| self.child_steps_left > 0)
    }

    #[inline]
    fn drop_children(&mut self, node: usize) {
        let mark = self.tree.mark(node);
        if mark.flags.has(Flags::ALL_CHILDREN) {
            self.abort_children(node);
            self.forget_children(node);
        } else if mark.flags.has(Flags::ONE_CHILD)
            && let Some(&child) = self.nodes[node].children.get(usize::from(mark.current))
        {
            self.abort(child);
            self.tree.set_status(child, Status::Idle);
        }
        (self.tree).take_flags(node, Flags::ONE_CHILD | Flags::ALL_CHILDREN);
    }
}
