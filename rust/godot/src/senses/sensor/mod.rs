//! The range, field-of-view, ray and sight sensors, which are one type with different tests.

mod awareness;
mod class;
mod cone;
mod deletions;
mod questions;
mod scan;
mod settings;
mod system;
mod target_list;
mod view;

pub use class::{Sensor, SensorKind, register};
pub use cone::Cone;
pub use deletions::{lose_queued_targets, watch_deletions};
pub use system::tick;
pub use view::view_of;
