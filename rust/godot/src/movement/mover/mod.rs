//! `WitsMover2D` and `WitsMover3D`.

mod body;
mod body_members;
mod cells;
mod class;
mod drive;
mod orders;
mod system;
mod warnings;

pub use class::Mover;
pub use system::tick;
