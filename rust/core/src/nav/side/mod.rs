//! A level seen from the side: where a body can stand, and how it gets from floor to floor.
//!
//! A [`Terrain`] holds the level's collision. Grown by one body's [`Outline`], it becomes columns
//! of spans, in which the body is a point at its feet. The tops of the spans are floors, and a
//! [`SideGraph`] joins them with the jumps, drops and climbs that one kind of [`Walker`] can make.
//! Y points down, as on the screen.

mod bake;
mod columns;
mod convex;
mod edge;
mod flight;
mod floors;
mod graph;
mod ground;
mod jumps;
mod ladders;
mod level;
mod places;
mod plunges;
mod refuge;
mod row;
mod search;
mod terrain;
mod walker;

pub use convex::round_corners;
pub use edge::{Edge, EdgeKind};
pub use floors::{Floor, Spot};
pub use graph::SideGraph;
pub use ground::SideGround;
pub use level::SideLevel;
pub use row::Row;
pub use search::SideRoute;
pub use terrain::{Ladder, Material, Piece, Strip, Terrain};
pub use walker::{Outline, Walker};
