//! Pathfinders, flow fields, grids that are baked from a level, and the engine's navmesh.

#[allow(dead_code, reason = "expressions and queries use it")]
mod agent_ground;
mod cell;
mod flow_field;
mod graph_pathfinder;
mod grid_pathfinder;
mod ground;
mod nav_grid;
mod navmesh;
mod turns;

#[allow(unused_imports, reason = "expressions and queries use it")]
pub use agent_ground::{
    AgentGround, Walker, ground_at, ground_of, set_walker_finder, walking_distance,
};
pub use flow_field::FlowField;
pub use graph_pathfinder::GraphPathfinder;
pub use grid_pathfinder::{
    GridPathfinder, deliver_requests as frame_tick, drop_requests as on_quit,
};
pub use ground::{GridSource, grid_under, grids_in, map_of};
pub use nav_grid::NavGrid;
pub use navmesh::{Navmesh, map_of as navigation_map_of, mesh_of_node};
pub use turns::TurnGrid;

use crate::scene::{self, Dim2, Dim3};

/// The largest radius or size of a cell, in metres or pixels.
const MAX_LENGTH: f64 = 1e6;

pub fn register() {
    grid_pathfinder::register();
    scene::register::<GraphPathfinder>();
    scene::register::<NavGrid<Dim2>>();
    scene::register::<NavGrid<Dim3>>();
    scene::register::<FlowField>();
}

pub fn physics_tick() {
    nav_grid::tick::<Dim2>();
    nav_grid::tick::<Dim3>();
}
pub use nav_grid::{bounds_of, box_corners, hulls_of, rect_corners};
