//! `WitsSquad`.

mod brains;
mod class;
mod roster;
mod system;

pub use class::Squad;
pub use system::tick;
