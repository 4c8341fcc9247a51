//! Walking to a goal.

mod mover;
mod obstacles;

#[allow(unused_imports, reason = "tasks and squads use these")]
pub use mover::{AnyMover, Destination, Mover, mover_of, mover_with};

use crate::scene::{self, Dim2, Dim3};

pub fn register() {
    crate::nav::set_walker_finder(|agent| {
        Mover::<Dim3>::walker_of(agent).or_else(|| Mover::<Dim2>::walker_of(agent))
    });
    scene::register::<Mover<Dim2>>();
    scene::register::<Mover<Dim3>>();
}

pub fn physics_tick(delta: f64) {
    mover::tick::<Dim2>(delta as f32);
    mover::tick::<Dim3>(delta as f32);
}
