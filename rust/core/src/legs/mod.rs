//! Paths and movement.

pub mod flow;
pub mod graph;
pub mod grid;
pub mod level;
pub mod mover;
