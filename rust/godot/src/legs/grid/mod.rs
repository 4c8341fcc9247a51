//! `WitsGridPathfinder`, and the objects that it answers with.

mod cells;
mod constants;
pub(crate) mod convert;
mod layout;
mod overrides;
mod path;
mod pathfinder;
mod queries;
mod request;
mod search;

pub(crate) use constants::register_enums;
pub(crate) use path::WitsPath;
pub(crate) use pathfinder::WitsGridPathfinder;
pub(crate) use request::{deliver, shut_down};
