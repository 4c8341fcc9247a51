//! One kind of platformer body. Equal walkers share a graph.

use glam::Vec2;

use super::convex::Convex;
use crate::nav::jumper::Jumper;

/// Physics keeps a body about this far from what it touches.
pub(super) const SKIN: f32 = 0.2;
/// The engine takes a floor that is this many radians too steep.
const ANGLE_TOLERANCE: f32 = 0.01;
/// Rounded speeds and heights go up by an eighth of a doubling.
const STEPS_TO_DOUBLE: f32 = 8.0;

/// What decides where a body fits and can stand.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    /// The places of the feet at which the body covers the origin.
    pub(super) reach: Convex,
    pub(super) size: Vec2,
    /// How far above the feet the body is at its full width. It is 0 for a box.
    pub(super) rounding: f32,
    pub(super) mask: u32,
    pub(super) steepest_slope: f32,
}

impl Outline {
    /// The hull of `corners`, made symmetric since the body may flip, and where its feet are: at
    /// the middle of its lowest point. It collides with the layers of `mask`.
    pub fn new(corners: &[Vec2], mask: u32, floor_max_angle: f32) -> Option<(Self, Vec2)> {
        let low = corners.iter().copied().reduce(Vec2::min)?;
        let high = corners.iter().copied().reduce(Vec2::max)?;
        let (feet, size) = (Vec2::new(low.x.midpoint(high.x), high.y), high - low);
        if !size.is_finite() || size.max_element() <= 0.0 {
            return None;
        }
        // Without the rounding, bodies that differ only by their offset would not be equal.
        let tidy = |at: Vec2| (at * 1024.0).round() / 1024.0;
        let from_feet = || corners.iter().map(|at| tidy((*at - feet).abs()));
        let both_sides = |at: Vec2| [1.0, -1.0].map(|side| at.with_x((at.x + SKIN) * side));
        let reach = Convex::around(from_feet().flat_map(both_sides))?;
        let outline = Self {
            rounding: reach.top[0].y.min(size.x),
            reach,
            size: tidy(size).max(Vec2::splat(size.max_element() / 8.0)),
            mask,
            steepest_slope: (floor_max_angle + ANGLE_TOLERANCE).clamp(0.0, 1.4).tan(),
        };
        Some((outline, feet))
    }

    pub fn size(&self) -> Vec2 {
        self.size
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Walker {
    pub outline: Outline,
    pub jumper: Jumper,
    /// It can be moved down through a one-way platform.
    pub drops_through: bool,
}

impl Walker {
    pub fn new(outline: Outline, jumper: Jumper, drops_through: bool) -> Self {
        Self {
            outline,
            jumper,
            drops_through,
        }
    }

    /// Returns whether that has changed it.
    #[inline]
    pub fn set_abilities(&mut self, mut jumper: Jumper, drops_through: bool) -> bool {
        // One who is stopped for a moment keeps its graph.
        if jumper.speed == 0.0 {
            jumper.speed = self.jumper.speed;
        }
        let old = (self.jumper, self.drops_through);
        (self.jumper, self.drops_through) = (jumper, drops_through);
        old != (jumper, drops_through)
    }

    /// A walker that can do a little less, and that stands for all who differ little from this one.
    pub(super) fn rounded_down(&self) -> Self {
        let down = |value: f32| ((value.log2() * STEPS_TO_DOUBLE).floor() / STEPS_TO_DOUBLE).exp2();
        let mut rounded = self.clone();
        rounded.jumper.speed = down(self.jumper.speed);
        // Whole heights are mostly chosen to fit the tiles, and the others by chance.
        for height in [
            &mut rounded.jumper.jump_height,
            &mut rounded.jumper.max_drop,
        ] {
            if height.fract() != 0.0 {
                *height = down(*height);
            }
        }
        rounded
    }
}
