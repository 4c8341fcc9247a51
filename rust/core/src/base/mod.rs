//! What the other parts share.

mod index;
pub mod pool;
mod repeats;

pub use index::{Index, Sector};
pub use repeats::Repeats;
