//! Attack turns, cover and smart objects.

pub fn physics_tick(_delta: f64) {}
