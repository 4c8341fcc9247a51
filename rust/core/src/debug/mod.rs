//! The geometry of the debug drawing: from world points to triangles on the screen.

mod fan;
mod lens;
mod mesh;
mod placement;

pub use fan::{Spoke, fan};
pub use lens::Lens;
pub use mesh::{Colour, Mesh};
pub use placement::{Placement, Shift};
