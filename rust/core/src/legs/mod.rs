//! Paths and movement.
