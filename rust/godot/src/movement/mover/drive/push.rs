//! Knockback.

use glam::Vec3;
use wits_core::movement::Motion;

use crate::movement::mover::Mover;
use crate::movement::mover::body::{Body, Gait};
use crate::scene::{Dimension, Result, check};

/// After this many seconds in the air, a body that was thrown steers again.
const LONGEST_THROW: f32 = 3.0;

impl<D: Dimension> Mover<D> {
    pub(in crate::movement::mover) fn push(&self, velocity: D::Vector) -> Result {
        let velocity = check::point::<D>("velocity", velocity)?;
        let mut knockback = self.drive.knockback.get();
        knockback.push(velocity);
        self.drive.knockback.set(knockback);
        self.has_body_work.set(true);
        Ok(())
    }

    /// Whether a push has taken it off the floor, where it can neither steer nor plan.
    pub(super) fn is_thrown(&self) -> bool {
        (self.drive.thrown_for.get()).is_some_and(|time| time < LONGEST_THROW)
    }

    /// Returns whether a push moves the body in this tick.
    pub(super) fn add_push(
        &self,
        body: &Body<D>,
        motion: &mut Motion,
        gait: &mut Gait,
        delta: f32,
    ) -> bool {
        let (mut knockback, thrown_for) = (self.drive.knockback.get(), self.drive.thrown_for.get());
        if !knockback.is_active() && thrown_for.is_none() {
            return false;
        }
        let (new, walker) = (knockback.take_new(), body.walker());
        let floats = body.character().is_some() && walker.is_none();
        let seconds = (self.body_settings.push_time.get() as f32).max(delta);
        let keeps_height = self.move_parent.get() && !floats;
        knockback.add(if keeps_height { new.with_y(0.0) } else { new }, seconds);
        let walker = walker.filter(|_| self.falls(body));
        if let Some(walker) = walker.filter(|_| new.y != 0.0) {
            gait.launch = Some(walker.body.get_velocity().y.max(0.0) + new.y);
        }
        let is_in_air = walker.is_some_and(|walker| new.y > 0.0 || walker.is_in_air());
        (self.drive.thrown_for).set(is_in_air.then(|| thrown_for.unwrap_or(0.0) + delta));
        let was_active = knockback.is_active();
        motion.velocity = knockback.step(motion.velocity, self.is_thrown(), delta);
        self.drive.knockback.set(knockback);
        if body.character().is_none() && self.move_parent.get() {
            motion.velocity = self.within_walls(body, motion.velocity * delta) / delta;
        }
        let motor = &mut self.core.borrow_mut().motor;
        motor.excuse_delay();
        if was_active && !knockback.is_active() {
            motor.replan();
        }
        true
    }

    /// Physics does not hold a plain node, so its ground must.
    fn within_walls(&self, body: &Body<D>, motion: Vec3) -> Vec3 {
        let position = body.position() + body.offset();
        let Ok(ground) = self.ground_at(position) else {
            return motion;
        };
        let is_near = |place: &Vec3| (*place - position).with_y(0.0).length() < self.radius() * 2.0;
        let Some(from) = ground.nearest_standable(position).filter(is_near) else {
            return motion;
        };
        let reach = |motion: Vec3| {
            let to = ground.nearest_standable(from + motion)?;
            let is_ahead = (to - from).with_y(0.0).length() <= motion.length() * 1.01;
            (is_ahead && ground.is_clear(from, to)).then_some(to - from)
        };
        // Where the nearest place is no help, one axis may still lead along the wall.
        let tries = [motion, motion * 0.5, motion * Vec3::X, motion * Vec3::Z];
        let tries = tries.into_iter().filter(|it| *it != Vec3::ZERO);
        tries.filter_map(reach).next().unwrap_or_default()
    }
}
