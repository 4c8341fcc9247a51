//! Pathfinding: grids, graphs, flow fields, and grids that are baked from a level.

pub mod flow;
pub mod flow_goals;
pub mod graph;
pub mod grid;
pub mod ground;
pub mod jumper;
pub mod ledge;
pub mod level;
pub mod mesh;
pub mod passage;
pub mod plug;
pub mod side;
