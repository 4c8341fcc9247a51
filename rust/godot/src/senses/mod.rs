//! Sight, hearing and hits.

mod hearing_sensor;
mod hit_box;
mod hit_receiver;
mod hit_sensor;
mod line_of_sight;
mod news;
mod ray_budget;
mod sensor;
mod settings;
mod shapes;
mod target;

pub use hit_box::HitBox;
pub use hit_sensor::set_hit_listener;
pub use news::{Happening, News, watch_news};
pub use sensor::{Cone, Sensor, SensorKind};

use crate::scene::{self, Dim2, Dim3, Dimension};

pub fn register() {
    crate::brain::expression::set_sensor_reader(sensor::view_of);
    register_in::<Dim2>();
    register_in::<Dim3>();
    scene::register::<ray_budget::Senses>();
}

pub fn physics_tick(delta: f64) {
    ray_budget::begin_tick();
    sensor::watch_deletions();
    hit_sensor::tick::<Dim2>(delta);
    hit_sensor::tick::<Dim3>(delta);
    hit_box::tick::<Dim2>(delta);
    hit_box::tick::<Dim3>(delta);
    sensor::tick::<Dim2>(delta);
    sensor::tick::<Dim3>(delta);
    hearing_sensor::tick::<Dim2>();
    hearing_sensor::tick::<Dim3>();
}

pub fn frame_tick() {
    sensor::watch_deletions();
    sensor::lose_queued_targets();
    hit_box::settle::<Dim2>();
    hit_box::settle::<Dim3>();
}

fn register_in<D: Dimension>() {
    sensor::register::<D>();
    scene::register::<hearing_sensor::HearingSensor<D>>();
    scene::register::<hit_sensor::HitSensor<D>>();
    scene::register::<hit_box::HitBox<D>>();
}
