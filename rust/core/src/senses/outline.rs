//! The places on a target's outline that rays aim at.

use glam::{Affine3A, Mat3, Vec3};

use super::Bounds;

/// Rays aim a little inside, so that one who is exactly as tall as a wall is hidden by it.
const INSET: f32 = 0.95;

/// The ellipsoid inside a target's box. It also lies inside a capsule, a cylinder or a ball.
#[derive(Clone, Copy, Debug)]
pub struct Outline {
    middle: Vec3,
    half_axes: Mat3,
    up: Vec3,
}

impl Outline {
    /// `bounds` are in the axes of `pose`, and `up` is global.
    pub fn new(pose: Affine3A, [low, high]: Bounds, up: Vec3) -> Option<Self> {
        let middle = pose.transform_point3(low.midpoint(high));
        let half_axes = Mat3::from(pose.matrix3) * Mat3::from_diagonal((high - low) * INSET / 2.0);
        (middle.is_finite() && half_axes.is_finite()).then_some(Self {
            middle,
            half_axes,
            up,
        })
    }

    /// The middle, the top and the two sides, as they are seen from `eye`.
    pub fn aims(&self, eye: Vec3) -> [Vec3; 4] {
        let side = self.farthest((self.middle - eye).cross(Vec3::Y));
        [Vec3::ZERO, self.farthest(self.up), side, -side].map(|offset| self.middle + offset)
    }

    /// No aim is farther from `point` than this.
    pub fn reach_from(&self, point: Vec3) -> f32 {
        let squares = self.half_axes.to_cols_array().map(|it| it * it);
        self.middle.distance(point) + squares.iter().sum::<f32>().sqrt()
    }

    fn farthest(&self, direction: Vec3) -> Vec3 {
        self.half_axes * (self.half_axes.transpose() * direction).normalize_or_zero()
    }
}
