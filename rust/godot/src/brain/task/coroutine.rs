//! Calls a script's method that may `await`, and cancels it.
//!
//! A native call of such a method returns its `GDScriptFunctionState`, which the engine has connected
//! to the awaited signal. We take that connection over and resume the state ourselves, because each
//! further `await` makes a new state that only the caller of `resume` gets to see. A method that
//! awaits another method waits for the `completed` signal of that one's state, so we do the same there.

use std::cell::{Cell, RefCell};

use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use wits_core::brain::machine::Host;

use super::Task;
use crate::brain::payload;
use crate::engine::{self, Varargs};

/// The engine frees the locals of a cancelled method only with the method's object, and only if the
/// state is still alive then. Past this many, a state that is likely to hold no object is dropped.
const MOST_KEPT: usize = 64;

/// The call of one task. Most tasks never await, so it holds nothing until one does.
#[derive(Default)]
pub struct Coroutine {
    result: Cell<Option<bool>>,
    /// It changes with each call and each cancellation, which may come while the method runs.
    turn: Cell<u32>,
    owner: Cell<Option<InstanceId>>,
    suspended: RefCell<Option<Box<Suspended>>>,
}

#[derive(Default)]
struct Suspended {
    waits: Vec<Wait>,
    /// These signals came while the machine was paused.
    held: Vec<(Wait, Variant)>,
    cancelled: Vec<Variant>,
    next_number: i64,
}

struct Wait {
    number: i64,
    state: Variant,
    signal: Signal,
    callable: Callable,
    is_outermost: bool,
}

/// The cancelled states of freed tasks, each with the object that it ran on.
#[derive(Default)]
struct Orphans(RefCell<Vec<(InstanceId, Vec<Variant>)>>);

/// Lets go of the states whose object is gone too.
pub fn drop_orphans() {
    let orphans = engine::global::<Orphans>();
    let mut orphans = orphans.0.borrow_mut();
    let due = orphans.extract_if(.., |(owner, _)| !owner.lookup_validity());
    due.flat_map(|(_, states)| states)
        .for_each(payload::drop_later);
}

impl Task {
    /// Follows a call of a method of `owner`, which `call` makes. Stopping the task cancels it.
    ///
    /// Returns false when `call` gives `None`. See [`Self::call_result`] for the rest.
    pub fn begin_call(&self, owner: InstanceId, call: impl FnOnce() -> Option<Variant>) -> bool {
        let coroutine = &self.coroutine;
        coroutine.cancel(self);
        coroutine.owner.set(Some(owner));
        let turn = coroutine.turn.get();
        call()
            .map(|answer| coroutine.adopt(self, answer, true, turn))
            .is_some()
    }

    /// `None` while the method awaits: the task is woken when it returns. Only `false` fails.
    pub fn call_result(&self) -> Option<bool> {
        let coroutine = &self.coroutine;
        let held = coroutine
            .suspended
            .borrow_mut()
            .as_mut()
            .and_then(|it| it.held.pop());
        if let Some((wait, value)) = held {
            coroutine.resume(self, wait, value);
        }
        coroutine.result.get()
    }

    /// Its last argument is the number of the wait, and those before it are the signal's.
    pub(super) fn hear_awaited_signal(&self, Varargs(mut given): Varargs) {
        if !engine::is_main_thread() && self.base.is_in_tree() {
            self.base
                .node()
                .map(|mut it| it.call_deferred("_resume", &given));
            return;
        }
        let number = given.pop().and_then(|number| number.try_to::<i64>().ok());
        let value = match given.len() {
            0 | 1 => given.pop().unwrap_or_default(),
            _ => VarArray::from_iter(given).to_variant(),
        };
        let coroutine = &self.coroutine;
        let Some(wait) = coroutine.with_suspended(|it| {
            let at = it
                .waits
                .iter()
                .position(|wait| Some(wait.number) == number)?;
            Some(it.waits.remove(at))
        }) else {
            return payload::drop_later(value);
        };
        let runtime = self.reader.borrow().upgrade();
        let is_paused = runtime.is_some_and(|runtime| {
            !runtime.is_manual.get() && !runtime.machine.is_ticking() && !runtime.may_process()
        });
        match is_paused {
            true => coroutine.with_suspended(|it| it.held.push((wait, value))),
            false => coroutine.resume(self, wait, value),
        }
        if is_paused || coroutine.result.get().is_some() {
            self.wake();
        }
    }
}

impl Coroutine {
    /// The method never goes on.
    pub(super) fn cancel(&self, task: &Task) {
        self.turn.update(|turn| turn.wrapping_add(1));
        self.result.set(None);
        if self.suspended.borrow().is_none() {
            return;
        }
        let (waits, held) = self.with_suspended(|it| (it.waits.split_off(0), it.held.split_off(0)));
        for wait in waits {
            let source = wait.signal.object().filter(|_| !task.is_freed.get());
            if source.is_some() && wait.signal.is_connected(&wait.callable) {
                wait.signal.disconnect(&wait.callable);
            }
            self.keep(wait.state, &wait.signal);
        }
        for (wait, value) in held {
            payload::drop_later(value);
            self.keep(wait.state, &wait.signal);
        }
    }

