//! Things that were not baked, and that a body has found no way past.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::mesh::FLOOR_HEIGHT;

/// The middle of a body keeps this many of its radii from a plug. Steering has tried the tight gaps.
const BERTH: f32 = 1.6;

/// All that is within `radius` of a line on one floor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plug {
    pub ends: [Vec2; 2],
    pub radius: f32,
    pub height: f32,
    /// The body's.
    pub body_radius: f32,
}

impl Plug {
    /// How far from its line the middle of the body stays.
    pub fn berth(&self) -> f32 {
        self.radius + self.body_radius * BERTH
    }

    /// The distance from its line.
    pub fn distance(&self, point: Vec2) -> f32 {
        distance_to_line(self.ends, point)
    }

    pub fn is_at_height(&self, height: f32) -> bool {
        (height - self.height).abs() < FLOOR_HEIGHT * 0.5
    }

    /// Whether a straight walk comes too near. One who is too near already may walk away.
    pub fn bars(&self, from: Vec3, to: Vec3) -> bool {
        let (walk, [a, b]) = ([from.xz(), to.xz()], self.ends);
        let splits = |[start, end]: [Vec2; 2], [p, q]: [Vec2; 2]| {
            (end - start).perp_dot(p - start) * (end - start).perp_dot(q - start) < 0.0
        };
        let nearest = match splits(walk, self.ends) && splits(self.ends, walk) {
            true => 0.0,
            false => (distance_to_line(walk, a).min(distance_to_line(walk, b)))
                .min(self.distance(walk[1])),
        };
        nearest < self.berth().min(self.distance(walk[0])) * 0.999
            && self.is_at_height(from.lerp(to, share_along(walk, a.midpoint(b))).y)
    }

    /// The corners of the ground that the body's middle keeps out of, in order round it.
    pub fn corners(&self) -> [Vec3; 4] {
        let [a, b] = self.ends;
        let along = (b - a).normalize_or(Vec2::X) * self.berth() * 1.01;
        let (back, front, side) = (a - along, b + along, along.perp());
        [back - side, front - side, front + side, back + side]
            .map(|it| Vec3::new(it.x, self.height, it.y))
    }
}

fn share_along([start, end]: [Vec2; 2], point: Vec2) -> f32 {
    let way = end - start;
    ((point - start).dot(way) / way.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}

fn distance_to_line(ends: [Vec2; 2], point: Vec2) -> f32 {
    point.distance(ends[0].lerp(ends[1], share_along(ends, point)))
}
