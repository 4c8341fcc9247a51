//! Avoidance, in the scenes that crowds find hard.

mod followers;
mod mesh;
#[path = "../common/navmesh.rs"]
mod navmesh;
mod plugs;
mod scene;
mod standing;
mod traffic;
