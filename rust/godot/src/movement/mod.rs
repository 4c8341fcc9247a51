//! Walking to a goal.

mod mover;
mod obstacles;

#[allow(unused_imports, reason = "tasks and squads use these")]
pub use mover::{AnyMover, Destination, Mover, mover_of, mover_with};

use godot::prelude::*;

use crate::scene::{self, Dim2, Dim3};

pub fn register() {
    crate::nav::set_walker_finder(|agent| {
        Mover::<Dim3>::walker_of(agent).or_else(|| Mover::<Dim2>::walker_of(agent))
    });
    scene::register::<Mover<Dim2>>();
    scene::register::<Mover<Dim3>>();
}

/// Half the width of a node, which is 0 if it has neither a mover nor a collision shape.
pub fn radius_of(node: &Gd<Node>) -> f32 {
    let radius = Mover::<Dim3>::radius_of(node).or_else(|| Mover::<Dim2>::radius_of(node));
    radius.unwrap_or_default()
}

pub fn physics_tick(delta: f64) {
    mover::tick::<Dim2>(delta as f32);
    mover::tick::<Dim3>(delta as f32);
}
