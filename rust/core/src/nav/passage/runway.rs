//! The floor along a straight line, as far as a body can walk it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Floor, Probe};
use crate::nav::jumper::Jumper;

/// The distance between two rays. A link that is longer than `MOST_SAMPLES` of them has wider ones.
const SPACING: f32 = 0.2;
const MOST_SAMPLES: f32 = 200.0;
/// Each halving finds an edge twice as exactly.
const HALVINGS: u32 = 3;
/// The samples that one sweep of the body covers.
const SAMPLES_IN_A_SWEEP: usize = 4;
const SKIN: f32 = 0.03;

pub(super) struct Runway {
    start: Vec3,
    way: Vec2,
    /// The floor, by the distance from the start.
    samples: Vec<(f32, Floor)>,
    /// The distance at which the floor ends, or rises or falls by more than a step.
    pub edge: Option<f32>,
    /// The distance at which the body touches something.
    pub wall: Option<f32>,
}

impl Runway {
    /// `start` is on the floor.
    pub fn new(
        jumper: &Jumper,
        probe: &mut impl Probe,
        start: Vec3,
        way: Vec2,
        length: f32,
    ) -> Self {
        let level = Floor {
            height: start.y,
            normal: Vec3::Y,
        };
        let mut runway = Self {
            start,
            way,
            samples: vec![(0.0, level)],
            edge: None,
            wall: None,
        };
        runway.follow_floor(jumper, probe, length);
        runway.find_wall(jumper, probe);
        runway
    }

    pub fn height_at(&self, distance: f32) -> Option<f32> {
        let (at, floor) = self.samples.iter().find(|(at, _)| *at >= distance)?;
        Some(floor.height - floor.slope(self.way) * (at - distance))
    }

    /// The farthest that the body may stand from the start.
    pub fn last_place(&self, from_edge: f32, from_wall: f32) -> f32 {
        let before_wall = self.wall.map_or(f32::INFINITY, |wall| wall - from_wall);
        before_wall.min(self.last().0 - from_edge)
    }

    /// Where the feet are when the body stands at `distance`, which may be behind the start.
    pub fn stand_at(&self, jumper: &Jumper, probe: &mut impl Probe, distance: f32) -> Option<Vec3> {
        if distance < 0.0 {
            let behind = Self::new(jumper, probe, self.start, -self.way, SPACING - distance);
            let has_room = behind.last_place(SKIN, 0.0) >= -distance;
            return has_room.then(|| behind.stand_at(jumper, probe, -distance))?;
        }
        let floor = self.point(distance, self.height_at(distance)?);
        // On a slope or a stair, the side of the shape holds the feet above the floor.
        let above = floor + Vec3::Y * jumper.radius.min(0.3);
        let feet = probe.sweep(above, floor).unwrap_or(floor);
        (feet.xz().distance(floor.xz()) < SKIN).then(|| floor.with_y(feet.y))
    }

    fn last(&self) -> (f32, Floor) {
        self.samples[self.samples.len() - 1]
    }

    fn point(&self, distance: f32, height: f32) -> Vec3 {
        let flat = self.start.xz() + self.way * distance;
        Vec3::new(flat.x, height, flat.y)
    }

    fn follow_floor(&mut self, jumper: &Jumper, probe: &mut impl Probe, length: f32) {
        let mut stride = SPACING.max(length / MOST_SAMPLES);
        for _ in 0..(length / stride).ceil() as u32 {
            if !self.step_on(jumper, probe, stride) {
                for _ in 0..HALVINGS {
                    stride /= 2.0;
                    self.step_on(jumper, probe, stride);
                }
                self.edge = Some(self.last().0 + stride / 2.0);
                return;
            }
        }
    }

    /// Adds the next sample, if a walk leads to it.
    fn step_on(&mut self, jumper: &Jumper, probe: &mut impl Probe, stride: f32) -> bool {
        let ((distance, last), step) = (self.last(), jumper.step_height + SKIN / 2.0);
        let reach = step + stride * 1.5;
        let from = self.point(distance + stride, last.height + reach);
        let next = probe.floor(from, 2.0 * reach).filter(|next| {
            let slopes = [last, *next].map(|floor| floor.slope(self.way) * stride);
            let (least, most) = (slopes[0].min(slopes[1]), slopes[0].max(slopes[1]));
            (least - step..=most + step).contains(&(next.height - last.height))
        });
        self.samples
            .extend(next.map(|next| (distance + stride, next)));
        next.is_some()
    }

    fn find_wall(&mut self, jumper: &Jumper, probe: &mut impl Probe) {
        let above = |(distance, floor): (f32, Floor)| {
            let tilt = floor.normal.xz().length() / floor.normal.y;
            let lift = jumper.step_height + SKIN + tilt * jumper.radius;
            self.point(distance, floor.height + lift)
        };
        let mut from = above(self.samples[0]);
        let ends = self.samples[1..].chunks(SAMPLES_IN_A_SWEEP);
        let stop = (ends.filter_map(<[_]>::last)).find_map(|&sample| {
            let to = above(sample);
            probe.sweep(std::mem::replace(&mut from, to), to)
        });
        self.wall = stop.map(|stop| (stop - self.start).xz().dot(self.way));
    }
}
