//! Avoidance, in the scenes that crowds find hard.

mod followers;
mod scene;
mod standing;
mod traffic;
