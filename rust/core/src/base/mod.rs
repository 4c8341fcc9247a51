//! What the other parts share.

mod index;
pub mod pool;
mod repeats;
mod spelling;

pub use index::{Index, Sector};
pub use repeats::Repeats;
pub use spelling::nearest_name;
