//! `WitsAttackQueue`.

mod class;
mod system;

pub use class::AttackQueue;
pub use system::{notice_hit, tick};
