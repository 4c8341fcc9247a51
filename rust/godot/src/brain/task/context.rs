//! What a kind of task can ask of its tree and its machine.

use std::fmt::Display;
use std::rc::Rc;

use godot::prelude::*;
use wits_core::brain::chart::Key;
use wits_core::brain::tree::Place;

use super::{Rules, Step, Task};
use crate::brain::expression::Reader;
use crate::brain::key;
use crate::brain::runtime::Runtime;

/// The context of a call on a [`Kind`](super::Kind). Children are counted from 0.
pub struct Cx<'a> {
    pub task: &'a Task,
    pub runtime: &'a Runtime,
    pub(super) place: Place<'a, Runtime>,
}

#[allow(dead_code, reason = "the kinds of task use it")]
impl<'a> Cx<'a> {
    #[inline]
    pub(super) fn new(task: &'a Task, place: Place<'a, Runtime>) -> Self {
        Self {
            task,
            runtime: place.host,
            place,
        }
    }

    /// The machine's seconds.
    #[inline]
    pub fn clock(&self) -> f64 {
        self.runtime.machine.context().clock()
    }

    /// Whether the clock has reached `time`, by the same measure as [`Step::Sleep`].
    pub fn has_come(&self, time: f64) -> bool {
        self.runtime.machine.context().has_come(time)
    }

    pub fn agent(&self) -> Option<Gd<Node>> {
        match self.runtime.machine.context().agent() {
            Some(agent) => key::node(agent),
            None => self.runtime.agent(),
        }
    }

    #[inline]
    pub fn reader(&self) -> Reader<'a> {
        Reader::new(self.runtime)
    }

    /// A number from 0 to below 1, from the machine's own source.
    pub fn random(&self) -> f64 {
        self.runtime.machine.random(self.runtime)
    }

    /// Reports a mistake in the task's set-up, the first time that it is made.
    pub fn fail(&self, mistake: impl Display) -> Step {
        self.task.report_once(mistake);
        Step::Failed
    }

    pub fn child_count(&self) -> usize {
        self.place.children().len()
    }

    pub fn child_key(&self, nth: usize) -> Key {
        self.place.tree.key(self.child_node(nth))
    }

    /// It is empty once the child is freed.
    pub fn child_name(&self, nth: usize) -> String {
        let name = key::node(self.child_key(nth)).map(|node| node.get_name());
        name.unwrap_or_default().to_string()
    }

    pub fn child_rules(&self, nth: usize) -> &'a Rules {
        self.place.tree.rules(self.child_node(nth))
    }

    /// Whether the child's gate is open, whatever its condition says.
    pub fn is_child_ready(&self, nth: usize) -> bool {
        self.place.child(nth).is_some_and(Place::is_ready)
    }

    pub fn is_child_open(&self, nth: usize) -> bool {
        self.place.child(nth).is_some_and(Place::is_open)
    }

    pub fn running_child(&self) -> Option<usize> {
        self.place.children().position(Place::is_running)
    }

    /// Whether this task, or one that runs below it, may not be interrupted.
    pub fn is_held(&self) -> bool {
        self.place.tree.is_held(self.place.node)
    }

    /// A number that changes when the machine's nodes are edited. Children may then have moved.
    pub fn edition(&self) -> u64 {
        self.place.tree.edition()
    }

    fn child_node(&self, nth: usize) -> usize {
        self.place.tree.children(self.place.node)[nth]
    }
}

impl Task {
    /// Runs `work` outside a tick, whether the task is active or not.
    pub fn with_cx<R>(&self, work: impl FnOnce(&Cx) -> R) -> crate::scene::Result<R> {
        /// A script that a gate runs may ask again, and again.
        const MOST_NESTED: u8 = 8;
        let runtime: Rc<Runtime> = self.runtime().ok_or(super::astray::MISTAKE)?;
        if self.open_questions.get() == MOST_NESTED {
            return Err(
                "it is asked from its own can_run() or compute_score(), without end. \
                        Take that call out."
                    .into(),
            );
        }
        self.open_questions.update(|count| count + 1);
        runtime.machine.settle(&runtime);
        let answer = self.with_place(&runtime, |place| work(&Cx::new(self, place)));
        self.open_questions.update(|count| count - 1);
        Ok(answer.ok_or(super::astray::MISTAKE)?)
    }
}
