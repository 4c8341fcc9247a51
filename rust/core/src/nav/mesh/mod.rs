//! Paths on a navigation mesh.
//!
//! The host reads its regions and links into a [`MeshMap`]. That builds one [`Mesh`] for each set
//! of layers, so no query has to think of layers.

mod borders;
mod build;
mod cone;
mod estimate;
mod hops;
mod jumps;
mod ledges;
mod line;
mod map;
mod paths;
mod queries;
mod search;
mod source;
mod squares;
mod surface;
mod tree;
mod way;

pub use borders::BorderPoint;
pub use hops::FOUND_LINK;
pub use ledges::cut_short;
pub use map::{Mesh, MeshMap};
pub use queries::{FLOOR_HEIGHT, MeshQueries, Waypoint, is_beside, length_of};
pub use source::{Costs, Joining, MeshLink, Polygons, Region, Source};
pub use way::Way;
