//! Walking to a goal.

mod mover;

pub use mover::Mover;

use crate::scene::{self, Dim2, Dim3};

pub fn register() {
    scene::register::<Mover<Dim2>>();
    scene::register::<Mover<Dim3>>();
}

pub fn physics_tick(delta: f64) {
    mover::tick::<Dim2>(delta as f32);
    mover::tick::<Dim3>(delta as f32);
}
