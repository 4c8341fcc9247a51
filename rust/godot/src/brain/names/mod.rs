//! The names of values and events, for the editor's warnings, completion and renaming.

mod hints;
mod project;
mod sources;
mod typing;

pub use hints::{Role, Syntax};
pub use sources::Sources;
pub use typing::declare;
