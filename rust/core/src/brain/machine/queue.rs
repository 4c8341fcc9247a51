//! The queue that ends one change before it begins the next.

use std::rc::Rc;

use super::run::Visit;
use super::{Host, Machine, Notice, Phase};
use crate::brain::chart::Key;
use crate::brain::history::{Cause, Why};
use crate::brain::save::Save;

/// How many calls may wait at once.
pub const MAX_QUEUE: usize = 4096;
/// How many changes in a row may each ask for another.
pub const MAX_CHAIN: usize = 1000;

pub enum Request<P> {
    Start,
    Stop,
    Change(Key, P),
    /// These two hold the machine that was called.
    Push(Key, Option<Key>, P),
    Pop(Key, P),
    /// The tree with this root wants to go on.
    Pass(Key),
    Event(Rc<str>, P),
    Fire(Firing<P>),
    Load(Rc<Save>),
    Assign(P, Option<P>),
}

/// A declared transition that was chosen. It lapses if its source is left before its turn.
pub struct Firing<P> {
    pub source: (Key, Option<Visit>),
    pub target: Key,
    pub payload: P,
    pub why: Why,
    pub is_once: bool,
}

impl<H: Host> Machine<H> {
    /// Catches up with changes to the structure.
    #[inline]
    pub fn settle(&self, host: &H) {
        if self.stale.get() || self.run.borrow().next_chart.is_some() {
            self.drain(host);
        }
    }

    pub(super) fn request(&self, host: &H, request: Request<H::Payload>) {
        self.enqueue(host, request);
        self.drain(host);
    }

    pub(super) fn enqueue(&self, host: &H, request: Request<H::Payload>) -> bool {
        let mut run = self.run.borrow_mut();
        if run.queue.len() < MAX_QUEUE {
            run.queue.push_back(request);
            self.has_calls.set(true);
            return true;
        }
        let is_first = !std::mem::replace(&mut run.has_overflowed, true);
        drop(run);
        if is_first {
            let message = format!(
                "{MAX_QUEUE} calls already wait for it to start or to end a change, \
                 so it drops further ones. Look for a loop that calls it."
            );
            self.error(host, &message);
        }
        false
    }

    pub(in crate::brain) fn drain(&self, host: &H) {
        self.context.wake();
        if matches!(self.phase(), Phase::Waiting | Phase::Released) || self.busy.replace(true) {
            return;
        }
        let mut chain = 0;
        loop {
            let waiting = self.run.borrow().queue.len();
            // A tree limits its own passes, and a long sequence may need very many.
            let is_pass = matches!(self.run.borrow().queue.front(), Some(Request::Pass(_)));
            let Some(taken) = self.step(host) else { break };
            let has_grown = self.stale.get() || self.run.borrow().queue.len() + taken > waiting;
            if has_grown && !(is_pass && taken > 0) {
                chain += 1;
            }
            if chain > MAX_CHAIN {
                self.break_cycle(host);
                break;
            }
        }
        let mut run = self.run.borrow_mut();
        run.has_overflowed = false;
        run.change_count = run.change_count.wrapping_add(1);
        run.plan();
        self.context.wake();
        self.has_calls.set(false);
        self.busy.set(false);
    }

    /// Does the next piece of work, if there is any, and says how many requests that took.
    fn step(&self, host: &H) -> Option<usize> {
        if self.phase() == Phase::Released {
            return None;
        }
        self.chart(host);
        let mut run = self.run.borrow_mut();
        if let Some(chart) = run.next_chart.take() {
            drop(run);
            self.adopt(host, chart);
            return Some(0);
        }
        // A machine that lacks a child skips its default state if a change is next anyway.
        if run.has_gaps && !matches!(run.queue.front(), Some(Request::Change(..))) {
            run.has_gaps = false;
            drop(run);
            self.fill_gaps(host);
            return Some(0);
        }
        let request = run.queue.pop_front()?;
        drop(run);
        self.serve(host, request);
        Some(1)
    }

    fn serve(&self, host: &H, request: Request<H::Payload>) {
        match (request, self.phase() == Phase::Running) {
            (Request::Assign(key, value), _) => {
                self.notify(host, Notice::Assign(&key, value.as_ref()));
            }
            (Request::Load(save), _) => self.restore(host, &save),
            (Request::Start, false) => self.begin(host),
            (Request::Stop, true) => self.end(host),
            (Request::Change(target, payload), true) => {
                self.go(host, &[target], payload, Cause::ChangeState.into());
            }
            (Request::Push(machine, target, payload), true) => {
                self.push(host, machine, target, payload);
            }
            (Request::Pop(machine, payload), true) => self.pop(host, machine, payload),
            (Request::Pass(root), true) => {
                self.active_tree(root).inspect(|tree| tree.go_on(host));
            }
            (Request::Event(event, payload), true) => self.handle_event(host, &event, &payload),
            (Request::Fire(firing), true) => self.fire(host, firing),
            _ => {}
        }
    }

    pub(super) fn fire(&self, host: &H, firing: Firing<H::Payload>) {
        let (source, visit) = firing.source;
        let mut run = self.run.borrow_mut();
        if run.visit_of(source) != visit {
            return;
        }
        let transition = firing.why.transition;
        run.spent.extend(transition.filter(|_| firing.is_once));
        drop(run);
        if self.go(host, &[firing.target], firing.payload, firing.why) {
            transition.inspect(|&transition| self.notify(host, Notice::Taken(transition)));
        }
    }

    fn break_cycle(&self, host: &H) {
        let cycle = self.run.borrow().history.cycle();
        let message = format!(
            "its states redirect to each other without end: {cycle}. It stays where it is. \
             Make one of those changes wait for a tick or a condition."
        );
        self.error(host, &message);
        self.run.borrow_mut().queue.clear();
    }
}
