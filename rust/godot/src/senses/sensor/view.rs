//! What a sensor tells expressions about its character.

use godot::prelude::*;

use super::Sensor;
use crate::brain::expression::SensorView;
use crate::scene::{self, Dim2, Dim3, Dimension};

pub fn view_of(sensor: InstanceId) -> Option<SensorView> {
    fn of<D: Dimension>(sensor: InstanceId) -> Option<SensorView> {
        let sensor = scene::instance::<Sensor<D>>(sensor)?;
        let (kind, settings) = (sensor.kind.get(), &sensor.settings);
        let grid = settings.occlusion_grid.get().id();
        Some(SensorView {
            forward: kind.has_cone().then(|| settings.forward()),
            walls: (kind.has_ray()).then_some((settings.occlusion_mask.get(), grid)),
        })
    }
    of::<Dim3>(sensor).or_else(|| of::<Dim2>(sensor))
}
