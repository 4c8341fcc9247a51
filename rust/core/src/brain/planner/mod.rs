//! Goal-oriented action planning: the cheapest list of actions whose effects make a goal true.
//!
//! A [`Domain`] is compiled once for a goal and its actions. A [`Situation`] is what the domain
//! reads from the game at one moment, and a [`Search`] works on that alone, so it can be spread
//! over ticks.

mod compile;
mod estimate;
mod explain;
mod search;
mod situation;
mod word;

pub use compile::{Action, Domain};
pub use explain::Obstacle;
pub use search::{Outcome, Search};
pub use situation::Situation;
