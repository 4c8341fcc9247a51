//! Carrying out a jump: the walk to the takeoff, the flight, and the walk back onto the mesh.

use glam::{Vec3, Vec3Swizzles};

use super::Jump;

/// It takes off when its feet are this near to the place.
const TAKEOFF_TOLERANCE: f32 = 0.015;
/// Seconds without getting nearer after which a walk is given up.
const PATIENCE: f32 = 0.3;
/// Seconds that a flight may last beyond its plan.
const OVERTIME: f32 = 1.5;
/// A landing within this distance of its place, in height and over the ground, has succeeded.
const LANDING_TOLERANCE: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    ToTakeoff,
    InAir,
    ToMesh,
}

/// What to do in one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FlightMove {
    Walk(Vec3),
    /// Leaves the floor with this whole velocity.
    Launch(Vec3),
    /// Keeps this velocity over the ground, and falls.
    Fly(Vec3),
    End(FlightOutcome),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlightOutcome {
    Crossed,
    /// Something was in the way to the takeoff.
    Hindered,
    /// It has not come down where it should.
    Missed,
}

pub struct Flight {
    pub jump: Jump,
    /// The end of the link.
    exit: Vec3,
    phase: Phase,
    /// The seconds since the phase began, or since a walk last got nearer.
    time: f32,
    nearest: f32,
    longest_flight: f32,
}

impl Flight {
    pub fn new(jump: Jump, exit: Vec3, gravity: f32) -> Self {
        let depth = (jump.takeoff.y - jump.landing.y).max(0.0);
        let falling = (2.0 * jump.launch + (2.0 * gravity * depth).sqrt()) / gravity;
        Self {
            jump,
            exit,
            phase: Phase::ToTakeoff,
            time: 0.0,
            nearest: f32::INFINITY,
            longest_flight: falling + jump.takeoff.distance(jump.landing) / jump.speed + OVERTIME,
        }
    }

    /// Whether it is too late to turn back.
    pub fn is_in_air(&self) -> bool {
        self.phase == Phase::InAir
    }

    /// `speed` is that of a walk.
    pub fn step(&mut self, feet: Vec3, is_on_floor: bool, speed: f32, delta: f32) -> FlightMove {
        let jump = self.jump;
        match self.phase {
            Phase::ToTakeoff => {
                let way = (jump.takeoff - feet).with_y(0.0);
                let is_there = way.length() <= TAKEOFF_TOLERANCE && is_on_floor;
                if is_there && (feet.y - jump.takeoff.y).abs() < LANDING_TOLERANCE {
                    self.begin(Phase::InAir);
                    self.time = delta;
                    let velocity = jump.velocity(feet, 0.0, delta);
                    return match jump.is_drop() {
                        true => FlightMove::Fly(velocity),
                        false => FlightMove::Launch(velocity.with_y(jump.launch)),
                    };
                }
                (self.walk(way, speed, delta)).unwrap_or(FlightMove::End(FlightOutcome::Hindered))
            }
            Phase::InAir => {
                let off = jump.landing - feet;
                let is_over = off.xz().length() <= TAKEOFF_TOLERANCE;
                let is_down = !jump.is_drop() || is_over || off.y > (feet.y - jump.takeoff.y);
                if !(is_on_floor && is_down) && self.time < self.longest_flight {
                    self.time += delta;
                    return FlightMove::Fly(jump.velocity(feet, self.time - delta, delta));
                }
                if !is_on_floor || off.y.abs().max(off.xz().length()) > LANDING_TOLERANCE {
                    return FlightMove::End(FlightOutcome::Missed);
                }
                self.begin(Phase::ToMesh);
                self.step(feet, is_on_floor, speed, delta)
            }
            Phase::ToMesh => {
                let way = (self.exit - feet).with_y(0.0);
                let is_ahead = way.dot(jump.landing - jump.takeoff) > 0.0;
                let walk = is_ahead && way.length() > speed * delta;
                (walk.then(|| self.walk(way, speed, delta)).flatten())
                    .unwrap_or(FlightMove::End(FlightOutcome::Crossed))
            }
        }
    }

    fn begin(&mut self, phase: Phase) {
        (self.phase, self.time, self.nearest) = (phase, 0.0, f32::INFINITY);
    }

    fn walk(&mut self, way: Vec3, speed: f32, delta: f32) -> Option<FlightMove> {
        self.time += delta;
        if way.length() < self.nearest - speed * delta * 0.2 {
            (self.nearest, self.time) = (way.length(), 0.0);
        }
        (self.time < PATIENCE).then(|| FlightMove::Walk((way / delta).clamp_length_max(speed)))
    }
}
