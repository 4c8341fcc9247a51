//! `WitsGridPathfinder`, and the objects that it answers with.

mod cells;
mod class;
mod constants;
mod layout;
mod map;
mod overrides;
mod path;
mod queries;
mod request;
mod search;
mod turns;

pub use class::GridPathfinder;
pub use request::{deliver_requests, drop_requests};

use crate::scene;

pub fn register() {
    scene::register::<path::GridPath>();
    scene::register::<request::PathRequest>();
    scene::register::<search::GridSearch>();
    scene::register::<GridPathfinder>();
}
