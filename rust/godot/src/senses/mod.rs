//! Sensors.

pub fn physics_tick(_delta: f64) {}

pub fn shut_down() {}
