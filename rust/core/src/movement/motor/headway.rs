//! Telling getting nearer from shaking, and waiting in a queue from being stuck.

use glam::Vec3;

/// A mover that moves but gets no nearer is stuck after this many times its `stuck_time`.
const PATIENCE_WHILE_MOVING: f32 = 8.0;
/// It need not win back more ground than it walks in this many seconds.
const LONGEST_SETBACK: f32 = 4.0;

/// Only motion along the way counts, and motion back counts against it.
pub(super) struct Headway {
    last_position: Vec3,
    /// The unit vectors of its last step: along its route, and where it chose to go.
    pub along_route: Vec3,
    heading: Vec3,
    /// How far it has gone where it chose since that last counted.
    stride: f32,
    /// How far it is along its route beyond the best so far. It is negative after a setback.
    gain: f32,
    /// Where that last counted.
    gained_at: Vec3,
    /// Seconds since it last got anywhere that it chose.
    pub held_for: f32,
    /// The same, unless those whom it waits for have moved since.
    pub blocked_for: f32,
    /// Seconds since it last got nearer than ever.
    pub no_gain_for: f32,
    /// The part of that which does not count toward being stuck.
    excused_for: f32,
}

impl Default for Headway {
    fn default() -> Self {
        Self {
            last_position: Vec3::INFINITY,
            along_route: Vec3::ZERO,
            heading: Vec3::ZERO,
            stride: 0.0,
            gain: 0.0,
            gained_at: Vec3::ZERO,
            held_for: 0.0,
            blocked_for: 0.0,
            no_gain_for: 0.0,
            excused_for: 0.0,
        }
    }
}

impl Headway {
    /// Counts the motion since the last call, of which `enough` is headway. Returns how much of it
    /// was along the route, which now leads `along_route`.
    #[inline]
    pub fn measure(
        &mut self,
        position: Vec3,
        along_route: Vec3,
        enough: f32,
        speed: f32,
        delta: f32,
    ) -> f32 {
        let moved = position - std::mem::replace(&mut self.last_position, position);
        if !moved.is_finite() {
            (self.stride, self.held_for, self.blocked_for) = (0.0, 0.0, 0.0);
            self.gained_at = position;
            return 0.0;
        }
        // Each end of a sideways shake aims a little toward the other end, and that is no headway.
        let turn = (along_route - self.along_route) * 0.5;
        let advance = moved.dot(self.along_route + turn);
        self.stride = (self.stride + moved.dot(self.heading + turn)).max(0.0);
        self.gain = (self.gain + advance).max(-speed * LONGEST_SETBACK);
        self.held_for += delta;
        self.blocked_for += delta;
        self.no_gain_for += delta;
        if self.stride >= enough {
            (self.stride, self.held_for, self.blocked_for) = (0.0, 0.0, 0.0);
        }
        // Where the route bends, a small loop gains a little each time round, and gets nowhere.
        if self.gain >= enough && position.distance(self.gained_at) >= enough * 0.75 {
            self.gained_at = position;
            (self.gain, self.no_gain_for, self.excused_for) = (0.0, 0.0, 0.0);
        }
        advance
    }

    #[inline]
    pub fn aim(&mut self, along_route: Vec3, heading: Vec3) {
        (self.along_route, self.heading) = (along_route, heading);
    }

    /// It has waited for others who get on. Its turn may still never come, so a little time counts.
    pub fn wait_in_queue(&mut self, delta: f32) {
        self.excused_for += delta * 0.75;
    }

    /// A new order owes nothing for the ground that the last one lost.
    pub fn forgive_setback(&mut self) {
        self.gain = self.gain.max(0.0);
    }

    /// After its coordinates have changed.
    pub fn forget_position(&mut self) {
        self.last_position = Vec3::INFINITY;
    }

    pub fn is_stuck(&self, stuck_time: f32) -> bool {
        let longest = stuck_time.max(1.0) * PATIENCE_WHILE_MOVING;
        stuck_time > 0.0
            && (self.blocked_for >= stuck_time || self.no_gain_for - self.excused_for >= longest)
    }
}
