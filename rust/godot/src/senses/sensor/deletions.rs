//! Lets a target that was queued for deletion exit while it still lives.
//!
//! Its own `tree_exiting` would do, but its parent is locked then, and a handler that frees a
//! sibling crashes the engine. So an object of ours goes into the engine's deletion queue on each
//! tick. Whatever is queued after it is still alive when it is dropped, and nothing is locked.

use godot::prelude::*;

use super::{Sensor, system};
use crate::engine;
use crate::scene::{self, Dim2, Dim3};

#[derive(GodotClass)]
#[class(no_init, internal, base = Object)]
struct WitsLastCall {}

impl Drop for WitsLastCall {
    fn drop(&mut self) {
        engine::locked(lose_queued_targets);
    }
}

/// Covers the targets that are queued from now until the engine empties its queue.
pub fn watch_deletions() {
    let count = scene::nodes::<Sensor<Dim2>>().len() + scene::nodes::<Sensor<Dim3>>().len();
    if let Some(mut tree) = (count > 0).then(scene::scene_tree).flatten() {
        tree.queue_delete(&Gd::from_object(WitsLastCall {}));
    }
}

pub fn lose_queued_targets() {
    system::lose_queued::<Dim2>();
    system::lose_queued::<Dim3>();
}
