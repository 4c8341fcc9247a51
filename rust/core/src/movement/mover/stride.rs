//! A mover that is far from the players takes longer steps, less often.

use glam::Vec3;

use super::Mover;
use crate::movement::{Crowd, Settings, Step, Targets};

/// What it keeps between two steps.
#[derive(Default)]
pub(super) struct Stride {
    /// The ticks from one step to the next, less one.
    spare_ticks: u32,
    /// The seconds of the ticks that it has sat out.
    owed: f32,
    /// Where its last step was to end.
    end: Vec3,
}

impl<F: Clone + PartialEq> Mover<F> {
    /// Returns whether it takes no step in this tick. The others then see it where its last one
    /// ended. Call it in place of [`Self::stand_at`] and all that follows.
    #[inline]
    pub fn sits_out(
        &mut self,
        delta: f32,
        crowd: &mut Crowd,
        targets: &mut Targets,
        locate: impl FnOnce(i64) -> Option<Vec3>,
    ) -> bool {
        let Settings { speed, radius, .. } = self.motor.settings;
        // Its speed or the game's may have risen since its last step.
        let is_overdue = || (self.stride.owed + 2.0 * delta) * speed > radius * 1.001;
        if !self.is_striding() || self.has_turn(self.stride.spare_ticks + 1) || is_overdue() {
            return false;
        }
        self.stride.owed += delta;
        if self.motor.settings.keep_apart {
            crowd.add(self.motor.body(self.stride.end));
        }
        self.join_followers(targets, locate, |_| false);
        true
    }

    /// Returns the seconds that this tick's step stands for, and has the next one come within `ticks`.
    #[inline]
    pub fn begin_stride(&mut self, ticks: u32, delta: f32) -> f32 {
        let (settings, owed) = (&self.motor.settings, std::mem::take(&mut self.stride.owed));
        (self.stride.spare_ticks, self.stride.end) = (0, self.position);
        if ticks > 1 && self.motor.cell_walk.is_none() {
            // A longer step would lead through its neighbours.
            let longest = settings.radius * if self.motor.is_jostling() { 0.5 } else { 1.0 };
            let most = (longest / (settings.speed * delta)).max(1.0) as u32;
            self.stride.spare_ticks = (1 << ticks.min(most).ilog2()) - 1;
        }
        if owed == 0.0 {
            return delta;
        }
        // After a rise in speed, the rest waits for the next step.
        let seconds = (delta + owed).min(delta.max(settings.radius / settings.speed));
        self.stride.owed = delta + owed - seconds;
        seconds
    }

    /// Has it step in the next tick, which makes up for none that it has sat out.
    #[inline]
    pub fn break_stride(&mut self) {
        (self.stride.spare_ticks, self.stride.owed) = (0, 0.0);
    }

    /// Whether its next step is more than a tick away.
    #[inline]
    pub fn is_striding(&self) -> bool {
        self.stride.spare_ticks > 0
    }

    /// Returns the seconds for which to move the body: `seconds`, unless its step has led onto a link.
    #[inline]
    pub fn end_stride(&mut self, seconds: f32, delta: f32) -> f32 {
        if seconds == delta && !self.is_striding() {
            return delta;
        }
        self.stride.end += self.motor.velocity() * seconds;
        if self.is_near_link() || self.motor.is_hindered() {
            self.break_stride();
        }
        if self.motor.route().link().is_some() {
            delta
        } else {
            seconds
        }
    }

    fn is_near_link(&self) -> bool {
        (self.motor.route().steps().iter().take(2)).any(|step| matches!(step, Step::Link(_)))
    }
}
