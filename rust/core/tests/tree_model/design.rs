//! Random trees, and the edits that a game may make to them.

use fastrand::Rng;
use wits_core::brain::tree::{Flow, Outcome, Pick, Until};

/// The machine's values are `v0` to `v3`, and each is a whole number below this.
pub const VALUES: usize = 4;
pub const HIGHEST: i64 = 4;

#[derive(Clone, Debug)]
pub struct Task {
    pub flow: Flow,
    pub children: Vec<usize>,
    /// It needs that value to be above 0.
    pub condition: Option<usize>,
    /// Its `can_run` needs that value to be below 3.
    pub can_run: Option<usize>,
    pub score: Option<usize>,
    /// It sets that value to that number.
    pub effect: Option<(usize, i64)>,
    pub cooldown: f64,
    pub time_limit: f64,
    pub repeat: u32,
    pub result: Outcome,
    pub keep_checking: bool,
    pub interruptible: bool,
    pub stickiness: f64,
    /// An action lasts this long, and then fails if that value is 0.
    pub length: f64,
    pub needs: Option<usize>,
}

/// The root is task 0. A task that is no longer in the tree stays in the list.
#[derive(Clone, Debug)]
pub struct Design {
    pub tasks: Vec<Task>,
    features: Features,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Features {
    /// Without effects and parallels, the moment at which a tree pauses changes nothing.
    Pure,
    Predictable,
    /// This adds random picks, and work that has children.
    All,
}

impl Design {
    pub fn random(random: &mut Rng, features: Features) -> Self {
        let tasks = Vec::new();
        let mut design = Self { tasks, features };
        design.grow(random, 0);
        design
    }

    pub fn parent(&self, task: usize) -> Option<usize> {
        (self.tasks.iter()).position(|it| it.children.contains(&task))
    }

    /// Returns `top` and all below it, in tree order.
    pub fn below(&self, top: usize) -> Vec<usize> {
        let inner = self.tasks[top]
            .children
            .iter()
            .flat_map(|&it| self.below(it));
        std::iter::once(top).chain(inner).collect()
    }

    /// Removes, adds or moves a branch. Returns the task that has lost its parent, if one has.
    pub fn edit(&mut self, random: &mut Rng) -> Option<usize> {
        let present = self.below(0);
        let task = present[random.usize(..present.len())];
        let kind = random.u8(..3);
        let parent = self.parent(task)?;
        if kind == 0 {
            let added = self.grow(random, 2);
            self.insert(random, parent, added);
            return None;
        }
        self.tasks[parent].children.retain(|&it| it != task);
        let is_moved = kind == 1 && self.features == Features::All;
        if is_moved {
            let parents = self
                .below(0)
                .into_iter()
                .filter(|&it| !self.tasks[it].children.is_empty());
            let parent = random.choice(parents.collect::<Vec<_>>()).unwrap_or(parent);
            self.insert(random, parent, task);
        }
        Some(task)
    }

    fn insert(&mut self, random: &mut Rng, parent: usize, task: usize) {
        let children = &mut self.tasks[parent].children;
        children.insert(random.usize(..=children.len()), task);
    }

    fn grow(&mut self, random: &mut Rng, depth: usize) -> usize {
        let (is_pure, is_full) = (
            self.features == Features::Pure,
            self.features == Features::All,
        );
        let is_leaf = depth > 0 && random.usize(..4) < depth;
        let flow = match random.u8(..10) {
            0 if is_leaf => Flow::State,
            _ if is_leaf => Flow::Work,
            0 | 1 if !is_pure => {
                Flow::Parallel([Until::All, Until::Any, Until::First][random.usize(..3)])
            }
            2 if is_full => Flow::Selector(Pick::Random),
            3 if is_full => Flow::Work,
            2..5 => Flow::Selector(Pick::First),
            5 => Flow::Selector(Pick::Best),
            _ => Flow::Sequence,
        };
        let is_task = flow != Flow::State;
        let mut sometimes =
            |one_in: u32| (is_task && random.u32(..one_in) == 0).then(|| random.usize(..VALUES));
        let seconds = |roll: Option<usize>| roll.map_or(0.0, |it| it as f64 + 1.0);
        let results = [
            Outcome::Inverted,
            Outcome::Success,
            Outcome::Failure,
            Outcome::AsIs,
        ];
        let task = Task {
            flow,
            children: Vec::new(),
            condition: sometimes(3),
            can_run: sometimes(8),
            score: sometimes(2),
            effect: sometimes(5)
                .zip(sometimes(1).map(|it| it as i64))
                .filter(|_| !is_pure),
            cooldown: seconds(sometimes(6)),
            time_limit: seconds(sometimes(10)),
            repeat: sometimes(6).map_or(1, |it| it as u32),
            result: results[sometimes(5).unwrap_or(3)],
            keep_checking: sometimes(6).is_none(),
            interruptible: sometimes(6).is_none(),
            stickiness: seconds(sometimes(2)) / 4.0,
            length: seconds(sometimes(2)),
            needs: sometimes(2),
        };
        let index = self.tasks.len();
        self.tasks.push(task);
        for _ in 0..if is_leaf { 0 } else { random.usize(1..5) } {
            let child = self.grow(random, depth + 1);
            self.tasks[index].children.push(child);
        }
        index
    }
}
