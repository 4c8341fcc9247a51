//! What a sensor tells expressions and searches about its character.

use glam::Vec3;
use godot::prelude::*;
use wits_core::senses::ViewSettings;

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

impl<D: Dimension> Sensor<D> {
    pub fn view_settings(&self) -> ViewSettings {
        self.settings.view(self.kind.get())
    }

    /// The way that the target which it lost nearest to `place` was going, if it lost one there.
    pub fn heading_near(&self, place: Vec3, reach: f32) -> Option<Vec3> {
        self.recall(|memory| {
            let known = memory
                .remembered()
                .map(|(_, it)| (it.position.distance(place), it.heading));
            let near =
                known.filter(|(distance, heading)| *distance <= reach && *heading != Vec3::ZERO);
            Some(near.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
        })
    }
}
