//! `WitsNavGrid2D` and `WitsNavGrid3D`: grids that are baked from a level.

mod anchors;
mod class;
mod fingerprint;
mod grid_map;
mod level;
mod obstacles;
mod overrides;
mod physics_2d;
mod physics_3d;
mod queries;
mod shapes;
mod side;
mod side_pieces;
mod side_warnings;
mod sources;
mod survey;
mod system;
mod tile;
mod tile_layer;
mod tiles;
mod turns;
mod whole;

pub use class::NavGrid;
pub use shapes::{bounds_of, box_corners, rect_corners};
pub use side_pieces::hulls_of;
pub use system::tick;
