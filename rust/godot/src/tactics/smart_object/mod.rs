//! `WitsSmartObject2D` and `WitsSmartObject3D`.

mod class;
mod system;

pub use class::SmartObject;
pub use system::tick;
