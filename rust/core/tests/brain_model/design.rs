//! Random machines, and random scripts that call them.

use fastrand::Rng;
use wits_core::brain::behavior::Hook;
use wits_core::brain::chart::Kind;

const EVENTS: [&str; 2] = ["hit", "seen"];

/// States are numbered in tree order, and the root is 0.
#[derive(Default)]
pub struct Design {
    pub states: Vec<State>,
    pub rules: Vec<Rule>,
}

pub struct State {
    /// This lists the states from the root down to this one.
    pub line: Vec<usize>,
    pub kind: Kind,
    pub entry: Option<usize>,
    pub resumes: bool,
    pub hooks: Vec<Hook>,
}

/// A transition. One from a machine applies in any of its states.
pub struct Rule {
    pub from: usize,
    pub to: usize,
    pub event: Option<&'static str>,
    pub flag: Option<usize>,
    pub delay: u32,
}

impl Design {
    pub fn random(random: &mut Rng) -> Self {
        let mut design = Self::default();
        design.grow(random, Vec::new());
        let count = design.states.len();
        for _ in 0..random.usize(1..2 * count) {
            design.rules.push(Rule {
                from: random.usize(..count),
                to: random.usize(1..count),
                event: random.bool().then(|| EVENTS[random.usize(..2)]),
                flag: (random.u8(..4) > 0).then(|| random.usize(..4)),
                delay: random.u32(..7).saturating_sub(3),
            });
        }
        design
    }

    fn grow(&mut self, random: &mut Rng, mut line: Vec<usize>) {
        let state = self.states.len();
        line.push(state);
        let kind = match random.u8(..if state == 0 { 3 } else { 6 }) {
            0 if line.len() < 4 => Kind::Parallel,
            1 | 2 if line.len() < 4 => Kind::Exclusive,
            _ => Kind::Leaf,
        };
        self.states.push(State {
            line: line.clone(),
            kind,
            entry: None,
            resumes: random.bool(),
            hooks: Hook::ALL.into_iter().filter(|_| random.bool()).collect(),
        });
        if kind != Kind::Leaf {
            (0..random.u8(1..4)).for_each(|_| self.grow(random, line.clone()));
            let entry = random.usize(state + 1..self.states.len());
            self.states[state].entry = random.bool().then_some(entry);
        }
    }

    pub fn parent(&self, state: usize) -> Option<usize> {
        self.states[state].line.iter().rev().nth(1).copied()
    }

    pub fn children(&self, state: usize) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.states.len()).filter(move |&child| self.parent(child) == Some(state))
    }

    pub fn contains(&self, outer: usize, state: usize) -> bool {
        self.states[state].line.contains(&outer)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Enter(usize),
    Exit(usize),
    Update(usize, Hook),
    Ask(usize),
}

#[derive(Clone, Copy)]
pub enum Call {
    Start,
    Stop,
    Restart,
    Change(usize),
    Event(&'static str),
}

/// Stands for the game's scripts. The machine and the model each have a copy with the same seed.
#[derive(Clone)]
pub struct Script {
    pub random: Rng,
    pub states: usize,
    pub flags: [bool; 4],
    /// A limit on the calls from inside keeps every chain of changes short.
    pub calls_left: u32,
    pub steps: Vec<Step>,
}

impl Script {
    pub fn pick(&mut self) -> Call {
        match self.random.u8(..20) {
            0 => Call::Stop,
            1 => Call::Restart,
            2..6 => Call::Start,
            6..12 => Call::Change(self.random.usize(1..self.states)),
            _ => Call::Event(EVENTS[self.random.usize(..2)]),
        }
    }

    pub fn run(&mut self, step: Step) -> Vec<Call> {
        self.steps.push(step);
        if self.random.u8(..10) == 0 {
            self.flags[self.random.usize(..4)] ^= true;
        }
        let count = self
            .random
            .u32(..25)
            .saturating_sub(22)
            .min(self.calls_left);
        self.calls_left -= count;
        (0..count).map(|_| self.pick()).collect()
    }
}
