//! The notes that a pass leaves while its machine is traced.

use super::pass::Pass;
use super::{Gate, TaskHost, Tree};
use crate::brain::expression::Expression;
use crate::brain::trace::{Notes, Refusal, find_falsehood};

impl<H: TaskHost> Pass<'_, H> {
    #[inline]
    pub fn note(&self, node: usize, write: impl FnOnce(&mut Notes, f64)) {
        if self.is_traced {
            let key = self.tree.key(node);
            (self.machine).with_trace(|it| write(it.tasks.entry(key).or_default(), self.now));
        }
    }

    /// Notes why `node` may not run, and returns false.
    #[inline]
    pub fn refuse(&self, node: usize, refusal: Refusal) -> bool {
        self.note(node, |notes, now| notes.gate = Some((now, refusal)));
        false
    }

    #[inline]
    pub fn note_own_gate(&self, node: usize, gate: Gate) {
        match gate {
            Gate::Open => false,
            Gate::Shut => self.refuse(node, Refusal::NothingFound),
            Gate::Done => self.refuse(node, Refusal::NothingToDo),
            Gate::Pending => self.refuse(node, Refusal::StillSearching),
        };
    }

    #[cold]
    pub fn holds_traced(&mut self, node: usize, condition: &Expression) -> bool {
        find_falsehood(condition, &mut self.reader)
            .is_none_or(|falsehood| self.refuse(node, Refusal::Condition(falsehood)))
    }
}

impl<H: TaskHost> Tree<H> {
    /// Returns the machine's clock at the latest entry of `node`.
    pub fn entered_at(&self, node: usize) -> f64 {
        self.record(node).entered_at.get()
    }

    pub fn parent(&self, node: usize) -> Option<usize> {
        self.shape.nodes[node].parent
    }
}
