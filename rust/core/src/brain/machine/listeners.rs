//! The active states that want a hook, and the rounds in which they are called.

use std::rc::Rc;

use super::run::Visit;
use super::{Host, Machine, Phase};
use crate::brain::behavior::{Behavior, Hook, Hooks};
use crate::brain::chart::Key;

pub struct Listener<H: Host> {
    pub state: Key,
    pub visit: Visit,
    pub hooks: Hooks,
    pub behavior: Rc<dyn Behavior<H>>,
}

impl<H: Host> Clone for Listener<H> {
    #[inline]
    fn clone(&self) -> Self {
        Self {
            behavior: self.behavior.clone(),
            ..*self
        }
    }
}

/// A list that holds up to two items inline.
///
/// Each round works on a copy, because a hook may change states. Unlike a `SmallVec`, this list is
/// copied without allocating, however long it is.
#[derive(Clone)]
pub enum ShortList<T> {
    Empty,
    One([T; 1]),
    Two([T; 2]),
    Many(Rc<[T]>),
}

impl<T> ShortList<T> {
    #[inline]
    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::Empty => &[],
            Self::One(items) => items,
            Self::Two(items) => items,
            Self::Many(items) => items,
        }
    }
}

impl<T> FromIterator<T> for ShortList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut items = items.into_iter().fuse();
        match (items.next(), items.next(), items.next()) {
            (None, ..) => Self::Empty,
            (Some(a), None, _) => Self::One([a]),
            (Some(a), Some(b), None) => Self::Two([a, b]),
            (Some(a), Some(b), Some(c)) => Self::Many([a, b, c].into_iter().chain(items).collect()),
        }
    }
}

impl<H: Host> Machine<H> {
    /// Calls `call` for each active state that wants `hook`, outside-in, until it returns false.
    ///
    /// A state that is left meanwhile is skipped, and one that is entered waits for the next round.
    #[inline]
    pub(super) fn for_listeners(
        &self,
        host: &H,
        hook: Hook,
        mut call: impl FnMut(&Listener<H>) -> bool,
    ) {
        self.settle(host);
        let run = self.run.borrow();
        if !run.hooks.contains(hook) || self.phase() == Phase::Released {
            return;
        }
        let listeners = run.listeners.clone();
        drop(run);
        let listeners = listeners.as_slice().iter();
        for (nth, listener) in listeners.filter(|l| l.hooks.contains(hook)).enumerate() {
            if nth > 0 || self.is_busy() {
                self.settle(host);
                if !self
                    .run
                    .borrow()
                    .is_listening(listener.state, listener.visit)
                {
                    continue;
                }
            }
            if !call(listener) {
                break;
            }
        }
        // A state that took itself out may be freed before the next tick, and would miss its exit.
        self.settle(host);
    }
}
