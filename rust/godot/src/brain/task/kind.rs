//! The interface by which a kind of task plugs in.

use std::any::Any;

use godot::prelude::*;

use super::{Cx, Gate, Parsed, Rules, Step, Task};
use crate::engine::Inspected;
use crate::scene::Declaration;

/// A class that extends `WitsTask`.
pub trait TaskClass: Kind + Default {
    const NAME: &str;
    /// Whether the tasks and states under it are its children.
    const TAKES_CHILDREN: bool = false;
    /// Whether [`Kind::gate`] is asked.
    const HAS_GATE: bool = false;

    /// Lists its own members. They reach its fields through [`Task::kind`].
    fn declare(class: &mut Declaration<Task>);
}

/// What one kind of task does. Scripts may call back during any call, so hold no borrow.
pub trait Kind: Any {
    /// It is asked only while the task does not run, and may be asked on each tick.
    fn gate(&self, _cx: &Cx) -> Gate {
        Gate::Open
    }

    /// Comes at each entry, and at each round of `repeat`.
    fn start(&self, _cx: &Cx) -> Step {
        Step::Children
    }

    /// Comes on each tick unless it sleeps, and after [`Task::wake`]. Its children go on afterwards.
    fn update(&self, _cx: &Cx) -> Step {
        Step::Running
    }

    /// The child, or the whole row of children, has ended. One that was removed has failed.
    fn child_ended(&self, _cx: &Cx, success: bool) -> Step {
        success.into()
    }

    /// Comes once for each start, after the children have exited. It also comes when the machine is
    /// freed.
    fn stop(&self, _task: &Task) {}

    /// The machine is about to start afresh, or to load.
    fn reset(&self) {}

    /// Returns plain data and nodes, or null.
    fn save(&self, _cx: &Cx) -> Variant {
        Variant::nil()
    }

    /// Takes what [`Self::save`] returned, unless that was null. A save may be damaged.
    fn load(&self, _cx: &Cx, _saved: Variant) {}

    /// Takes the place of [`Self::start`] in a task that was running in a save.
    fn resume(&self, cx: &Cx) -> Step {
        self.start(cx)
    }

    /// Call [`Task::mark_stale`] when the answer changes.
    fn writes_child_effects(&self) -> bool {
        true
    }

    /// Its own settings that are expressions, by name. A mistake in one is shown in the editor and at
    /// the start, and shuts the gate. Call [`Task::mark_stale`] when one changes.
    fn expressions(&self) -> Vec<(String, Parsed)> {
        Vec::new()
    }

    /// For the kinds that the core runs itself.
    fn adapt_rules(&self, _rules: &mut Rules) {}

    /// One of its own settings has a new value.
    fn on_changed(&self, _task: &Task, _name: &str) {}

    fn on_inspect(&self, _task: &Task, _property: &mut Inspected) {}

    fn warnings(&self, _task: &Task) -> Vec<String> {
        Vec::new()
    }
}
