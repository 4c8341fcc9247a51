//! The structure and the settings of a tree, which all instances of a scene share.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::{Rc, Weak};

use rustc_hash::FxBuildHasher;

use super::{Member, TaskHost, Tree};
use crate::brain::chart::Key;
use crate::brain::expression::{Effect, Expression};

/// How many children one task may have.
pub const MAX_CHILDREN: usize = 1024;
/// How many tasks one tree may have.
pub const MAX_TASKS: usize = 16_384;

/// How a node runs its children.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Flow {
    /// A plain state or a machine, which runs until it is interrupted.
    #[default]
    State,
    Sequence,
    Selector(Pick),
    Parallel(Until),
    /// Its [`Work`](super::Work) decides.
    Work,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pick {
    First,
    Best,
    Random,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Until {
    All,
    Any,
    First,
}

/// What a task makes of its own success or failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    AsIs,
    Inverted,
    Success,
    Failure,
}

/// The settings of one node.
#[derive(Clone, Debug)]
pub struct Rules {
    pub flow: Flow,
    pub condition: Option<Rc<Expression>>,
    /// None stands for 1.
    pub score: Option<Rc<Expression>>,
    /// None stands for 1.
    pub cost: Option<Rc<Expression>>,
    pub effect: Option<Rc<Effect>>,
    pub cooldown: f64,
    /// 0 is no limit.
    pub time_limit: f64,
    pub stickiness: f64,
    /// 0 is for ever.
    pub repeat: u32,
    pub result: Outcome,
    pub keep_checking: bool,
    pub interruptible: bool,
    pub avoid_repeats: bool,
    pub writes_child_effects: bool,
    /// A mistake in its settings keeps its gate shut.
    pub is_broken: bool,
    /// These say which of the optional calls of its work are made.
    pub has_can_run: bool,
    pub has_compute_score: bool,
    pub has_gate: bool,
}

#[derive(Debug, PartialEq, Hash)]
pub(super) struct Node {
    pub rules: Rules,
    pub children: Vec<usize>,
    pub parent: Option<usize>,
    /// This is its place in the chart, counted from the root's.
    pub offset: usize,
    /// This is false if its gate is always open.
    pub is_gated: bool,
    /// This is false if nothing of its own can abort it.
    pub is_watched: bool,
}

/// The nodes in tree order, so the root is node 0.
pub(super) struct Shape {
    pub nodes: Vec<Node>,
}

/// The shapes that are in use. A crowd shares one, which then stays in the processor's cache.
#[derive(Default)]
pub struct Shapes {
    by_hash: RefCell<HashMap<u64, Weak<Shape>, FxBuildHasher>>,
    trees_made: Cell<u64>,
}

/// Takes a tree's nodes in tree order.
pub struct Draft<H: TaskHost> {
    root: usize,
    nodes: Vec<Node>,
    members: Vec<Member<H>>,
}

impl Outcome {
    #[inline]
    pub fn of(self, success: bool) -> bool {
        match self {
            Self::AsIs => success,
            Self::Inverted => !success,
            Self::Success => true,
            Self::Failure => false,
        }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            flow: Flow::State,
            condition: None,
            score: None,
            cost: None,
            effect: None,
            cooldown: 0.0,
            time_limit: 0.0,
            stickiness: 0.0,
            repeat: 1,
            result: Outcome::AsIs,
            keep_checking: true,
            interruptible: true,
            avoid_repeats: false,
            writes_child_effects: true,
            is_broken: false,
            has_can_run: false,
            has_compute_score: false,
            has_gate: false,
        }
    }
}

