//! `WitsCoverPoint2D` and `WitsCoverPoint3D`.

mod class;
mod generate;
mod system;
mod threat;

pub use class::CoverPoint;
pub use system::tick;
