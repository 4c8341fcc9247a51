//! State machines: their structure, their conditions, how they run, and their saves.

pub mod chart;
pub mod condition;
pub mod history;
pub mod machine;
pub mod save;