impl Rules {
    /// A host parses each text once, so an address stands for an expression.
    fn identity(&self) -> impl Hash + PartialEq {
        let expressions = [&self.condition, &self.score, &self.cost];
        (
            (self.flow, self.result, self.repeat),
            expressions.map(|it| it.as_ref().map(Rc::as_ptr)),
            self.effect.as_ref().map(Rc::as_ptr),
            [self.cooldown, self.time_limit, self.stickiness].map(f64::to_bits),
            [self.keep_checking, self.interruptible, self.avoid_repeats],
            [self.writes_child_effects, self.is_broken],
            [self.has_can_run, self.has_compute_score, self.has_gate],
        )
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Hash for Rules {
    fn hash<S: Hasher>(&self, state: &mut S) {
        self.identity().hash(state);
    }
}

impl Shapes {
    fn share(&self, nodes: Vec<Node>) -> Rc<Shape> {
        let (mut known, hash) = (self.by_hash.borrow_mut(), FxBuildHasher.hash_one(&nodes));
        let found = known.get(&hash).and_then(Weak::upgrade);
        if let Some(shape) = found.filter(|shape| shape.nodes == nodes) {
            return shape;
        }
        if known.len() == known.capacity() {
            known.retain(|_, shape| shape.strong_count() > 0);
        }
        let shape = Rc::new(Shape { nodes });
        known.insert(hash, Rc::downgrade(&shape));
        shape
    }
}

impl<H: TaskHost> Draft<H> {
    /// `root` is the root's place in the chart. Add the root first.
    pub fn new(root: usize) -> Self {
        Self {
            root,
            nodes: Vec::with_capacity(24),
            members: Vec::with_capacity(24),
        }
    }

    /// Returns why `parent` can have no further child, if a limit forbids it.
    pub fn refusal(&self, parent: usize) -> Option<String> {
        if self.nodes[parent].children.len() == MAX_CHILDREN {
            return Some(format!(
                "a task has at most {MAX_CHILDREN} children, so the rest are ignored. Group them."
            ));
        }
        (self.nodes.len() == MAX_TASKS).then(|| {
            format!("a tree has at most {MAX_TASKS} tasks, so the rest are ignored. Split it.")
        })
    }

    /// Adds the chart's `state`, and returns its node. A plain state has no `task`.
    pub fn add(
        &mut self,
        parent: Option<usize>,
        (state, key): (usize, Key),
        rules: Rules,
        task: Option<H::Task>,
    ) -> usize {
        let node = self.nodes.len();
        let has_guard = rules.condition.is_some() || rules.has_can_run || rules.is_broken;
        let asks_children = matches!(rules.flow, Flow::Sequence | Flow::Selector(_));
        self.nodes.push(Node {
            children: Vec::new(),
            parent,
            offset: state - self.root,
            is_gated: has_guard || asks_children || rules.has_gate || rules.cooldown > 0.0,
            is_watched: (has_guard && rules.keep_checking) || rules.time_limit > 0.0,
            rules,
        });
        if let Some(parent) = parent {
            self.nodes[parent].children.push(node);
        }
        let record = Default::default();
        self.members.push(Member { key, task, record });
        node
    }

    /// Keeps the gate of `node` shut, because of a mistake that only the whole chart shows.
    pub fn mark_broken(&mut self, node: usize) {
        let node = &mut self.nodes[node];
        (node.rules.is_broken, node.is_gated) = (true, true);
    }

    /// Returns the key and the rules of each node.
    pub fn nodes(&self) -> impl Iterator<Item = (Key, &Rules)> {
        let keys = self.members.iter().map(|member| member.key);
        keys.zip(self.nodes.iter().map(|node| &node.rules))
    }

    pub fn root(&self) -> usize {
        self.root
    }

    pub fn finish(self, shapes: &Shapes) -> Tree<H> {
        shapes.trees_made.update(|count| count + 1);
        Tree {
            edition: shapes.trees_made.get(),
            has_wakes: Cell::new(false),
            is_in_pass: Cell::new(false),
            marks: self.nodes.iter().map(|_| Cell::default()).collect(),
            shape: shapes.share(self.nodes),
            members: self.members.into(),
            root: self.root,
            extra_passes: Cell::default(),
            ended_in_change: Cell::new(0),
            told_path: RefCell::default(),
        }
    }
}
