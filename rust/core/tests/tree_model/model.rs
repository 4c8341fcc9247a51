//! The rules of the manual, as a plain recursion that always runs to its end.

use wits_core::brain::tree::{Flow, Pick, Until};

use super::Event;
use super::design::{Design, VALUES};

#[derive(Clone, Default)]
struct Memory {
    is_running: bool,
    /// This is kept until the parent's round is over.
    result: Option<bool>,
    entered_at: f64,
    round_began: Option<f64>,
    round_ended: Option<f64>,
    rounds: u32,
    ready_at: f64,
    /// A selector has come down to this position in its round.
    reached: Option<usize>,
}

pub struct Model {
    pub design: Design,
    pub values: [i64; VALUES],
    pub events: Vec<Event>,
    memory: Vec<Memory>,
    now: f64,
    is_in_state: bool,
    was_held: bool,
    /// A reaction that was held off is free now, so nothing enters before another look at the tree.
    must_look_again: bool,
}

impl Model {
    pub fn new(design: Design, values: [i64; VALUES]) -> Self {
        Self {
            memory: vec![Memory::default(); 1000],
            design,
            values,
            events: Vec::new(),
            now: 0.0,
            is_in_state: false,
            was_held: false,
            must_look_again: false,
        }
    }

    pub fn enter_state(&mut self) {
        self.leave_state();
        self.is_in_state = true;
        self.look(true);
    }

    pub fn leave_state(&mut self) {
        self.abort(0);
        self.is_in_state = false;
    }

    pub fn tick(&mut self) {
        self.now += 1.0;
        if self.is_in_state {
            self.look(true);
        }
    }

    /// Moves over to `design`, in which `removed` is missing.
    pub fn edit(&mut self, design: Design, removed: Option<usize>) {
        removed.inspect(|&task| self.abort(task));
        self.design = design;
        for task in self.design.below(0) {
            let children = self.children(task);
            let last = |wanted: &dyn Fn(&Memory) -> bool| {
                children.iter().rposition(|&it| wanted(&self.memory[it]))
            };
            let reached = last(&|it| it.is_running).or(last(&|it| it.result.is_some()));
            let memory = &mut self.memory[task];
            memory.reached = memory.reached.map(|_| reached.unwrap_or(usize::MAX));
        }
    }

    fn look(&mut self, may_start: bool) {
        (self.was_held, self.must_look_again) = (false, false);
        if self.memory[0].is_running {
            self.update(0);
        } else if may_start && self.is_open(0) {
            self.enter(0);
        }
        if self.must_look_again {
            self.look(false);
        }
    }

    fn children(&self, task: usize) -> Vec<usize> {
        self.design.tasks[task].children.clone()
    }

    fn is_allowed(&self, task: usize) -> bool {
        let rules = &self.design.tasks[task];
        rules.condition.is_none_or(|it| self.values[it] > 0)
            && rules.can_run.is_none_or(|it| self.values[it] < 3)
    }

    fn score(&self, task: usize) -> f64 {
        (self.design.tasks[task].score).map_or(1.0, |it| self.values[it] as f64)
    }

    fn shut_result(&self, task: usize) -> bool {
        self.design.tasks[task].result.of(false)
    }

    fn is_open(&self, task: usize) -> bool {
        let mut children = self.children(task).into_iter();
        let passes = |child| self.is_open(child) || self.shut_result(child);
        self.now >= self.memory[task].ready_at
            && self.is_allowed(task)
            && match self.design.tasks[task].flow {
                Flow::Sequence => children.next().is_none_or(passes),
                Flow::Selector(_) if task == 0 => children.any(passes),
                Flow::Selector(Pick::First) => {
                    children.any(|it| self.is_wanted(it) || self.shut_result(it))
                }
                Flow::Selector(_) => children.any(|it| self.is_wanted(it)),
                _ => true,
            }
    }

    fn is_wanted(&self, task: usize) -> bool {
        self.is_open(task) && self.score(task) > 0.0
    }

    fn may_interrupt(&mut self, top: usize) -> bool {
        let holds =
            |&it: &usize| self.memory[it].is_running && !self.design.tasks[it].interruptible;
        let is_held = self.design.below(top).iter().any(holds);
        self.was_held |= is_held;
        !is_held
    }

    fn enter(&mut self, task: usize) -> Option<bool> {
        self.memory[task] = Memory {
            is_running: true,
            entered_at: self.now,
            ready_at: self.memory[task].ready_at,
            ..Memory::default()
        };
        self.events.push(Event::Enter(task));
        self.work(task)
    }

    fn update(&mut self, task: usize) -> Option<bool> {
        let rules = self.design.tasks[task].clone();
        let age = self.now - self.memory[task].entered_at;
        if (rules.time_limit > 0.0 && age >= rules.time_limit)
            || (rules.keep_checking && !self.is_allowed(task) && self.may_interrupt(task))
        {
            return Some(self.finish(task, false));
        }
        self.work(task)
    }

