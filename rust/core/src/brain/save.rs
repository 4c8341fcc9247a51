//! The save format. It is a promise: a new field needs a default, and any other change a new version.
//!
//! Numbers are stored as text, because Godot's JSON rounds floats and reads integers back as floats.

use std::fmt::Debug;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::history::Cause;
use super::tree;

pub const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Save {
    pub version: u32,
    pub status: Status,
    pub clock: Exact<f64>,
    /// Time that a machine on a slower rate has not yet acted on.
    pub owed: Exact<f64>,
    pub next_update: Exact<f64>,
    pub random: Exact<u64>,
    /// Parents come before their children.
    pub states: Vec<SavedState>,
    pub delays: Vec<SavedDelay>,
    /// Calls that were waiting for the start, or for a change to end.
    pub queue: Vec<SavedCall>,
    pub history: Vec<SavedChange>,
    pub values: Vec<(Value, Value)>,
    /// The keys whose values could not be saved. Loading leaves those values alone.
    pub unsaved: Vec<Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tasks: Vec<SavedTask>,
    /// The transitions that fire only once, and have fired.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spent: Vec<SavedTransition>,
    /// For each push, oldest first, the paths of the states that were active.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stack: Vec<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    NotStarted,
    Running,
    Stopped,
}

/// A state that is active, or a machine that remembers something.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedState {
    pub path: String,
    pub active: bool,
    pub entered_at: Exact<f64>,
    /// The name of the child that was left last, or empty.
    pub previous: String,
    pub payload: Value,
}

/// A task that runs, or that remembers something.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedTask {
    pub path: String,
    pub status: tree::Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entered_at: Option<Exact<f64>>,
    /// It is present while the cooldown runs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exited_at: Option<Exact<f64>>,
    pub rounds: Exact<u32>,
    pub notes: Vec<TaskNote>,
    /// The name of the child that a selector picked last, or empty.
    pub last_pick: String,
    /// What its kind of task keeps, such as a plan.
    pub data: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskNote {
    Begun,
    Resting,
    OneChild,
    AllChildren,
    Picked,
    Avoided,
}

/// A transition is known by what it does, since nodes made in code have no lasting name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedTransition {
    pub state: String,
    pub to: String,
    pub event: String,
    /// Tells apart the transitions that agree in the fields above.
    pub nth: usize,
}

/// Its first four fields are those of a [`SavedTransition`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedDelay {
    pub state: String,
    pub to: String,
    pub event: String,
    pub nth: usize,
    pub remaining: Exact<f64>,
    pub payload: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
pub enum SavedCall {
    ChangeState {
        to: String,
        payload: Value,
    },
    SendEvent {
        event: String,
        payload: Value,
    },
    /// `to` is empty if the active state is only remembered.
    PushState {
        machine: String,
        to: String,
        payload: Value,
    },
    PopState {
        machine: String,
        payload: Value,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedChange {
    pub time: Exact<f64>,
    pub from: String,
    pub to: String,
    pub cause: Cause,
    pub detail: String,
}

/// One of the game's values. The host gives the type names their meaning.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "a value is not null, a bool, a text or a tagged value"
)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Text(String),
    Tagged {
        r#type: String,
        value: String,
    },
    List {
        r#type: String,
        /// The type of a typed array's items.
        #[serde(default, skip_serializing_if = "String::is_empty")]
        of: String,
        items: Vec<Value>,
    },
    Map {
        #[serde(default, skip_serializing_if = "String::is_empty")]
        keys: String,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        of: String,
        entries: Vec<(Value, Value)>,
    },
}

/// A number that is stored as text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Exact<T>(pub T);

impl<T: Debug> Serialize for Exact<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:?}", self.0))
    }
}

impl<'de, T: FromStr> Deserialize<'de> for Exact<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let refuse = |_| serde::de::Error::custom(format!("{text:.40} is not a number"));
        text.parse().map(Self).map_err(refuse)
    }
}

impl Save {
    /// Finds the damage that the types cannot rule out.
    pub fn check(&self) -> Result<(), String> {
        let own = [
            ("clock", self.clock),
            ("owed", self.owed),
            ("next_update", self.next_update),
        ];
        let of_tasks = self
            .tasks
            .iter()
            .flat_map(|it| [it.entered_at, it.exited_at]);
        let of_tasks = of_tasks.flatten();
        let mut times = (own.into_iter())
            .chain(of_tasks.clone().map(|time| ("a task's time", time)))
            .chain(self.states.iter().map(|it| ("entered_at", it.entered_at)))
            .chain(self.delays.iter().map(|it| ("remaining", it.remaining)))
            .chain(self.history.iter().map(|it| ("time", it.time)));
        if let Some((name, _)) = times.find(|(_, time)| !(0.0..=f64::MAX).contains(&time.0)) {
            return Err(format!("{name} is negative or not finite"));
        }
        if self.states.iter().any(|s| s.entered_at.0 > self.clock.0) {
            return Err("a state was entered in the future".into());
        }
        if of_tasks.into_iter().any(|time| time.0 > self.clock.0) {
            return Err("a task ran in the future".into());
        }
        let root_is_active = self.states.iter().any(|s| s.active && s.path.is_empty());
        if root_is_active != (self.status == Status::Running) {
            return Err("its status disagrees with its active states".into());
        }
        Ok(())
    }

    /// Every payload in it.
    pub fn payloads(&self) -> impl Iterator<Item = &Value> {
        let queued = self.queue.iter().map(|call| match call {
            SavedCall::ChangeState { payload, .. }
            | SavedCall::SendEvent { payload, .. }
            | SavedCall::PushState { payload, .. }
            | SavedCall::PopState { payload, .. } => payload,
        });
        let delayed = self.delays.iter().map(|delay| &delay.payload);
        let held = self.states.iter().map(|state| &state.payload);
        let of_tasks = self.tasks.iter().map(|task| &task.data);
        held.chain(delayed).chain(queued).chain(of_tasks)
    }
}
