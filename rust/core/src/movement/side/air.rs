//! Jumps, drops, climbs and falls. Nothing is planned during these.

use glam::Vec2;

use super::{GRACE, Gait, SideMotor, SideTick};
use crate::nav::jumper::fall;
use crate::nav::side::{Edge, EdgeKind};

/// A body that lags behind its track may go this much faster than it runs.
const CATCH_UP: f32 = 1.25;
/// A flight ends this far inside the floor, so that physics finds the floor in that tick.
const PRESS: f32 = 0.5;

pub(super) struct Flight {
    pub edge: Edge,
    time: f32,
    /// Once something has knocked it off, it only falls and steers for the landing.
    pub is_on_track: bool,
    /// It is a jump over something that is not on the map.
    is_hop: bool,
}

impl Flight {
    pub fn points_left(&self) -> impl Iterator<Item = Vec2> {
        self.edge.points_after(self.time)
    }
}

impl SideMotor {
    pub(super) fn take_off(&mut self, edge: Edge, is_hop: bool, tick: &SideTick) {
        self.has_jumped |= edge.kind == EdgeKind::Jump;
        self.spot = Some(edge.to);
        self.flight = Some(Flight {
            edge,
            time: 0.0,
            is_on_track: true,
            is_hop,
        });
        self.fly(tick);
    }

    /// Returns whether it is still on an edge.
    pub(super) fn fly(&mut self, tick: &SideTick) -> bool {
        let Some(flight) = &mut self.flight else {
            return false;
        };
        let (edge, size, delta) = (&flight.edge, tick.size(), tick.delta);
        let (speed, is_hop) = (tick.graph.walker().jumper.speed, flight.is_hop);
        let off = (tick.feet - edge.at(flight.time)).abs();
        let is_knocked_off = off.y > size.y * 0.25 + 1.0 || off.x > size.x * 3.0;
        if flight.is_on_track && (is_knocked_off || flight.time >= edge.seconds()) {
            flight.is_on_track = false;
            self.velocity = self.moved / delta;
            // The speed of a climb must not throw it into the air at the top.
            if edge.kind == EdgeKind::Climb {
                self.velocity.y = self.velocity.y.max(0.0);
            }
        }
        if flight.is_on_track {
            flight.time += delta;
            // Rounding must not leave a sliver of the track for one more tick.
            let is_last = flight.time + delta * 0.01 >= edge.seconds();
            if is_last {
                flight.time = flight.time.max(edge.seconds());
            }
            let next = edge.at(flight.time) + Vec2::Y * if is_last { PRESS } else { 0.0 };
            let (velocity, most) = ((next - tick.feet) / delta, speed * CATCH_UP);
            self.velocity = velocity.with_x(velocity.x.clamp(-most, most));
            self.gait = match edge.kind {
                EdgeKind::Walk => Gait::Walk,
                EdgeKind::DropThrough | EdgeKind::Climb
                    if !is_last && tick.graph.is_held_by_platform(tick.feet, next) =>
                {
                    Gait::ThroughPlatform
                }
                _ => Gait::Air,
            };
        } else if tick.is_on_floor {
            let has_made_it = tick.feet.distance(edge.to.at) < size.x;
            if !is_hop {
                self.headway.end_edge(edge.from.at, has_made_it);
            }
            self.pace = self.velocity.x.clamp(-speed, speed);
            (self.flight, self.velocity.y) = (None, 0.0);
            return false;
        } else {
            self.velocity.x = ((edge.to.at.x - tick.feet.x) / delta).clamp(-speed, speed);
            self.gain_speed(tick);
        }
        if self.gait != Gait::Walk {
            self.air_time = self.air_time.max(GRACE) + delta;
            self.headway.wait_in_air(is_hop, delta);
        }
        if self.velocity.x.abs() > speed * 0.2 {
            self.facing = self.velocity.x.signum();
        }
        true
    }

    /// Returns whether it is in the air without having planned to be.
    pub(super) fn fall(&mut self, tick: &SideTick) -> bool {
        let rises = self.gait == Gait::Air && self.velocity.y < 0.0 && self.moved.y < 0.0;
        if tick.is_on_floor && !rises {
            return false;
        }
        self.air_time += tick.delta;
        if self.gait == Gait::Walk && self.air_time < GRACE && self.spot.is_some() {
            return false;
        }
        if self.gait == Gait::Walk {
            self.velocity.y = self.velocity.y.max(0.0);
        }
        self.gain_speed(tick);
        true
    }

    fn gain_speed(&mut self, tick: &SideTick) {
        // A ceiling ends a rise, and what is too steep to stand on slows a fall.
        if self.gait != Gait::Walk && self.moved.y.abs() < self.velocity.y.abs() * tick.delta * 0.5
        {
            self.velocity.y = self.moved.y / tick.delta;
        }
        self.velocity.y = -fall(-self.velocity.y, tick.gravity(), tick.delta);
        self.gait = Gait::Air;
    }

    /// Notes that it is on a floor, or was a moment ago.
    pub(super) fn come_down(&mut self, tick: &SideTick) {
        if tick.is_on_floor {
            self.has_landed |= self.air_time > GRACE;
            self.air_time = 0.0;
        }
        self.gait = Gait::Walk;
        let is_still_there = |floor: &u32| {
            let nearest = tick.graph.floor(*floor).at(tick.feet.x);
            nearest.abs_diff_eq(tick.feet, 1.0)
        };
        self.spot = match self.spot.map(|it| it.floor).filter(is_still_there) {
            Some(floor) => Some(tick.graph.spot(floor, tick.feet.x)),
            None => tick.graph.spot_of_feet(tick.feet),
        };
    }
}
