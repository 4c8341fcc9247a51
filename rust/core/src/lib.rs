//! The rules and algorithms of Wits. Nothing here knows the engine.

#![deny(unsafe_code)]

pub mod base;
pub mod brain;
pub mod debug;
pub mod movement;
pub mod nav;
pub mod senses;
pub mod tactics;
