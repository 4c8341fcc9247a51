//! Pathfinders, baked grids and movers.

pub fn frame_tick(_delta: f64) {}

pub fn physics_tick(_delta: f64) {}

pub fn shut_down() {}
