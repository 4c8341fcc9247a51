//! Paths and movement.

pub mod grid;
