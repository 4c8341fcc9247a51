//! State machines, and the trees of tasks in them.
//!
//! The nodes hold settings only. All the machines of one nest share a runtime, which outlives
//! them, so a state may free any of them in the middle of a call.

pub mod expression;
mod host;
mod input;
pub mod key;
mod labels;
mod lod;
mod machine;
mod mute;
pub mod names;
mod payload;
pub mod runtime;
mod save;
mod scan;
mod script_state;
mod state;
mod stay;
pub mod task;
mod tick;
mod transition;
mod wait;
pub mod wiring;

pub use machine::StateMachine;
pub use stay::Stay;
pub use tick::{frame_tick, physics_tick};

use crate::scene;

pub fn register() {
    scene::register::<StateMachine>();
    scene::register::<state::State>();
    scene::register::<transition::Transition>();
    task::register_all();
}