    fn work(&mut self, task: usize) -> Option<bool> {
        let (rules, memory) = (self.design.tasks[task].clone(), &mut self.memory[task]);
        if memory.round_began.is_none() {
            if memory.round_ended == Some(self.now) || self.must_look_again {
                return None;
            }
            memory.round_began = Some(self.now);
        }
        let success = match rules.flow {
            Flow::State => None,
            Flow::Work => (self.now >= memory.round_began? + rules.length)
                .then(|| rules.needs.is_none_or(|it| self.values[it] != 0)),
            Flow::Sequence => self.sequence(task),
            Flow::Parallel(until) => self.parallel(task, until),
            Flow::Selector(pick) => self.selector(task, pick),
        }?;
        self.memory[task].rounds += 1;
        if !success || self.memory[task].rounds == rules.repeat {
            return Some(self.finish(task, success));
        }
        self.end_round(task);
        if rules.result.of(true) {
            self.write_effect(task);
        }
        None
    }

    fn child(&mut self, task: usize) -> Option<bool> {
        match &self.memory[task] {
            memory if memory.is_running => self.update(task),
            memory if memory.result.is_some() || self.must_look_again => memory.result,
            _ if self.is_open(task) => self.enter(task),
            _ => Some(self.conclude(task, self.shut_result(task))),
        }
    }

    fn sequence(&mut self, task: usize) -> Option<bool> {
        let children = self.children(task);
        let has_begun =
            |&it: &usize| self.memory[it].is_running || self.memory[it].result.is_some();
        for &child in &children[children.iter().rposition(has_begun).unwrap_or(0)..] {
            if !self.child(child)? {
                return Some(false);
            }
        }
        Some(true)
    }

    fn parallel(&mut self, task: usize, until: Until) -> Option<bool> {
        let mut results = Vec::new();
        for child in self.children(task) {
            let result = self.child(child);
            let decides = match until {
                Until::All => result == Some(false),
                Until::Any => result.is_some(),
                Until::First => result.is_some() && results.is_empty(),
            };
            if decides {
                return result;
            }
            results.push(result);
        }
        results.iter().all(Option::is_some).then_some(true)
    }

    fn selector(&mut self, task: usize, pick: Pick) -> Option<bool> {
        let children = self.children(task);
        children.iter().for_each(|&it| self.forgive_if_shut(it));
        if let Some(nth) = children.iter().position(|&it| self.memory[it].is_running) {
            let (running, stickiness) = (children[nth], self.design.tasks[task].stickiness);
            let takes_over = |(at, &rival): (usize, &usize)| {
                let is_better = match pick {
                    Pick::First => at < nth,
                    _ => self.score(rival) > self.score(running) * (1.0 + stickiness),
                };
                is_better && self.memory[rival].result.is_none() && self.is_wanted(rival)
            };
            if children.iter().enumerate().any(takes_over) && self.may_interrupt(running) {
                self.abort(running);
            } else if self.update(running)? {
                return Some(true);
            } else {
                self.forgive_if_shut(running);
            }
        }
        (!self.must_look_again).then_some(())?;
        let mut order: Vec<_> = children.into_iter().enumerate().collect();
        if pick == Pick::Best {
            order.retain(|it| self.is_wanted(it.1));
            order.sort_by(|a, b| self.score(b.1).total_cmp(&self.score(a.1)));
        }
        let reached = self.memory[task].reached;
        for (nth, child) in order {
            if self.memory[child].result.is_some() {
                continue;
            }
            (!self.must_look_again).then_some(())?;
            if !self.is_open(child) {
                if pick == Pick::First && self.shut_result(child) && Some(nth) > reached {
                    return Some(self.conclude(child, true));
                }
            } else if pick == Pick::Best || self.score(child) > 0.0 {
                self.memory[task].reached = Some(nth);
                if self.enter(child)? {
                    return Some(true);
                }
                self.forgive_if_shut(child);
            }
        }
        Some(false)
    }

    fn forgive_if_shut(&mut self, task: usize) {
        if !self.is_open(task) {
            self.memory[task].result = None;
        }
    }

    fn finish(&mut self, task: usize, success: bool) -> bool {
        let result = self.design.tasks[task].result.of(success);
        self.exit(task, result);
        self.conclude(task, result)
    }

    fn conclude(&mut self, task: usize, result: bool) -> bool {
        self.memory[task].result = Some(result);
        if result {
            self.write_effect(task);
        }
        result
    }

    fn abort(&mut self, task: usize) {
        if self.memory[task].is_running {
            self.exit(task, false);
        }
    }

    fn exit(&mut self, task: usize, result: bool) {
        self.must_look_again |= self.was_held && !self.design.tasks[task].interruptible;
        self.end_round(task);
        self.events.push(Event::Exit(task, result));
        self.memory[task].is_running = false;
        self.memory[task].ready_at = self.now + self.design.tasks[task].cooldown;
    }

    fn end_round(&mut self, task: usize) {
        for child in self.children(task).into_iter().rev() {
            self.abort(child);
            self.memory[child].result = None;
        }
        let memory = &mut self.memory[task];
        (memory.round_began, memory.round_ended) = (None, Some(self.now));
        memory.reached = None;
    }

    fn write_effect(&mut self, task: usize) {
        if let Some((key, value)) = self.design.tasks[task].effect {
            self.values[key] = value;
        }
    }
}
