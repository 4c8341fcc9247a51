//! The size of a body, and where its shape lies from its origin.

use glam::Vec3;

/// The box around a body's collision shapes, in the body's own axes and the world's units.
/// A node without shapes has a box of no size at its origin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shape {
    pub center: Vec3,
    /// In 2D the screen's Y is `z`, and `y` is 0.
    pub size: Vec3,
}

impl Shape {
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let bounds = (points.into_iter().map(|point| (point, point)))
            .reduce(|(low, high), (point, _)| (low.min(point), high.max(point)));
        bounds.map_or_else(Self::default, |(low, high)| Self {
            center: low.midpoint(high),
            size: high - low,
        })
    }

    /// Half of its greater width.
    pub fn radius(&self) -> f32 {
        self.size.x.max(self.size.z) / 2.0
    }

    /// How far its lowest point is above the origin. It is negative for a centred shape.
    pub fn feet(&self) -> f32 {
        self.center.y - self.size.y / 2.0
    }
}
