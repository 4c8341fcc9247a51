//! The rules of a machine, written as simply as possible and in whole turns.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use wits_core::brain::behavior::Hook;
use wits_core::brain::chart::Kind;

use crate::design::{Call, Design, Rule, Script, Step};

enum Job {
    Call(Call),
    /// This holds a chosen rule, and the entry into its source for which it was chosen.
    Fire(usize, u32),
}

pub struct Model<'a> {
    design: &'a Design,
    pub script: Script,
    /// Each active state has the number of its entry.
    active: BTreeMap<usize, u32>,
    entries: u32,
    last_child: BTreeMap<usize, usize>,
    /// Each rule whose delay runs has the turn on which it is due.
    due: BTreeMap<usize, u32>,
    turn: u32,
    jobs: VecDeque<Job>,
}

impl<'a> Model<'a> {
    pub fn new(design: &'a Design, script: Script) -> Self {
        Self {
            design,
            script,
            active: BTreeMap::new(),
            entries: 0,
            last_child: BTreeMap::new(),
            due: BTreeMap::new(),
            turn: 0,
            jobs: VecDeque::new(),
        }
    }

    pub fn is_active(&self, state: usize) -> bool {
        self.active.contains_key(&state)
    }

    fn run_script(&mut self, step: Step) {
        let calls = self.script.run(step);
        self.jobs.extend(calls.into_iter().map(Job::Call));
    }

    pub fn call(&mut self, call: Call) {
        self.jobs.push_back(Job::Call(call));
        self.work();
    }

    fn work(&mut self) {
        while let Some(job) = self.jobs.pop_front() {
            match job {
                Job::Call(Call::Restart) => {
                    self.jobs.push_front(Job::Call(Call::Start));
                    self.exit(0);
                }
                Job::Call(Call::Start) if !self.is_active(0) => {
                    self.last_child.clear();
                    self.enter(0, &mut Vec::new());
                }
                Job::Call(Call::Stop) => self.exit(0),
                Job::Call(Call::Change(to)) if self.is_active(0) => self.go(to),
                Job::Call(Call::Event(event)) => self.event(event),
                Job::Fire(rule, entry) => {
                    let Rule { from, to, .. } = self.design.rules[rule];
                    if self.active.get(&from) == Some(&entry) {
                        self.go(to);
                    }
                }
                Job::Call(_) => {}
            }
        }
    }

    /// Returns the outermost states that a change to `to` leaves and enters.
    fn swap(&self, to: usize) -> (usize, usize) {
        let mut line = self.design.states[to].line.iter().copied();
        let new = line.find(|&state| !self.is_active(state)).unwrap_or(to);
        let mut siblings = self.design.children(self.design.parent(new).unwrap());
        match self.is_active(new) {
            true => (new, new),
            false => (siblings.find(|&state| self.is_active(state)).unwrap(), new),
        }
    }

    fn go(&mut self, to: usize) {
        let (old, new) = self.swap(to);
        self.exit(old);
        self.enter(new, &mut vec![to]);
    }

    fn exit(&mut self, state: usize) {
        let design = self.design;
        if self.is_active(state) {
            design.children(state).rev().for_each(|s| self.exit(s));
            self.run_script(Step::Exit(state));
            self.active.remove(&state);
            self.due.retain(|&rule, _| design.rules[rule].from != state);
            self.last_child
                .extend(design.parent(state).map(|p| (p, state)));
        }
    }

