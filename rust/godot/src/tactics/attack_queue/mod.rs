//! `WitsAttackQueue`.

mod class;
mod places;
mod system;

pub use class::AttackQueue;
pub use system::{notice_hit, tick};
