//! The rules and algorithms of Wits. Nothing here knows the engine.

#![deny(unsafe_code)]

pub mod brain;
pub mod debug;
pub mod legs;
pub mod pool;
pub mod senses;
pub mod tactics;
