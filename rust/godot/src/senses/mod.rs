//! Sensors.

mod agent;
mod arguments;
mod batch;
mod dimension;
pub mod direct;
mod grid_walls;
mod hearing;
mod hearing_sensor;
mod hit_box;
mod hit_sensor;
mod informer;
mod last_call;
mod rays;
mod receiver;
mod roster;
mod sensor;
mod settings;
mod shared;
mod sight_class;
mod sight_properties;
mod sight_sensors;
mod tickers;

mod wiring;

use crate::space::{Space2D, Space3D};

pub fn physics_tick(delta: f64) {
    shared::begin_tick();
    last_call::arm();
    tickers::tick(delta);
    batch::tick::<Space2D>(delta);
    batch::tick::<Space3D>(delta);
    hearing::tick::<Space2D>();
    hearing::tick::<Space3D>();
}

pub fn frame_tick() {
    last_call::arm();
    last_call::release_the_doomed();
}

pub fn shut_down() {
    shared::clear::<Space2D>();
    shared::clear::<Space3D>();
}
