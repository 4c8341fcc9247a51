//! Reports the tasks that no machine runs.

use std::cell::RefCell;

use godot::prelude::*;

use super::Task;
use crate::{engine, scene};

pub const MISTAKE: &str = "no machine runs this task. Make it a child of a CustomStateMachine, or \
                           of a task that takes children, such as a WitsSequence.";

#[derive(Default)]
struct Suspects(RefCell<Vec<InstanceId>>);

/// A script may still move it before the next tick, so the error waits until then.
pub fn suspect(task: &Task) {
    let suspects = engine::global::<Suspects>();
    suspects.0.borrow_mut().push(task.base.id());
}

pub fn report_strays() {
    let suspects = engine::global::<Suspects>().0.take().into_iter();
    for task in suspects.filter_map(scene::instance::<Task>) {
        if task.base.is_in_tree() && task.runtime().is_none() {
            task.report_once(MISTAKE);
        }
    }
}
