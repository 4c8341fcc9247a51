//! Tasks: the nodes of behavior trees.
//!
//! Every class of task is a [`Task`], which has all that they share, with a [`Kind`] of its own.

mod astray;
mod class;
mod composites;
mod context;
mod coroutine;
mod editor;
mod formula;
mod kind;
mod life;
mod selector;
mod work;

pub use wits_core::brain::tree::{Gate, Rules, Step};

pub use class::Task;
pub use context::Cx;
pub use editor::warn_if_childless;
#[allow(unused_imports, reason = "the kinds of task use it")]
pub use formula::{Formula, Parsed};
pub use kind::{Kind, TaskClass};

pub(super) use astray::report_strays;
pub(super) use coroutine::drop_orphans;
pub(super) use editor::describe;

use crate::scene;

/// Registers a class of task.
pub fn register<K: TaskClass>() {
    scene::register_subclass::<Task>(K::NAME, |class| {
        class.initialize(Task::become_a::<K>);
        K::declare(class);
    });
}

pub(super) fn register_all() {
    scene::register_abstract::<Task>();
    register::<composites::Sequence>();
    register::<selector::Selector>();
    register::<composites::Parallel>();
}
