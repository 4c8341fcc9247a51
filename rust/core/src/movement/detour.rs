//! Feeling a way around bodies that make no room.

use glam::Vec2;

/// Seconds without headway before it tries. Pushing through has had its chance by then.
const PATIENCE: f32 = 2.5;
/// How much farther each try goes than the one before, in radii.
const STRIDE: f32 = 4.0;
const MOST_TRIES: u8 = 6;
/// A little more than a right angle, which leads out of the notch between two round bodies.
const TURN: f32 = 1.75;

/// Tries each side in turn, farther each time.
#[derive(Default)]
pub(super) struct Detour {
    tries: u8,
    direction: Vec2,
    distance_left: f32,
}

impl Detour {
    /// Starts the next try, if it is time for one.
    pub fn consider(&mut self, held_for: f32, wanted: Vec2, radius: f32) {
        if held_for > PATIENCE && self.distance_left <= 0.0 {
            self.tries = self.tries % MOST_TRIES + 1;
            let turn = if self.tries % 2 == 1 { TURN } else { -TURN };
            self.direction = Vec2::from_angle(turn).rotate(wanted.normalize_or_zero());
            self.distance_left = f32::from(self.tries) * STRIDE * radius;
        }
    }

    /// The velocity for this tick, while a try lasts.
    pub fn velocity(&mut self, speed: f32, delta: f32) -> Option<Vec2> {
        (self.distance_left > 0.0).then(|| {
            self.distance_left -= speed * delta;
            self.direction * speed
        })
    }
}
