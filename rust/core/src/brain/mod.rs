//! State machines: their structure, their expressions, how they run, and their saves.

pub mod behavior;
pub mod chart;
mod chart_tasks;
pub mod context;
pub mod expression;
pub mod history;
pub mod machine;
pub mod planner;
pub mod query;
pub mod save;
pub mod trace;
pub mod tree;
