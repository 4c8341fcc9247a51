//! The latest changes of a machine, and why each happened.

use std::collections::VecDeque;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::chart::{Key, list};

/// How many changes are kept.
pub const LENGTH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Start,
    Stop,
    ChangeState,
    Event,
    Condition,
    Delay,
    Load,
    /// States were added or removed.
    Edit,
    /// A tree went on to another task.
    Task,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// Counts up from 1, for as long as the machine lives.
    pub number: u64,
    pub time: f64,
    /// The path of the innermost state that was left, or empty.
    pub from: Rc<str>,
    /// The path of the innermost state that was entered, or empty.
    pub to: Rc<str>,
    pub why: Why,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Why {
    pub cause: Cause,
    /// The event's name, or the condition's text.
    pub detail: Option<Rc<str>>,
    pub transition: Option<Key>,
}

#[derive(Default)]
pub struct History {
    changes: VecDeque<Change>,
    count: u64,
}

impl Cause {
    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Stop => "stop",
            Self::ChangeState => "change_state",
            Self::Event => "event",
            Self::Condition => "condition",
            Self::Delay => "delay",
            Self::Load => "load",
            Self::Edit => "edit",
            Self::Task => "task",
        }
    }
}

impl From<Cause> for Why {
    fn from(cause: Cause) -> Self {
        Self {
            cause,
            detail: None,
            transition: None,
        }
    }
}

impl History {
    pub fn record(&mut self, time: f64, from: Rc<str>, to: Rc<str>, why: Why) {
        if self.changes.len() == LENGTH {
            self.changes.pop_front();
        }
        self.count += 1;
        self.changes.push_back(Change {
            number: self.count,
            time,
            from,
            to,
            why,
        });
    }

    pub fn clear(&mut self) {
        self.changes.clear();
    }

    /// Oldest first.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter()
    }

    /// The states that the latest changes went round, as `A -> B -> A`.
    pub fn cycle(&self) -> String {
        let entered = self.changes().map(|change| &*change.to);
        let mut entered: Vec<_> = entered.filter(|path| !path.is_empty()).collect();
        let repeats = |&period: &usize| entered.iter().zip(&entered[period..]).all(|(a, b)| a == b);
        match (1..=entered.len() / 2).find(repeats) {
            Some(period) => entered[entered.len() - period - 1..].join(" -> "),
            None => {
                entered.sort_unstable();
                entered.dedup();
                list(entered)
            }
        }
    }
}
