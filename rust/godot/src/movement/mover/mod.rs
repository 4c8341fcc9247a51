//! `WitsMover2D` and `WitsMover3D`.

#[allow(dead_code, reason = "tasks and squads use it")]
mod any;
mod body;
mod body_members;
mod brain;
mod cells;
mod class;
mod drive;
mod orders;
mod queries;
mod shortcuts;
mod side;
mod signals;
mod system;
mod warnings;

pub use any::{AnyMover, Destination, mover_of, mover_with};
pub use class::Mover;
pub use system::tick;
