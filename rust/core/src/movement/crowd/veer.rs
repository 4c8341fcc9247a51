//! Turning a little, and early, to miss those who cross or come the other way.

use glam::{Vec2, Vec3Swizzles, Vec4};

use super::Body;

/// Seconds ahead that a collision counts.
const HORIZON: f32 = 0.9;
/// The room that it tries to leave, as a multiple of the radii.
const BERTH: f32 = 1.1;
/// The sines of the turns that it tries, four at a time.
const SINES: [Vec4; 3] = [
    Vec4::new(0.0, 0.12, -0.12, 0.25),
    Vec4::new(-0.25, 0.4, -0.4, 0.55),
    Vec4::new(-0.55, 0.72, -0.72, 0.87),
];
const COSINES: [Vec4; 3] = [
    Vec4::new(1.0, 0.9928, 0.9928, 0.9682),
    Vec4::new(0.9682, 0.9165, 0.9165, 0.8352),
    Vec4::new(0.8352, 0.694, 0.694, 0.4931),
];

/// Scores each turn by the first collision that it leads to.
pub(crate) struct Veer {
    heading: Vec2,
    speed: f32,
    horizon: f32,
    /// The seconds until that collision.
    times: [Vec4; 3],
}

impl Veer {
    /// It will turn or stop after `distance` anyway.
    pub fn new(heading: Vec2, speed: f32, distance: f32) -> Self {
        let horizon = HORIZON.min(distance / speed);
        Self {
            heading,
            speed,
            horizon,
            times: [Vec4::splat(horizon); 3],
        }
    }

    #[inline]
    pub fn mind(&mut self, me: &Body, other: &Body) {
        let local = |way: Vec2| Vec2::new(self.heading.dot(way), self.heading.perp_dot(way));
        let (at, velocity) = (
            local((other.position - me.position).xz()),
            local(other.claim),
        );
        // One who goes its way at its pace is to be followed, not passed.
        if velocity.x > self.speed * 0.75 || at.x < 0.0 {
            return;
        }
        let berth = (me.radius + other.radius) * BERTH;
        let clearance = (at.length_squared() - berth * berth).max(berth * berth * 0.02);
        for ((time, sine), cosine) in self.times.iter_mut().zip(SINES).zip(COSINES) {
            let (x, y) = (
                cosine * self.speed - velocity.x,
                sine * self.speed - velocity.y,
            );
            let closing = x * at.x + y * at.y;
            let depth = closing * closing - (x * x + y * y) * clearance;
            let meets = closing.cmpgt(Vec4::ZERO) & depth.cmpgt(Vec4::ZERO);
            let when = clearance / (closing + depth.max(Vec4::ZERO).map(f32::sqrt));
            *time = Vec4::select(meets, when.min(*time), *time);
        }
    }

    /// The best turn, as a unit vector to rotate by. `last` is the turn that it has been making.
    pub fn best(&self, last: Vec2) -> Vec2 {
        if self.times[0].x >= self.horizon {
            return Vec2::X;
        }
        let (mut best, mut least) = (Vec2::X, f32::INFINITY);
        for ((time, sine), cosine) in self.times.into_iter().zip(SINES).zip(COSINES) {
            // All lean to the same hand, so two who meet pass, and streams form lanes.
            let cost = (1.0 - cosine) + (1.0 - time / self.horizon) * 0.6 - sine * 0.06
                + (sine - last.y).abs() * 0.05;
            let lane = cost.min_position();
            if cost[lane] < least {
                (best, least) = (Vec2::new(cosine[lane], sine[lane]), cost[lane]);
            }
        }
        best
    }
}
