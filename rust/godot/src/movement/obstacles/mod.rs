//! Finding what is in the movers' way and was not baked.

mod avoided;
mod bodies;
mod outline;
mod server;

use wits_core::movement::Obstacle;

use crate::scene::{Dimension, World};

pub use bodies::Scout;

/// The obstacles of one world.
#[derive(Default)]
pub struct Obstacles {
    avoided: avoided::NavigationObstacles,
    pub bodies: bodies::PhysicsBodies,
}

impl Obstacles {
    /// Replaces `list` with the obstacles as they are now.
    pub fn update<D: Dimension>(&mut self, world: World, delta: f32, list: &mut Vec<Obstacle>) {
        list.clear();
        self.avoided.update::<D>(world, delta, list);
        self.bodies.update::<D>(world, delta, list);
    }
}
