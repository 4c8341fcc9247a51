//! The run-time debug drawing.
//!
//! It reads the other classes through their public members, as a script would. Each frame it
//! finds what each camera shows, sketches that in world space, and paints the sketch on a canvas
//! over the viewport. So 2D and 3D differ only in the lens.

mod agents;
mod canvas;
mod debug_draw;
mod finder;
mod grid;
mod heads;
mod overlay;
mod probe;
mod senses;
mod sketch;
mod tactics;
mod view;
mod walls;

pub use debug_draw::{frame_tick, physics_tick};