    /// Cancels the method that gave `answer`, and returns true, if it has not returned yet.
    #[inline]
    pub(super) fn refuse(&self, task: &Task, answer: &Variant) -> bool {
        let is_suspended = state_in(answer).is_some();
        if is_suspended {
            self.adopt(task, answer.clone(), false, self.turn.get().wrapping_sub(1));
        }
        is_suspended
    }

    /// The task is gone. The method may be the agent's, which goes later.
    pub(super) fn abandon(&self, task: &Task) {
        self.cancel(task);
        if let Some(suspended) = self.suspended.take() {
            let owner = self.owner.get().unwrap_or(task.base.id());
            let orphans = engine::global::<Orphans>();
            orphans.0.borrow_mut().push((owner, suspended.cancelled));
        }
    }

    fn resume(&self, task: &Task, wait: Wait, value: Variant) {
        let (turn, Some(state)) = (self.turn.get(), state_in(&wait.state)) else {
            return;
        };
        let state = state.instance_id();
        // It is not valid once its script or its object is gone.
        if engine::call(state, "is_valid", vslice![true]).is_some_and(|it| it.booleanize()) {
            let answer =
                task.as_caller(|| engine::call(state, "resume", std::slice::from_ref(&value)));
            self.adopt(task, answer.unwrap_or_default(), wait.is_outermost, turn);
        } else {
            self.cancel(task);
            self.result.set(Some(false));
        }
        payload::drop_later(value);
        payload::drop_later(wait.state);
    }

    /// Takes what a method has returned, which is its state if it awaits.
    fn adopt(&self, task: &Task, answer: Variant, is_outermost: bool, turn: u32) {
        let is_wanted = turn == self.turn.get();
        let Some(state) = state_in(&answer) else {
            if is_outermost && is_wanted {
                self.result
                    .set(Some(answer.try_to::<bool>().unwrap_or(true)));
            }
            return payload::drop_later(answer);
        };
        let (mut next, mut is_outermost) = (Some(state), is_outermost);
        while let Some(state) = next.take() {
            let Some(signal) = disconnect_from_engine(&state) else {
                return;
            };
            next = signal.object().filter(is_state);
            match is_wanted {
                true => self.wait_for(task, signal, state.to_variant(), is_outermost),
                false => self.keep(state.to_variant(), &signal),
            }
            is_outermost = false;
        }
        // The method has freed its own task, so nothing else will hand these states on.
        if task.is_freed.get() {
            self.abandon(task);
        }
    }

    fn wait_for(&self, task: &Task, signal: Signal, state: Variant, is_outermost: bool) {
        let Some((node, mut source)) = task.base.node().zip(signal.object()) else {
            return self.keep(state, &signal);
        };
        let number = self.with_suspended(|it| {
            it.next_number += 1;
            it.next_number
        });
        let callable = node.callable("_resume").bind(vslice![number]);
        source.connect_flags(&signal.name(), &callable, ConnectFlags::ONE_SHOT);
        let wait = Wait {
            number,
            state,
            signal,
            callable,
            is_outermost,
        };
        self.with_suspended(|it| it.waits.push(wait));
    }

    fn keep(&self, state: Variant, awaited: &Signal) {
        // A timer, a tween or another method's state that is awaited is among the locals.
        let is_counted = |source: &Gd<Object>| source.instance_id().is_ref_counted();
        let is_ours = |source: &Gd<Object>| source.get_class() == "WitsWait";
        let holds_object = awaited
            .object()
            .is_some_and(|it| is_counted(&it) && !is_ours(&it));
        self.with_suspended(|it| match holds_object || it.cancelled.len() < MOST_KEPT {
            true => it.cancelled.push(state),
            false => payload::drop_later(state),
        });
    }

    fn with_suspended<R>(&self, work: impl FnOnce(&mut Suspended) -> R) -> R {
        work(self.suspended.borrow_mut().get_or_insert_default())
    }
}

/// Returns the signal that `state` awaits, which no longer resumes it.
fn disconnect_from_engine(state: &Gd<Object>) -> Option<Signal> {
    let connection = state.get_incoming_connections().front()?;
    let signal: Signal = connection.get("signal")?.try_to().ok()?;
    signal.disconnect(&connection.get("callable")?.try_to().ok()?);
    Some(signal)
}

#[inline]
fn state_in(value: &Variant) -> Option<Gd<Object>> {
    (value.get_type() == VariantType::OBJECT).then_some(())?;
    value.try_to().ok().filter(is_state)
}

fn is_state(object: &Gd<Object>) -> bool {
    object.get_class() == "GDScriptFunctionState"
}
