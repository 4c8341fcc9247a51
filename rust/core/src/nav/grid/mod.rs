//! Grids of square or hexagonal cells, and the cheapest paths across them.
//!
//! A step costs its length times the weight of the cell that it enters. Lengths and radii are in
//! cells: the centres of two cells that share a side are 1 apart.

mod areas;
mod astar;
mod batch;
mod bits;
mod board;
mod bundle;
mod cells;
mod clearance;
mod escape;
mod flood;
mod hex;
mod jump;
mod labels;
mod landmarks;
mod lanes;
mod moves;
mod query;
mod queue;
mod range;
mod region;
mod scratch;
mod sight;
mod split;
mod stepper;
mod topology;
mod view;
mod walls;
mod weighted;
mod weights;

pub use batch::Request;
pub use board::{Board, Marks, Occupant};
pub use cells::{Grid, Step};
pub use clearance::MAX_RADIUS;
pub use hex::{Hex, HexLayout};
pub(crate) use moves::Moves;
pub use query::{Algorithm, Options, Path, Status};
pub use region::{Region, RegionError};
pub use stepper::{Costs, Stepper};
pub use topology::{Diagonals, Metric, Topology};
pub use view::{MAX_VIEW, visible_cells};
pub use weights::is_valid_weight;
