//! Things in the way that are neither movers nor baked.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::Body;

/// A disc, a line or a polygon, with rounded corners.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Obstacle {
    /// Global. One point makes a disc.
    pub outline: SmallVec<[Vec2; 4]>,
    /// How far it reaches beyond its outline.
    pub radius: f32,
    pub bottom: f32,
    pub height: f32,
    pub velocity: Vec2,
    pub layers: Layers,
}

/// Whom an obstacle concerns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layers {
    /// Those of a physics body. Its outline is only a guess, so movers steer round it and leave the
    /// touching to physics.
    Physics(u32),
    /// Those of a navigation obstacle, which keeps movers out.
    Avoidance(u32),
}

impl Default for Layers {
    fn default() -> Self {
        Self::Avoidance(1)
    }
}

impl Obstacle {
    /// What the `points` of a convex shape cover, seen from above, when each is grown by `radius`.
    pub fn around(points: impl Iterator<Item = Vec3>, radius: f32) -> Self {
        let (mut low, mut high) = (f32::MAX, f32::MIN);
        let mut flat = SmallVec::<[Vec2; 8]>::new();
        for point in points {
            (low, high) = (low.min(point.y), high.max(point.y));
            flat.push(point.xz());
        }
        flat.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        flat.dedup();
        let mut outline = SmallVec::<[Vec2; 4]>::new();
        // The two halves of the hull, each without its last point.
        for _ in 0..2 {
            let start = outline.len();
            for &point in &flat {
                while let [.., a, b] = outline[start..]
                    && (b - a).perp_dot(point - a) <= 0.0
                {
                    outline.pop();
                }
                outline.push(point);
            }
            outline.pop();
            flat.reverse();
        }
        outline.extend(flat.first().copied().filter(|_| flat.len() == 1));
        Self {
            outline,
            radius,
            bottom: low - radius,
            height: high - low + radius * 2.0,
            ..Self::default()
        }
    }

    /// The centre and the radius of a circle around it.
    pub fn bounds(&self) -> (Vec3, f32) {
        let (low, high) = (self.outline.iter()).fold((Vec2::MAX, Vec2::MIN), |(low, high), at| {
            (low.min(*at), high.max(*at))
        });
        let center = low.midpoint(high);
        let radius = center.distance(high) + self.radius;
        (Vec3::new(center.x, self.bottom, center.y), radius)
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = Capsule> {
        let count = self.outline.len();
        (0..if count == 2 { 1 } else { count }).map(move |index| Capsule {
            ends: [self.outline[index], self.outline[(index + 1) % count]],
            radius: self.radius,
        })
    }

    pub(super) fn concerns(&self, me: &Body, ignored_layers: u32) -> bool {
        let minded = match self.layers {
            Layers::Physics(layers) => layers & me.mask,
            Layers::Avoidance(layers) => layers & !ignored_layers,
        };
        minded != 0
            && me.is_level_with(self.bottom, self.height)
            && !self.contains(me.position.xz())
            && !(me.goal.is_finite() && self.contains(me.goal))
    }

    fn contains(&self, point: Vec2) -> bool {
        let mut is_inside = false;
        for edge in self.edges().map(|edge| edge.seen_from(point)) {
            if edge.nearest().length_squared() < self.radius * self.radius {
                return true;
            }
            let [a, b] = edge.ends;
            is_inside ^= (a.y > 0.0) != (b.y > 0.0) && (a.perp_dot(b) > 0.0) == (b.y > a.y);
        }
        is_inside && self.outline.len() > 2
    }
}

/// All that is within `radius` of a line. A body is one whose ends are the same.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capsule {
    pub ends: [Vec2; 2],
    pub radius: f32,
}

impl Capsule {
    /// The same with `origin` as zero.
    pub fn seen_from(self, origin: Vec2) -> Self {
        Self {
            ends: self.ends.map(|end| end - origin),
            ..self
        }
    }

    /// The point of its line that is nearest to zero.
    #[inline]
    pub fn nearest(&self) -> Vec2 {
        let [a, b] = self.ends;
        let along = -a.dot(b - a) / (b - a).length_squared().max(f32::MIN_POSITIVE);
        a + (b - a) * along.clamp(0.0, 1.0)
    }

    /// How far a ray from zero, which is outside, goes along `direction` before it enters.
    #[inline]
    pub fn entry(&self, direction: Vec2) -> f32 {
        let at_disc = |center: Vec2| {
            let depth = self.radius * self.radius - direction.perp_dot(center).powi(2);
            let along = direction.dot(center);
            match depth > 0.0 && along > 0.0 {
                true => (along - depth.sqrt()).max(0.0),
                false => f32::INFINITY,
            }
        };
        let [a, b] = self.ends;
        if a == b {
            return at_disc(a);
        }
        let normal = (b - a).perp().normalize_or_zero();
        let normal = normal * normal.dot(a).signum();
        let distance = (normal.dot(a) - self.radius) / normal.dot(direction);
        let share = (direction * distance - a).dot(b - a) / (b - a).length_squared();
        let meets_side = normal.dot(direction) > 0.0 && distance >= 0.0;
        match meets_side && (0.0..=1.0).contains(&share) {
            true => distance,
            false => at_disc(a).min(at_disc(b)),
        }
    }
}
