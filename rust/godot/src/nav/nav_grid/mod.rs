//! `WitsNavGrid2D` and `WitsNavGrid3D`: grids that are baked from a level.

mod class;
mod grid_map;
mod obstacles;
mod physics_2d;
mod physics_3d;
mod queries;
mod survey;
mod system;
mod tiles;

pub use class::NavGrid;
pub use system::tick;
