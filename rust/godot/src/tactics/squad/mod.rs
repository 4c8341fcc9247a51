//! `WitsSquad`.

mod brains;
mod class;
mod group;
mod roles;
mod roster;
mod system;

pub use class::Squad;
pub use system::tick;
