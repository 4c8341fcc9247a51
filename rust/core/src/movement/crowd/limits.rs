//! Finding the allowed velocity that is nearest to a wanted one.

use glam::Vec2;
use smallvec::SmallVec;

/// Allows the velocities whose part along `normal` is at least `least`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    pub normal: Vec2,
    pub least: f32,
}

pub(super) type Limits = SmallVec<[Limit; 24]>;

impl Limit {
    #[inline]
    pub fn allows(&self, velocity: Vec2) -> bool {
        velocity.dot(self.normal) >= self.least
    }

    /// The velocity on its edge that is nearest to `wanted`, and that `speed` and `others` allow.
    #[inline]
    pub fn nearest_on_edge(&self, wanted: Vec2, speed: f32, others: &[Self]) -> Option<Vec2> {
        let (base, along) = (self.normal * self.least, self.normal.perp());
        let room = speed * speed - self.least * self.least;
        if room < 0.0 {
            return None;
        }
        let mut high = room.sqrt();
        let mut low = -high;
        for other in others {
            let (slope, lack) = (
                other.normal.dot(along),
                other.least - other.normal.dot(base),
            );
            if slope > 1e-4 {
                low = low.max(lack / slope);
            } else if slope < -1e-4 {
                high = high.min(lack / slope);
            } else if lack > speed * 1e-4 {
                return None;
            }
        }
        (low <= high).then(|| base + along * wanted.dot(along).clamp(low, high))
    }
}

/// Every limit must allow standing still.
#[inline]
pub(super) fn nearest_allowed(wanted: Vec2, speed: f32, limits: &[Limit]) -> Vec2 {
    let mut best = wanted;
    for (index, limit) in limits.iter().enumerate() {
        if !limit.allows(best) {
            best = (limit.nearest_on_edge(wanted, speed, &limits[..index])).unwrap_or(Vec2::ZERO);
        }
    }
    best
}
