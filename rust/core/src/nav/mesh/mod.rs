//! Paths on a navigation mesh.

mod queries;

pub use queries::{FLOOR_HEIGHT, MeshQueries, Waypoint, is_beside, length_of};
