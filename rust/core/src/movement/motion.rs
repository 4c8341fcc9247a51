//! What to do to a body in one tick: its velocity, its fall and its turn.

use glam::{DVec2, Vec2, Vec3};

/// How a body turns toward where it goes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Turning {
    /// Degrees a second. At 0 the body never turns.
    pub speed: f32,
    /// Degrees from the usual front to the body's own.
    pub facing_offset: f32,
    /// Seen from above, a positive angle turns the other way in 3D than on the screen.
    pub is_2d: bool,
}

impl Turning {
    /// The motion that turns the body's own front toward `facing`.
    pub fn motion(&self, velocity: Vec3, facing: Vec2, delta: f32) -> Motion {
        let sign = if self.is_2d { -1.0 } else { 1.0 };
        Motion {
            velocity,
            facing: match self.facing_offset {
                0.0 => facing,
                offset => Vec2::from_angle(offset.to_radians() * sign).rotate(facing),
            },
            max_turn: self.speed.to_radians() * delta,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub velocity: Vec3,
    /// The direction for the usual front to turn to, or zero for none.
    pub facing: Vec2,
    /// The limit of this tick's turn, in radians.
    pub max_turn: f32,
}

impl Motion {
    /// This tick's turn of a body whose usual front (+X in 2D, -Z in 3D) points along `front`.
    #[inline]
    pub fn turn(&self, front: Vec2) -> Option<Turn> {
        let wanted = Vec2::new(front.dot(self.facing), front.perp_dot(self.facing));
        let wanted = wanted.as_dvec2().try_normalize()?;
        let most = f64::from(self.max_turn);
        if most == 0.0 || (wanted.x > 0.0 && wanted.y.abs() < 1e-3) {
            return None;
        }
        // The sine of a quarter turn or less is above 0.6 of its angle.
        if wanted.x > 0.0 && wanted.y.abs() < most * 0.6 {
            return Some(Turn(wanted));
        }
        let limit = DVec2::from_angle(most.min(std::f64::consts::PI).copysign(wanted.y));
        Some(Turn(if wanted.x >= limit.x { wanted } else { limit }))
    }

    /// The share of its speed at which a body may walk, if it must stand while its `front` is more
    /// than `widest` radians off after this tick's turn. It has all of it within half that angle.
    pub fn walk_share(&self, front: Vec2, widest: f32) -> f32 {
        if self.facing == Vec2::ZERO || front == Vec2::ZERO || self.max_turn == 0.0 {
            return 1.0;
        }
        let off = front.angle_to(self.facing).abs() - self.max_turn;
        (2.0 - 2.0 * off / widest.max(0.01)).clamp(0.0, 1.0)
    }

    /// Whether a body whose front is `right` must be mirrored. `None` leaves it as it is, so that a
    /// sprite does not flicker on a way that leads nearly straight up.
    pub fn is_mirrored(&self, right: Vec2) -> Option<bool> {
        let along = self
            .facing
            .normalize_or_zero()
            .dot(right.normalize_or_zero());
        (along.abs() > 0.15).then_some(along < 0.0)
    }

    /// The velocity of a grounded body, which keeps its own vertical speed. `gravity` is the
    /// vertical acceleration, and is 0 for a body that is on the floor or does not fall.
    pub fn grounded_velocity(&self, vertical_speed: f32, gravity: f32, delta: f32) -> Vec3 {
        self.velocity.with_y(vertical_speed + gravity * delta)
    }
}

/// A rotation in the ground plane. In `f32`, an hour of turning would scale the body.
#[derive(Clone, Copy, Debug)]
pub struct Turn(DVec2);

impl Turn {
    /// Rotates one axis of a transform, given by its two coordinates in the ground plane.
    #[inline]
    pub fn apply(self, x: f32, y: f32) -> (f32, f32) {
        self.0.rotate(Vec2::new(x, y).as_dvec2()).as_vec2().into()
    }
}
