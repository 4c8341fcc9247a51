//! Attack turns, cover and smart objects.

pub mod claims;
pub mod cover;
pub mod patrol;
pub mod ring;
pub mod slots;
pub mod squad;
pub mod turns;
