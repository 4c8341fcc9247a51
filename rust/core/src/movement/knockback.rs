//! A push that fades, and that the walk takes over from as it does.

use glam::Vec3;

const FASTEST: f32 = 1e6;

#[derive(Clone, Copy, Debug, Default)]
pub struct Knockback {
    /// The pushes that no tick has seen yet.
    new: Vec3,
    velocity: Vec3,
    /// The speed that it loses in a second.
    fade: f32,
}

impl Knockback {
    pub fn push(&mut self, velocity: Vec3) {
        self.new = (self.new + velocity).clamp_length_max(FASTEST);
    }

    pub fn is_active(&self) -> bool {
        self.new != Vec3::ZERO || self.velocity != Vec3::ZERO
    }

    /// The sum of the pushes since the last call.
    pub fn take_new(&mut self) -> Vec3 {
        std::mem::take(&mut self.new)
    }

    /// Adds to what is left of the pushes before. The sum is gone after `seconds`.
    pub fn add(&mut self, velocity: Vec3, seconds: f32) {
        if velocity != Vec3::ZERO {
            self.velocity = (self.velocity + velocity).clamp_length_max(FASTEST);
            self.fade = self.velocity.length() / seconds;
        }
    }

    /// This tick's velocity of one who wants to `walk`. Nothing slows a push in the air.
    pub fn step(&mut self, walk: Vec3, is_in_air: bool, delta: f32) -> Vec3 {
        let before = self.velocity;
        if !is_in_air {
            self.velocity = before.move_towards(Vec3::ZERO, self.fade * delta);
        }
        // The mean of the tick gives the same distance at any tick rate.
        let push = before.midpoint(self.velocity);
        push + walk.move_towards(Vec3::ZERO, push.length())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_push_carries_half_as_far_as_its_first_speed_would_at_any_tick_rate() {
        for rate in [30_u8, 60, 120] {
            let (mut knockback, delta) = (Knockback::default(), 1.0 / f32::from(rate));
            knockback.add(Vec3::X * 10.0, 0.4);
            let steps = (0..rate).map(|_| knockback.step(Vec3::ZERO, false, delta).x * delta);
            assert!((steps.sum::<f32>() - 2.0).abs() < 0.01);
            assert!(!knockback.is_active());
        }
    }
}
