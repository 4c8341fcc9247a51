//! Lets a target that was queued for deletion exit while it still lives.
//!
//! Its own `tree_exiting` would do, but its parent is locked then, and a handler that frees a
//! sibling crashes the engine. So an object of ours goes into the engine's deletion queue on each
//! tick. Whatever is queued after it is still alive when it is dropped, and nothing is locked.

use godot::classes::Engine;
use godot::prelude::*;

use super::batch;
use super::dimension::Dimension;
use super::shared::with_registry;
use crate::space::{Space2D, Space3D};

#[derive(GodotClass)]
#[class(no_init, internal, base = Object)]
struct WitsLastCall {}

impl Drop for WitsLastCall {
    fn drop(&mut self) {
        release_the_doomed();
    }
}

/// Covers the targets that are queued from now until the engine empties its queue.
pub fn arm() {
    let tree = || {
        Engine::singleton()
            .get_main_loop()?
            .try_cast::<SceneTree>()
            .ok()
    };
    if (has_sensors::<Space2D>() || has_sensors::<Space3D>())
        && let Some(mut tree) = tree()
    {
        tree.queue_delete(&Gd::from_object(WitsLastCall {}));
    }
}

pub fn release_the_doomed() {
    batch::release_the_doomed::<Space2D>();
    batch::release_the_doomed::<Space3D>();
}

fn has_sensors<S: Dimension>() -> bool {
    with_registry::<S, _>(|registry| !registry.batch.sensors.is_empty()) == Some(true)
}
