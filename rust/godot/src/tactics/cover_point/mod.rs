//! `WitsCoverPoint2D` and `WitsCoverPoint3D`.

mod class;
mod generate;
mod system;

pub use class::CoverPoint;
pub use system::tick;
