//! How far each task of one tree has come.
//!
//! This is all that a tree knows, and no pass keeps anything else. So a pass can stop before any
//! entry, and a later one goes on from there, after an event, an edit or a load.

use std::cell::Cell;
use std::ops::BitOr;

use serde::{Deserialize, Serialize};

use super::{Flow, TaskHost, Tree};
use crate::brain::chart::Key;

/// A task that has ended keeps its result until its parent starts anew.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Idle,
    Running,
    Succeeded,
    Failed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Flags(u16);

impl Flags {
    /// It waits for the next tick, to repeat.
    pub const RESTING: Self = Self(1);
    /// Its work has started, and is owed a `stop`.
    pub const BEGUN: Self = Self(1 << 1);
    /// Its work was running in a save, and has yet to go on.
    pub const LOADED: Self = Self(1 << 2);
    /// Its work wants no update before `wake_at`.
    pub const SLEEPING: Self = Self(1 << 3);
    /// Its work wants no update at any time.
    pub const DORMANT: Self = Self(1 << 4);
    pub const WOKEN: Self = Self(1 << 5);
    /// Its work runs the current child.
    pub const ONE_CHILD: Self = Self(1 << 6);
    /// Its work runs the children in order.
    pub const ALL_CHILDREN: Self = Self(1 << 7);
    /// A selector has picked a child in this round.
    pub const PICKED: Self = Self(1 << 8);
    /// A selector has a child that waits for its gate to close.
    pub const HAS_WAITERS: Self = Self(1 << 9);
    /// It was passed over so as not to repeat, and may not take over.
    pub const AVOIDED: Self = Self(1 << 10);

    /// Returns whether any of `flags` is set.
    #[inline]
    pub fn has(self, flags: Self) -> bool {
        self.0 & flags.0 != 0
    }
}

impl BitOr for Flags {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The little that every tick reads of a node.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Mark {
    pub status: Status,
    pub flags: Flags,
    /// This is the position of the child that it is at.
    pub current: u16,
}

/// The rest of what is known of a node.
pub(super) struct Record {
    pub entered_at: Cell<f64>,
    pub exited_at: Cell<f64>,
    pub wake_at: Cell<f64>,
    /// These are the rounds that have succeeded since the entry.
    pub rounds: Cell<u32>,
    /// This is the tick in which a round, or the root, last ended.
    pub ended_tick: Cell<Option<u32>>,
    pub last_pick: Cell<Option<Key>>,
    /// A load keeps the mark here until the machine enters the root.
    pub loaded: Cell<Mark>,
}

impl Default for Record {
    fn default() -> Self {
        Self {
            entered_at: Cell::new(0.0),
            exited_at: Cell::new(f64::NEG_INFINITY),
            wake_at: Cell::new(0.0),
            rounds: Cell::new(0),
            ended_tick: Cell::new(None),
            last_pick: Cell::new(None),
            loaded: Cell::default(),
        }
    }
}

impl Record {
    pub fn copy_from(&self, other: &Self) {
        self.entered_at.set(other.entered_at.get());
        self.exited_at.set(other.exited_at.get());
        self.wake_at.set(other.wake_at.get());
        self.rounds.set(other.rounds.get());
        self.ended_tick.set(other.ended_tick.get());
        self.last_pick.set(other.last_pick.get());
        self.loaded.set(other.loaded.get());
    }
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Running => "running",
            Self::Succeeded => "succeeded",
            Self::Failed => "failed",
        }
    }

    pub(super) fn after(success: bool) -> Self {
        match success {
            true => Self::Succeeded,
            false => Self::Failed,
        }
    }
}

impl<H: TaskHost> Tree<H> {
    #[inline]
    pub(super) fn mark(&self, node: usize) -> Mark {
        self.marks[node].get()
    }

    #[inline]
    pub(super) fn has(&self, node: usize, flags: Flags) -> bool {
        self.mark(node).flags.has(flags)
    }

    pub(super) fn record(&self, node: usize) -> &Record {
        &self.members[node].record
    }

    /// Forgets the rest of the mark.
    pub(super) fn set_status(&self, node: usize, status: Status) {
        self.marks[node].set(Mark {
            status,
            ..Mark::default()
        });
    }

    pub(super) fn set_current(&self, node: usize, nth: usize) {
        let current = u16::try_from(nth).unwrap_or(u16::MAX);
        self.marks[node].update(|mark| Mark { current, ..mark });
    }

    pub(super) fn add_flags(&self, node: usize, added: Flags) {
        self.marks[node].update(|mark| Mark {
            flags: mark.flags | added,
            ..mark
        });
    }

    /// Clears `taken`, and returns whether any of it was set.
    pub(super) fn take_flags(&self, node: usize, taken: Flags) -> bool {
        let mark = self.mark(node);
        let flags = Flags(mark.flags.0 & !taken.0);
        self.marks[node].set(Mark { flags, ..mark });
        mark.flags.has(taken)
    }

    /// Works out from its children's marks which one `node` is at, after they were moved.
    pub(super) fn find_place(&self, node: usize) {
        let statuses = || self.children(node).iter().map(|&child| self.status(child));
        let last = |wanted| statuses().rposition(|status| status == wanted);
        let flow = self.rules(node).flow;
        let found = match flow == Flow::Sequence || self.has(node, Flags::ALL_CHILDREN) {
            true => (last(Status::Running))
                .or_else(|| statuses().rposition(|status| status != Status::Idle))
                .or(Some(0)),
            false => [Status::Running, Status::Succeeded, Status::Failed]
                .into_iter()
                .find_map(last),
        };
        self.set_current(node, found.unwrap_or(usize::MAX));
        if matches!(flow, Flow::Selector(_)) {
            self.add_flags(node, Flags::HAS_WAITERS);
        }
    }
}
