//! Moving a character body without physics, where physics has shown that nothing is in the way.

use glam::{Vec3, Vec3Swizzles};

use super::{Crowd, Shape};

/// How far a body may go after one look, in its radii. Its middle then stays on its own side of a
/// wall that appears, and the next slide pushes it back out.
const REACH: f32 = 0.9;
/// The seconds from one slide to the next. Only a slide finds that the floor has changed.
const LONGEST_GLIDE: f32 = 0.25;
/// A crate or the player within this many reaches may be there before the next look.
const REACHES_TO_A_LOOSE_BODY: f32 = 6.0;
/// A body that is this much higher or lower than it was has been put elsewhere.
const LEVEL: f32 = 0.005;

/// What a body knows of the room around it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Glide {
    center: Vec3,
    /// It is 0 where something is in the way.
    reach: f32,
    time_left: f32,
}

impl Glide {
    pub fn reach_of(shape: &Shape) -> f32 {
        shape.radius() * REACH
    }

    /// How far from the middle of the shape there must be nothing, however the body turns.
    pub fn room_for(shape: &Shape) -> f32 {
        shape.size.xz().length() / 2.0 + shape.offset().length() * 2.0 + Self::reach_of(shape)
    }

    /// Lets `delta` pass, and returns whether a step to `end` meets nothing.
    #[inline]
    pub fn allows(&mut self, end: Vec3, delta: f32) -> bool {
        let way = end - self.center;
        let is_inside = way.xz().length() < self.reach && way.y.abs() < LEVEL;
        let has_left = self.reach > 0.0 && !is_inside;
        self.time_left = if has_left {
            0.0
        } else {
            self.time_left - delta
        };
        is_inside && !self.is_due()
    }

    /// Whether it must look again for a next step to `end`.
    #[inline]
    pub fn needs_look(&self, end: Vec3) -> bool {
        self.is_due() || (self.reach > 0.0 && (end - self.center).xz().length() >= self.reach)
    }

    #[inline]
    fn is_due(&self) -> bool {
        self.time_left <= 0.0
    }

    /// Looks anew from `center`. `is_clear` asks physics. `id` spreads the looks of a crowd.
    pub fn look(
        &mut self,
        (center, shape): (Vec3, &Shape),
        (crowd, id): (&Crowd, u32),
        is_clear: impl FnOnce() -> bool,
    ) {
        let reach = Self::reach_of(shape);
        let is_clear =
            !crowd.has_obstacle_near(center, reach * REACHES_TO_A_LOOSE_BODY) && is_clear();
        *self = Self {
            center,
            reach: if is_clear { reach } else { 0.0 },
            time_left: match self.is_due() {
                true => LONGEST_GLIDE * (1.0 - (id % 8) as f32 / 24.0),
                false => self.time_left,
            },
        };
    }
}
