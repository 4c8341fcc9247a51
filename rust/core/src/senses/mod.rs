//! Perception.
//!
//! A scan goes from cheap to costly: the spatial index finds what is near, a [`View`] keeps what is in
//! the cone, sightlines are tested last, and a [`Memory`] turns the result into changes.

mod hearing;
mod hits;
mod map_walls;
mod memory;
mod outline;
mod report;
mod schedule;
mod sweep;
mod view;
mod watcher;

pub use hearing::{Ears, Noise};
pub use hits::{Invulnerability, Swing, hit_direction};
pub use map_walls::MapWalls;
pub use memory::{Change, LastKnown, Memory, MemoryRules, Sighting};
pub use outline::Outline;
pub use report::{Event, OtherTarget, Report, Reporter};
pub use schedule::{Pace, Timer, share_rays};
pub use sweep::{Bounds, Trail, bounds_around, corners, swept_box};
pub use view::{Eye, View, ViewSettings};
pub use watcher::{IdSet, Job, Occluder, Sightline, Target, Targets, Watcher, gather_all};

/// Names a target. The caller chooses the numbers.
pub type Id = i64;
