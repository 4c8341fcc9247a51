//! Avoidance, in the scenes that crowds find hard.

mod followers;
mod mesh;
mod scene;
mod standing;
mod traffic;
