//! The tasks that make a character act. They use its mover, its senses and its tactics.

mod action;
mod area;
mod budget;
mod planner;
mod query;
mod search;
mod watch;

pub use search::unseen_around;
pub use watch::{scores_of, watch_queries};

use crate::brain::task;

pub fn register() {
    task::register::<action::Action>();
    task::register::<planner::Planner>();
    task::register::<query::Query>();
    task::register::<search::Search>();
}
