//! Attack turns, cover and smart objects.

pub mod cover;
pub mod ring;
pub mod slots;
pub mod turns;
