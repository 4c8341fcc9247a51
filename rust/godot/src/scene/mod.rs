//! What every class needs, once: how it is declared, the registry of live nodes, 2D and 3D,
//! argument checks and errors, the thread rule, pause and `process_mode`, rays, and finding agents.

mod activity;
pub mod agent;
pub mod check;
mod class;
mod declaration;
mod dimension;
mod driver;
mod engine_parts;
mod help;
mod link;
mod lod;
mod method;
mod nearby;
mod one_way;
mod rays;
mod registry;
pub mod report;
pub mod rule;
mod tree;

pub use activity::{Activity, activity_of};
pub use class::{Base, Class};
pub use declaration::{Declaration, register, register_abstract, register_as, register_subclass};
pub use dimension::{Dim2, Dim3, Dimension, World, position_of};
pub use driver::{Schedule, physics_ticks, set_schedule, wake};
pub use engine_parts::has_both_dimensions;
pub use help::load_help;
pub use link::{Link, List, Shared};
pub use lod::{Lods, register_lod};
pub use nearby::{Nearby, Place, Placed};
pub use rays::{Physics, Ray, apply_physics_changes, may_query_physics};
pub use registry::{instance, nodes, nodes_by_world, nodes_in, number_of};
pub use tree::{ancestry, cast, holds, id_of, live, node_or_null, node_with, scene_tree};

/// The error is a mistake in a script or a scene: its cause and its fix, as sentences.
pub type Result<T = ()> = std::result::Result<T, String>;
