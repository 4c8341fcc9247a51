//! What the other parts share.

mod index;
pub mod pool;

pub use index::{Index, Sector};
