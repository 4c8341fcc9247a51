//! The interface by which a kind of task does its work.

use super::pass::Pass;
use super::{Status, TaskHost, Tree};

/// Whether a task may be entered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gate {
    Open,
    Shut,
    /// A search is under way. The task may be entered, but does not take over from another.
    Pending,
    /// It is shut, because there is nothing left to do. A root counts that as a success.
    Done,
}

/// What a task's work wants to happen from now on.
///
/// A child that runs is aborted, unless the step names it again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Succeeded,
    Failed,
    /// It goes on, and is updated on each tick.
    Running,
    /// It goes on, and is not updated before that time on the machine's clock, unless it is woken.
    Sleep(f64),
    /// The child at that position runs. The work is updated on each tick, before the child.
    Child(usize),
    /// Like `Child`, with all the children in order, as in a sequence.
    Children,
}

impl From<bool> for Step {
    fn from(success: bool) -> Self {
        match success {
            true => Self::Succeeded,
            false => Self::Failed,
        }
    }
}

/// The host's half of a task. Unless it says otherwise, each call may run the game's code.
pub trait Work<H: TaskHost> {
    fn can_run(&self, place: Place<H>) -> bool;
    /// Returns a factor of the score.
    fn compute_score(&self, place: Place<H>) -> f64;
    /// It is asked only while the task does not run.
    fn gate(&self, place: Place<H>) -> Gate;

    /// The task has become active, and its behavior enters next. It must not call the machine.
    fn entering(&self);
    fn entered(&self);
    /// The task is no longer active. `success` is false if something else took over.
    fn exited(&self, success: bool);

    /// Begins a round. This and the four below are only for [`Flow::Work`](super::Flow::Work).
    fn start(&self, place: Place<H>) -> Step;
    /// Takes the place of `start` in a task that was running in a save.
    fn resume(&self, place: Place<H>) -> Step;
    fn update(&self, place: Place<H>) -> Step;
    /// The child, or the whole row of children, has ended.
    fn child_ended(&self, place: Place<H>, success: bool) -> Step;
    /// Comes once for each `start` or `resume`, after the children have exited.
    fn stop(&self);

    /// Forgets what outlives an exit, before the machine starts or loads.
    fn reset(&self);
    fn save(&self, place: Place<H>) -> H::Payload;
    /// Takes what `save` returned, unless that was the default.
    fn load(&self, place: Place<H>, saved: &H::Payload);
}

/// A task in its tree.
pub struct Place<'a, H: TaskHost> {
    pub host: &'a H,
    pub tree: &'a Tree<H>,
    pub node: usize,
}

impl<H: TaskHost> Clone for Place<'_, H> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<H: TaskHost> Copy for Place<'_, H> {}

impl<'a, H: TaskHost> Place<'a, H> {
    pub fn children(self) -> impl ExactSizeIterator<Item = Self> + 'a {
        let children = self.tree.children(self.node).iter();
        children.map(move |&node| Self { node, ..self })
    }

    pub fn child(self, nth: usize) -> Option<Self> {
        let node = *self.tree.children(self.node).get(nth)?;
        Some(Self { node, ..self })
    }

    pub fn is_running(self) -> bool {
        self.tree.status(self.node) == Status::Running
    }

    pub fn is_open(self) -> bool {
        self.pass().is_open(self.node)
    }

    /// Like [`Self::is_open`], whatever its condition says.
    pub fn is_ready(self) -> bool {
        matches!(
            self.pass().gate(self.node, false),
            Gate::Open | Gate::Pending
        )
    }

    /// Returns the score of each child, which is 0 while its gate is shut.
    pub fn scores(self) -> Vec<f64> {
        let mut pass = self.pass();
        let children = self.tree.children(self.node).iter();
        children.map(|&child| pass.worth(child)).collect()
    }

    /// Returns the leaf that it would run if it started now.
    pub fn decide(self) -> Option<usize> {
        self.pass().decide(self.node)
    }

    fn pass(self) -> Pass<'a, H> {
        Pass::new(self.host, self.tree)
    }
}
