//! Pathfinders, baked grids and movers.

mod dimension;
mod flow_field;
mod graph;
pub(crate) mod grid;
mod lenient;
pub(crate) mod level;
mod mover;

pub fn frame_tick(_delta: f64) {
    grid::deliver();
}

pub fn physics_tick(delta: f64) {
    level::physics_tick();
    mover::physics_tick(delta);
}

pub fn shut_down() {
    mover::shut_down();
    level::shut_down();
    grid::shut_down();
}
