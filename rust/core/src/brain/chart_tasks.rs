//! Where the tasks of a chart are, and what may lead into them.

use std::rc::Rc;

use super::chart::{Chart, Kind, TransitionSpec, quote};
use super::machine::{Host, Runner};

impl<H: Host> Chart<H> {
    #[inline]
    pub fn is_task(&self, state: usize) -> bool {
        self.states[state].spec.kind == Kind::Task
    }

    /// Returns whether a task, and no machine, enters and leaves `state`.
    pub fn is_under_task(&self, state: usize) -> bool {
        self.states[state].parent.is_some_and(|it| self.is_task(it))
    }

    pub fn is_root_task(&self, state: usize) -> bool {
        self.is_task(state) && !self.is_under_task(state)
    }

    /// Returns the tree of a task, or of a state that is a task's child.
    pub fn tree_of(&self, state: usize) -> Option<&Rc<dyn Runner<H>>> {
        let root = self.root_above(state);
        let found = self.trees.binary_search_by_key(&root, |tree| tree.0);
        found.ok().map(|at| &self.trees[at].1)
    }

    /// Returns `target` or the nearest state around it that only its task may enter.
    pub fn task_child_around(&self, target: usize) -> Option<usize> {
        let mut line = std::iter::once(target).chain(self.ancestors(target));
        line.find(|&state| self.is_under_task(state))
    }

    /// Returns whether a change to `target` enters no child of a task while `source` is active.
    pub fn may_lead_to(&self, source: usize, target: usize) -> bool {
        let fence = self.task_child_around(target);
        fence.is_none_or(|fence| fence != target && self.subtree(fence).contains(&source))
    }

    /// Says why a change cannot lead to `target`, which lies below a task.
    pub fn explain_refusal(&self, target: usize) -> String {
        let root = self.root_above(self.task_child_around(target).unwrap_or(target));
        let [target, root] = [target, root].map(|state| quote(&self.states[state].path));
        format!(
            "{target} is below the task {root}, which chooses what runs there. Change to {root}, \
             and set a value that a condition reads."
        )
    }

    /// Returns `target` if the transition can work.
    pub(super) fn check_transition(
        &self,
        spec: &TransitionSpec<H::Guard>,
        source: usize,
        target: usize,
    ) -> Result<usize, String> {
        let is_delayed = spec.delay > 0.0 || spec.delay_max > 0.0;
        if !self.may_lead_to(source, target) {
            Err(self.explain_refusal(target))
        } else if is_delayed
            && spec.takes_end()
            && self.is_task(source)
            && self.is_under_task(source)
        {
            Err(
                "its task has exited before the delay begins, so it never fires. Set delay to 0, \
                 or move it under the tree's root."
                    .into(),
            )
        } else {
            Ok(target)
        }
    }

    fn root_above(&self, state: usize) -> usize {
        let tasks = self.ancestors(state).take_while(|&it| self.is_task(it));
        tasks.last().unwrap_or(state)
    }
}
