//! Moving a CharacterBody3D: its fall, its jump and its landing.

use glam::{Vec2, Vec3};
use godot::classes::{CharacterBody3D, ProjectSettings};
use godot::prelude::*;
use wits_core::movement::{Motion, Shape};

use super::is_grounded;
use super::stairs::Stairs;
use crate::scene::{Dim3, Dimension};

/// Time in the air counts as a fall from this many seconds on. Less is a bump in the floor.
const SHORTEST_FALL: f32 = 0.2;

/// How a body deals with height in one tick.
#[derive(Clone, Copy)]
pub struct Gait {
    pub use_gravity: bool,
    pub step_height: f32,
    /// It keeps to a floor that falls away by a step.
    pub steps_down: bool,
    /// The vertical speed to set, in place of the one that it has.
    pub launch: Option<f32>,
    /// The physics ticks that this move stands for. `move_and_slide` always goes by one.
    pub ticks: f32,
}

/// What a move has run into.
#[derive(Clone, Copy)]
pub enum Encounter {
    Landing,
    Ledge(LedgeContact),
}

/// Where it has touched a ledge that is a little more than a step.
#[derive(Clone, Copy)]
pub struct LedgeContact {
    pub height: f32,
    /// A point of its upper edge.
    pub point: Vec3,
    pub outward: Vec2,
}

pub struct Walker {
    pub body: Gd<CharacterBody3D>,
    pub shape: Shape,
    air_time: f32,
    /// Physics tells a body its gravity only after it has been in the world for a step.
    slides: u8,
}

impl Walker {
    pub fn new(body: Gd<CharacterBody3D>) -> Self {
        Self {
            shape: Shape::default(),
            body,
            air_time: 0.0,
            slides: 0,
        }
    }

    #[inline]
    pub fn is_grounded(&self) -> bool {
        self.body.is_instance_valid() && is_grounded(&self.body)
    }

    #[inline]
    pub fn is_in_air(&self) -> bool {
        !self.body.is_on_floor() && self.body.get_gravity().y < 0.0
    }

    pub fn stands_on_still_floor(&self) -> bool {
        self.body.is_on_floor()
            && self.body.get_platform_velocity() == Vector3::ZERO
            && self.body.get_platform_angular_velocity() == Vector3::ZERO
    }

    /// It is positive downward.
    pub fn gravity(&self) -> f32 {
        let gravity = -self.body.get_gravity().y;
        if gravity != 0.0 || self.slides > 2 {
            return gravity;
        }
        let usual = ProjectSettings::singleton().get_setting("physics/3d/default_gravity");
        usual.try_to().unwrap_or_default()
    }

    /// A script may run.
    pub fn slide(&mut self, motion: &Motion, gait: Gait, delta: f32) -> Option<Encounter> {
        let body = &mut self.body;
        if !is_grounded(body) {
            match motion.velocity {
                Vec3::ZERO => body.set_velocity(Vector3::ZERO),
                velocity => slide(body, velocity, Vec3::splat(gait.ticks)),
            }
            return None;
        }
        let was_on_floor = body.is_on_floor();
        let falls = gait.use_gravity && !was_on_floor;
        let gravity = if falls { body.get_gravity().y } else { 0.0 };
        let mut velocity = motion.grounded_velocity(body.get_velocity().y, gravity, delta);
        velocity.y = gait.launch.unwrap_or(velocity.y);
        let start = Dim3::to_core(body.get_global_position());
        // Only a move finds that the floor has gone, or carries the body on a lift.
        slide(body, velocity, Vec3::new(gait.ticks, 1.0, gait.ticks));
        self.slides = self.slides.saturating_add(1);
        if !is_present(body) {
            return None;
        }
        let mut ledge = None;
        let walks = was_on_floor && velocity.y <= 0.0 && gait.step_height > 0.0;
        if walks && (body.is_on_wall() || !body.is_on_floor()) {
            let steps_down = gait.steps_down && gait.use_gravity;
            ledge = Stairs::new(body, self.shape, gait.step_height)
                .walk(start, velocity, steps_down, delta);
        }
        if !is_present(body) || !body.is_on_floor() {
            self.air_time += delta;
            return None;
        }
        match std::mem::take(&mut self.air_time) >= SHORTEST_FALL {
            true => Some(Encounter::Landing),
            false => ledge.map(Encounter::Ledge),
        }
    }
}

/// Slides as far as `ticks` would take it along each axis. A script may run.
fn slide(body: &mut Gd<CharacterBody3D>, velocity: Vec3, ticks: Vec3) {
    body.set_velocity(Dim3::from_core(velocity * ticks));
    body.move_and_slide();
    if ticks != Vec3::ONE && body.is_instance_valid() {
        let velocity = Dim3::to_core(body.get_velocity());
        body.set_velocity(Dim3::from_core(velocity / ticks));
    }
}

/// A script that was told of a move may have taken the body away.
pub(super) fn is_present(body: &Gd<CharacterBody3D>) -> bool {
    crate::engine::status(body).is_some()
}
