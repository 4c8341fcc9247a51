//! `WitsMover2D` and `WitsMover3D`.

mod body;
mod cells;
mod class;
mod orders;
mod system;
mod warnings;

pub use class::Mover;
pub use system::tick;
