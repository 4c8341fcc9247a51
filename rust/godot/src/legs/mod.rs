//! Pathfinders, baked grids and movers.

pub(crate) mod grid;

pub fn frame_tick(_delta: f64) {
    grid::deliver();
}

pub fn physics_tick(_delta: f64) {}

pub fn shut_down() {
    grid::shut_down();
}
