//! The size of a body, and where its shape lies from its origin.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Goal, Ground};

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

    /// Where its middle lies from the origin over the ground. Sliding along walls makes up for a
    /// small offset, which counts as none.
    pub fn offset(&self) -> Vec2 {
        let offset = self.center.xz();
        match offset.length() > self.radius() * 0.15 {
            true => offset,
            false => Vec2::ZERO,
        }
    }

    /// How far its lowest point is above the origin. It is negative for a centred shape.
    pub fn feet(&self) -> f32 {
        self.center.y - self.size.y / 2.0
    }
}

/// The goal for a shape that lies `shift` from its origin. Where the shape would be in a wall with
/// the origin on the goal, the shape itself goes there.
#[cold]
pub(super) fn shifted<'a>(
    goal: Goal<'a>,
    shift: Vec3,
    radius: f32,
    ground: &mut Ground,
) -> Goal<'a> {
    let mut aim = |place: Vec3| {
        let beside = place + shift;
        let has_room = match ground {
            Ground::Grid(map, _) => map.has_line_of_sight(place, beside),
            Ground::Planned(planner) => {
                planner.keep_on(beside).xz().distance(beside.xz()) <= radius
            }
            Ground::Open | Ground::Pending => true,
        };
        if has_room { beside } else { place }
    };
    match goal {
        Goal::Point(place) => Goal::Point(aim(place)),
        Goal::Target(place, chase) => Goal::Target(aim(place), chase),
        Goal::Field(_) => goal,
    }
}
