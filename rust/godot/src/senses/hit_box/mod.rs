//! `WitsHitBox2D` and `WitsHitBox3D`.

mod class;
mod rest;
mod space;
mod system;
mod touch;

pub use class::HitBox;
pub use system::{settle, tick};
