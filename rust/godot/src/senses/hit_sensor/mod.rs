//! `WitsHitSensor2D` and `WitsHitSensor3D`.

mod class;
mod system;

pub use class::HitSensor;
pub use system::{set_hit_listener, tick};