    /// `wishes` holds the states to head for, the strongest first.
    fn enter(&mut self, state: usize, wishes: &mut Vec<usize>) {
        let (design, own) = (self.design, &self.design.states[state]);
        self.entries += 1;
        self.active.insert(state, self.entries);
        let is_below = |other: usize| other != state && design.contains(state, other);
        // A machine that is being entered may pick its own state, unless an earlier call goes first.
        let mut may_pick = true;
        for call in self.script.run(Step::Enter(state)) {
            match call {
                Call::Change(to) if may_pick && is_below(to) => wishes.insert(0, to),
                _ => {
                    may_pick &= matches!(call, Call::Event(_));
                    self.jobs.push_back(Job::Call(call));
                }
            }
        }
        if own.kind != Kind::Exclusive {
            return design.children(state).for_each(|s| self.enter(s, wishes));
        }
        let wished = wishes.iter().copied().find(|&wish| is_below(wish));
        let resumed = self.last_child.get(&state).copied().filter(|_| own.resumes);
        let goal = wished.or(resumed).or(own.entry).unwrap_or(state + 1);
        wishes.push(goal);
        self.enter(design.states[goal].line[own.line.len()], wishes);
    }

    fn ask(&mut self, rule: usize) -> bool {
        self.design.rules[rule].flag.is_none_or(|flag| {
            self.run_script(Step::Ask(rule));
            self.script.flags[flag]
        })
    }

    fn live_rules(&self) -> Vec<usize> {
        let all = 0..self.design.rules.len();
        all.filter(|&rule| self.is_active(self.design.rules[rule].from))
            .collect()
    }

    /// Reserves the states that `rule` leaves, unless a higher rule has reserved one of them.
    fn reserve(&self, rule: usize, reserved: &mut BTreeSet<usize>) -> bool {
        let (old, _) = self.swap(self.design.rules[rule].to);
        let active = self.active.keys().copied();
        let left: BTreeSet<_> = active.filter(|&s| self.design.contains(old, s)).collect();
        let is_free = reserved.is_disjoint(&left);
        if is_free {
            reserved.extend(left);
        }
        is_free
    }

    fn fire_first(&mut self, rules: Vec<usize>) {
        for rule in rules.into_iter().rev() {
            let entry = self.active[&self.design.rules[rule].from];
            self.jobs.push_front(Job::Fire(rule, entry));
        }
    }

    fn event(&mut self, name: &str) {
        let (mut reserved, mut chosen) = (BTreeSet::new(), Vec::new());
        for rule in self.live_rules() {
            let Rule { event, delay, .. } = self.design.rules[rule];
            if event == Some(name) && self.ask(rule) && self.reserve(rule, &mut reserved) {
                match delay {
                    0 => chosen.push(rule),
                    _ => _ = self.due.entry(rule).or_insert(self.turn + delay),
                }
            }
        }
        self.fire_first(chosen);
    }

    pub fn tick(&mut self) {
        self.turn += 1;
        let (mut reserved, mut chosen) = (BTreeSet::new(), Vec::new());
        for index in self.live_rules() {
            let rule = &self.design.rules[index];
            let is_polled = rule.event.is_none();
            if is_polled && self.ask(index) {
                // The turn that has just passed counts toward the delay.
                self.due.entry(index).or_insert(self.turn - 1 + rule.delay);
            } else if is_polled {
                self.due.remove(&index);
            }
            if self.due.get(&index).is_none_or(|&due| due > self.turn) {
                continue;
            }
            let is_there =
                is_polled && self.is_active(rule.to) && !self.design.contains(rule.to, rule.from);
            if is_there && rule.flag.is_some() {
                reserved.insert(rule.to);
            } else if is_there {
                self.due.remove(&index);
            } else if self.reserve(index, &mut reserved) {
                self.due.remove(&index);
                chosen.push(index);
            }
        }
        self.fire_first(chosen);
        self.work();
        self.update(Hook::PhysicsProcess);
        self.update(Hook::Process);
    }

    pub fn update(&mut self, hook: Hook) {
        for (state, entry) in self.active.clone() {
            let wants = self.design.states[state].hooks.contains(&hook);
            if wants && self.active.get(&state) == Some(&entry) {
                let calls = self.script.run(Step::Update(state, hook));
                calls.into_iter().for_each(|call| self.call(call));
            }
        }
    }
}
