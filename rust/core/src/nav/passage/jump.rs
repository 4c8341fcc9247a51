//! One flight through the air, and the choice among those that join two places.

use glam::{Vec3, Vec3Swizzles};

use super::{CLEARANCE, LANDING_INSET, Probe};
use crate::nav::jumper::{Jumper, fall};

/// The seconds of flight that one sweep of the body covers. The arc bends by 1 cm in that time.
const SWEEP_TIME: f32 = 0.09;
const MOST_TICKS: u32 = 4800;
/// The ends of a sweep are this far above the floor, so that it does not meet that.
const SKIN: f32 = 0.02;
/// How far a jump peaks above its higher end, where it has the choice.
const EASY_PEAK: f32 = 0.3;

/// The body leaves `takeoff` upward, waits for `delay`, and then flies until it is over `landing`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Jump {
    pub takeoff: Vec3,
    pub landing: Vec3,
    /// The vertical speed of the first tick. It is 0 for a drop, which walks off the edge.
    pub launch: f32,
    pub speed: f32,
    pub delay: f32,
    /// How far a drop walks before the whole body is past the edge.
    run_up: f32,
}

impl Jump {
    /// The flights that are within the jumper's powers, the most natural first. `edge` is the
    /// distance from the takeoff to the end of its floor.
    pub(super) fn candidates(
        jumper: &Jumper,
        [takeoff, landing]: [Vec3; 2],
        edge: Option<f32>,
        is_placed: bool,
    ) -> Vec<Self> {
        let (rise, length) = (landing.y - takeoff.y, (landing - takeoff).xz().length());
        let is_free = is_placed && jumper.jump_height == 0.0;
        let mut limits = *jumper;
        if is_placed && jumper.max_drop == 0.0 {
            limits.max_drop = f32::INFINITY;
        }
        if !limits.allows_rise(if is_free { rise.min(0.0) } else { rise }) || jumper.speed == 0.0 {
            return Vec::new();
        }
        let flight = |launch, speed, delay| Self {
            takeoff,
            landing,
            launch,
            speed,
            delay,
            run_up: 0.0,
        };
        let mut found = Vec::new();
        // A round shape has rolled some way down the edge before it is free of it.
        let fall_time = jumper.time_in_air(0.0, rise + jumper.radius * 0.3);
        if let Some(edge) = edge.filter(|_| rise < -jumper.step_height)
            && length - edge <= (fall_time.unwrap_or(0.0) * jumper.speed).max(jumper.radius * 1.5)
        {
            let run_up = (edge + jumper.radius + CLEARANCE / 2.0).min(length);
            found.push(Self {
                run_up,
                ..flight(0.0, jumper.speed, 0.0)
            });
        }
        for peak in peaks(jumper, rise, length, is_free) {
            let launch = jumper.launch_speed(peak);
            let Some(time) = jumper.time_in_air(launch, rise).filter(|time| *time > 0.0) else {
                continue;
            };
            let even = length / time;
            let fastest = match is_free {
                true => jumper.speed.max(even * 2.5),
                false => jumper.speed,
            };
            if even > fastest {
                continue;
            }
            found.push(flight(launch, even, 0.0));
            // A ledge is cleared best by flying late, and a fence by flying at the peak.
            let spare = time - length / fastest;
            let at_peak =
                (launch / jumper.gravity - length / fastest / 2.0).clamp(0.0, spare.max(0.0));
            if spare > jumper.delta * 2.0 {
                found.push(flight(launch, fastest, at_peak));
                if rise > jumper.step_height && spare - at_peak > jumper.delta {
                    found.push(flight(launch, fastest, spare));
                }
            }
        }
        found
    }

    pub fn is_drop(&self) -> bool {
        self.launch == 0.0
    }

    /// The velocity over the ground for the tick that begins `time` after the takeoff.
    pub fn velocity(&self, feet: Vec3, time: f32, delta: f32) -> Vec3 {
        let share = ((time + delta - self.delay) / delta).clamp(0.0, 1.0);
        ((self.landing - feet).with_y(0.0) / delta).clamp_length_max(self.speed * share)
    }

    /// Where the feet pass, from the takeoff to the landing, with nothing in the way.
    pub fn points(&self, jumper: &Jumper) -> Vec<Vec3> {
        let delta = jumper.delta;
        let way = (self.landing - self.takeoff).with_y(0.0);
        let mut points = vec![self.takeoff + Vec3::Y * SKIN];
        let mut feet = self.takeoff + way.normalize_or_zero() * self.run_up;
        if self.is_drop() {
            points.push(feet + Vec3::Y * SKIN);
        }
        let (mut vertical_speed, mut last_speed, mut since_point) = (self.launch, 0.0, 0.0);
        for tick in 0..MOST_TICKS {
            let velocity = self.velocity(feet, tick as f32 * delta, delta);
            let next = feet + velocity.with_y(vertical_speed) * delta;
            if vertical_speed <= 0.0 && next.y < self.landing.y + SKIN {
                break;
            }
            let speed = velocity.length();
            let turns = tick > 0 && (speed - last_speed).abs() > self.speed * 0.1;
            if turns || since_point >= SWEEP_TIME {
                points.push(feet);
                since_point = 0.0;
            }
            (feet, last_speed, since_point) = (next, speed, since_point + delta);
            vertical_speed = fall(vertical_speed, jumper.gravity, delta);
        }
        points.push(self.landing + Vec3::Y * SKIN);
        points
    }

    pub fn is_clear(&self, jumper: &Jumper, probe: &mut impl Probe) -> bool {
        let points = self.points(jumper);
        (points.windows(2)).all(|leg| probe.sweep(leg[0], leg[1]).is_none())
    }
}

/// The heights to try for the top of a jump, the lowest first.
fn peaks(jumper: &Jumper, rise: f32, length: f32, is_free: bool) -> Vec<f32> {
    if is_free {
        let least = rise.max(0.0) + EASY_PEAK.max(length / 5.0);
        return vec![least, least + 0.6, least + 1.2];
    }
    if jumper.jump_height == 0.0 {
        return Vec::new();
    }
    let mut highest = jumper.highest_peak();
    if rise > jumper.step_height {
        // A slow body must stay above a ledge for longer, to get its middle over the edge.
        let time = (jumper.radius + LANDING_INSET + 2.0 * CLEARANCE) / jumper.speed + jumper.delta;
        highest = highest.max(rise + (jumper.gravity * time * time / 8.0).min(rise * 0.5));
    }
    let easy = rise.max(0.0) + EASY_PEAK;
    let lower = [easy, easy.midpoint(highest)].into_iter();
    (lower.filter(|peak| *peak < highest - 0.1).chain([highest])).collect()
}
