//! `WitsHearingSensor2D` and `WitsHearingSensor3D`.

mod class;
mod system;

pub use class::HearingSensor;
pub use system::tick;
