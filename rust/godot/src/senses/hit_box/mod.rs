//! `WitsHitBox2D` and `WitsHitBox3D`.

mod class;
mod system;

pub use class::HitBox;
pub use system::tick;
