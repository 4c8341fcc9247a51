//! Walking to a goal.
//!
//! A [`Mover`] holds an order and chooses its ground. Its pilot plans a [`Route`] there, and its
//! [`Motor`] carries the route out among the other bodies of a [`Crowd`].

mod breach;
mod budget;
mod cell_walk;
mod chase;
mod crowd;
mod detour;
mod edits;
mod glide;
mod ground;
mod knockback;
mod motion;
mod motor;
mod mover;
mod pilot;
mod planner;
mod route;
mod shape;
mod side;
mod status;
mod targets;
mod tick;
mod wait;

pub use budget::{SEARCHES_PER_TICK, SearchBudget, Searches};
pub use cell_walk::CellTrip;
pub use chase::Chase;
pub use crowd::{Body, Crowd, Layers, Leader, Obstacle};
pub use glide::Glide;
pub use ground::{Assigned, GridState, GroundKind, Grounds, Navigation};
pub use knockback::Knockback;
pub use motion::{Motion, Turn, Turning};
pub use motor::Motor;
pub use mover::{
    Action, FaceTarget, Mover, Order, Overrides, Progress, Signal, Surroundings, Ticket,
};
pub use planner::{MeshMemory, Navmesh, OnGraph, OnNavmesh, Plan, Planner};
pub use route::{Link, Route, Step};
pub use shape::Shape;
pub use side::{Gait, Line, SideMotor, SideTick};
pub use status::{Event, Settings, Status};
pub use targets::Targets;
pub use tick::{Goal, Ground, Tick};
pub use wait::WaitTimer;
