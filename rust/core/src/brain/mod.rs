//! State machines: their structure, their conditions, how they run, and their saves.

pub mod behavior;
pub mod chart;
pub mod condition;
pub mod context;
pub mod history;
pub mod machine;
pub mod save;
