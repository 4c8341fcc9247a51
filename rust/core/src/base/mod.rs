//! What the other parts share.

mod index;
mod lod;
pub mod pool;
mod repeats;
mod request;
mod spelling;
mod waits;

pub use index::{Index, Sector};
pub use lod::Lod;
pub use repeats::Repeats;
pub use request::Request;
pub use spelling::nearest_name;
pub use waits::Waits;
