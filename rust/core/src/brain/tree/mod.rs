//! Trees of tasks: behavior trees, decision trees and utility picks.
//!
//! Each task is a state of its machine's chart, which gives it a path, transitions and waits. The
//! machine enters only the root, and the tree enters and leaves whatever lies below it.

mod flow;
mod gate;
mod pass;
mod persist;
mod progress;
mod runner;
mod selector;
mod shape;
mod traced;
mod work;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use smallvec::SmallVec;

use super::chart::{Chart, Key};
use super::expression::Source;
use super::machine::{Host, Machine};
use progress::{Flags, Mark, Record};
use shape::Shape;

pub use progress::Status;
pub use shape::{Draft, Flow, MAX_CHILDREN, MAX_TASKS, Outcome, Pick, Rules, Shapes, Until};
pub use work::{Gate, Place, Step, Work};

/// The game's side of a machine that has tasks.
pub trait TaskHost: Host + 'static {
    type Task: Work<Self>;
    type Source<'a>: Source;

    fn machine(&self) -> &Machine<Self>;
    /// Returns what expressions read.
    fn source(&self) -> Self::Source<'_>;
}

/// One root task with all the tasks below it, and how far they have come.
// The order is fixed so that the fields which every tick reads share cache lines.
#[repr(C)]
pub struct Tree<H: TaskHost> {
    shape: Rc<Shape>,
    /// This is set when a task has asked for an update that it has not had yet.
    has_wakes: Cell<bool>,
    is_in_pass: Cell<bool>,
    marks: SmallVec<[Cell<Mark>; 24]>,
    members: Box<[Member<H>]>,
    /// This is the root's place in the chart.
    root: usize,
    edition: u64,
    /// This holds a tick, and how many passes it has had besides its own.
    extra_passes: Cell<(u32, usize)>,
    /// This is the machine's count of changes when the root last ended.
    ended_in_change: Cell<u32>,
    /// This is the path that the history last told of.
    told_path: RefCell<Rc<str>>,
}

/// What one instance of a tree knows of a node.
struct Member<H: TaskHost> {
    key: Key,
    /// A plain state or a machine has none.
    task: Option<H::Task>,
    record: Record,
}

impl<H: TaskHost> Tree<H> {
    /// Returns the tree that holds the task `key`, and its node there.
    pub fn holding(chart: &Chart<H>, key: Key) -> Option<(&Self, usize)> {
        let state = chart.index_of(key)?;
        let tree: &dyn std::any::Any = &**chart.tree_of(state)?;
        let tree: &Self = tree.downcast_ref()?;
        Some((tree, tree.node_of(state)?))
    }

    pub fn status(&self, node: usize) -> Status {
        self.mark(node).status
    }

    pub fn rules(&self, node: usize) -> &Rules {
        &self.shape.nodes[node].rules
    }

    pub fn key(&self, node: usize) -> Key {
        self.members[node].key
    }

    pub fn task(&self, node: usize) -> Option<&H::Task> {
        self.members[node].task.as_ref()
    }

    /// Returns the place of `node` in the chart.
    pub fn state_of(&self, node: usize) -> usize {
        self.root + self.shape.nodes[node].offset
    }

    #[inline]
    pub fn children(&self, node: usize) -> &[usize] {
        &self.shape.nodes[node].children
    }

    /// Returns a number that no other tree has. Each edit of the nodes makes a new tree.
    pub fn edition(&self) -> u64 {
        self.edition
    }

    /// Returns whether both trees use one compiled structure.
    pub fn shares_shape_with(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.shape, &other.shape)
    }

    /// Returns the seconds until the cooldown of `node` is over.
    pub fn cooldown_left(&self, node: usize, clock: f64) -> f64 {
        let exited_at = self.members[node].record.exited_at.get();
        (exited_at + self.rules(node).cooldown - clock).max(0.0)
    }

    pub fn reset_cooldown(&self, node: usize) {
        self.members[node].record.exited_at.set(f64::NEG_INFINITY);
    }

    /// Has the running task `node` updated: in the next tick, or else `at_once`.
    pub fn wake(&self, host: &H, node: usize, at_once: bool) {
        if self.status(node) == Status::Running {
            self.add_flags(node, Flags::WOKEN);
            self.has_wakes.set(true);
            if at_once {
                host.machine().ask_for_pass(self.key(0));
                host.machine().drain(host);
            }
        }
    }

    /// Returns whether `node`, or a task that runs below it, may not be interrupted.
    pub fn is_held(&self, node: usize) -> bool {
        self.status(node) == Status::Running
            && (!self.rules(node).interruptible
                || self.children(node).iter().any(|&child| self.is_held(child)))
    }

    fn node_of(&self, state: usize) -> Option<usize> {
        let offset = state.checked_sub(self.root)?;
        let nodes = &self.shape.nodes;
        nodes.binary_search_by_key(&offset, |node| node.offset).ok()
    }
}
