//! The run-time debug drawing.
//!
//! It reads the other classes through their public members, as a script would. Each frame it
//! finds what each camera shows, sketches that in world space, and paints the sketch on a canvas
//! over the viewport. So 2D and 3D differ only in the lens.

mod agents;
mod canvas;
mod class;
mod fights;
mod finder;
mod grid;
mod heads;
mod jumps;
mod overlay;
mod probe;
mod queries;
mod senses;
mod side;
mod sketch;
mod squads;
mod tactics;
mod view;
mod walls;

use class::DebugDraw;
use overlay::Overlay;

use crate::scene;

pub fn register() {
    scene::register::<DebugDraw>();
}

pub fn physics_tick() {
    with_each_overlay(|overlay, _| overlay.physics_tick());
}

pub fn frame_tick() {
    with_each_overlay(Overlay::draw);
}

/// The overlay is taken out of its node meanwhile, since `work` runs scripts.
fn with_each_overlay(work: impl Fn(&mut Overlay, &DebugDraw)) {
    for node in scene::nodes::<DebugDraw>().iter() {
        let overlay = node.overlay.take();
        if node.enabled.get() && node.base.is_in_tree() {
            let mut overlay = overlay.unwrap_or_default();
            work(&mut overlay, node);
            node.overlay
                .replace(node.base.is_in_tree().then_some(overlay));
        }
    }
}
