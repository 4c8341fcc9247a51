//! `WitsSquad`.

mod brains;
mod class;
mod roles;
mod roster;
mod system;

pub use class::Squad;
pub use system::tick;
