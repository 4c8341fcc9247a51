//! The tasks that make a character act. They use its mover, its senses and its tactics.

mod action;
mod agent;
mod animation;
mod area;
mod budget;
mod legs;
mod lookout;
mod patrol;
mod planner;
mod query;
mod search;
mod settings;
mod take_cover;
mod take_turn;
mod use_object;
mod watch;

pub use search::unseen_around;
pub use watch::watch_queries;

use crate::brain::task;

pub fn register() {
    task::register::<action::Action>();
    task::register::<planner::Planner>();
    task::register::<query::Query>();
    task::register::<search::Search>();
    task::register::<patrol::Patrol>();
    task::register::<take_turn::TakeTurn>();
    task::register::<take_cover::TakeCover>();
    task::register::<use_object::UseObject>();
}
