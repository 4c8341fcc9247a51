//! Walking toward a point: the pace, giving way to the crowd, and watching for headway.

use glam::{Vec3, Vec3Swizzles};

use super::{Motor, PATIENCE_IN_LINE};
use crate::movement::breach::BEHIND_A_WALL;
use crate::movement::crowd::{RightOfWay, Steering};
use crate::movement::detour::Detour;
use crate::movement::{Event, Goal, Settings, Status, Tick};

/// Seconds that it may walk around those who wait at its goal, looking for a gap.
const LONGEST_CIRCLING: f32 = 1.5;
/// Seconds without headway before it pushes through its neighbours, and how long it does.
const PATIENCE_IN_A_JAM: f32 = 0.7;
const SQUEEZE_TIME: f32 = 0.6;
/// A body that blocks others needs longer to clear a door.
const SOLID_SQUEEZE_TIME: f32 = 1.5;
/// Seconds without headway after which its right of way is plainly no use, and others get a turn.
const RIGHT_OF_WAY_PATIENCE: f32 = 1.5;
/// Ticks that one who stands in line lets pass before it looks again. Most of a horde stands.
const TICKS_SKIPPED_IN_LINE: u8 = 2;
/// A right of way counts as this many seconds younger each time that it is passed on.
const RIGHT_OF_WAY_LOSS: f32 = 0.02;

impl Motor {
    /// Neither the crowd nor the ground bends the way along a link, or between two cells.
    pub(super) fn cross(&mut self, goal: Goal, to: Vec3, last: bool, tick: &Tick) -> Option<Event> {
        if self.status == Status::Arrived {
            self.last_event = None;
        }
        (self.place_in_line, self.detour) = (None, Detour::default());
        self.velocity = self.wanted_velocity(to, last.then_some(0.0), tick);
        if let Some(walk) = &mut self.cell_walk
            && self.velocity.length() * tick.delta >= tick.way_to(to).length() * 0.9999
        {
            walk.land();
        }
        self.facing = self.velocity.xz();
        self.watch_headway(goal, tick)
    }

    pub(super) fn walk(
        &mut self,
        goal: Goal,
        point: Vec3,
        last: bool,
        tick: &mut Tick,
    ) -> Option<Event> {
        if self.status == Status::Arrived {
            self.last_event = None;
        }
        let stop_distance = last.then_some(self.settings.stop_distance);
        let mut wanted = self.wanted_velocity(point, stop_distance, tick);
        self.facing = wanted.xz();
        let mut velocity = wanted.xz();
        if self.settings.keep_apart && tick.ground.has_floor_at(tick.position) {
            let steering = self.steer_in_crowd(velocity, tick);
            let change = if steering.ahead.is_some() { 1.0 } else { -0.25 };
            self.circling_for =
                (self.circling_for + change * tick.delta).clamp(0.0, LONGEST_CIRCLING);
            let gives_up =
                self.held_for > PATIENCE_IN_LINE || self.circling_for == LONGEST_CIRCLING;
            let was_behind_a_wall = self.place_in_line >= Some(BEHIND_A_WALL);
            self.place_in_line = match (steering.ahead, self.place_in_line) {
                (Some(ahead), Some(own)) if ahead < own => Some(own),
                (Some(ahead), None) if gives_up => ahead.checked_add(1),
                _ => None,
            };
            if was_behind_a_wall && self.place_in_line.is_none() {
                // Otherwise it would join the line again at its end, and that would never break up.
                (self.held_for, self.circling_for) = (0.0, 0.0);
            }
            if self.place_in_line.is_some() {
                // The time held is kept, so that it waits again at once if the line closes up.
                (self.status, self.pace) = (Status::Crowded, 0.0);
                self.held_for = self.held_for.min(PATIENCE_IN_LINE + tick.delta);
                self.drift(&steering, tick);
                self.ticks_to_skip = if self.velocity == Vec3::ZERO {
                    TICKS_SKIPPED_IN_LINE
                } else {
                    0
                };
                self.last_progress = tick.position;
                if self.place_in_line >= Some(BEHIND_A_WALL) {
                    return None;
                }
                let event = self.pilot.outcome();
                // The event ends the order, so it first gets clear of the others, if it can.
                self.in_line_for += tick.delta;
                let done = self.velocity == Vec3::ZERO || self.in_line_for > PATIENCE_IN_A_JAM;
                return (done && matches!(goal, Goal::Point(_))).then(|| self.report(event))?;
            }
            if tick.solid && steering.velocity != velocity {
                self.detour
                    .consider(self.held_for, velocity, self.settings.radius);
            }
            let own = self.right_of_way_age;
            (self.right_of_way, velocity) = match steering.make_room {
                // The loss keeps a right of way from going round in a ring for ever.
                RightOfWay { age, direction } if tick.solid && age - RIGHT_OF_WAY_LOSS > own => {
                    let age = age - RIGHT_OF_WAY_LOSS;
                    (
                        RightOfWay { age, direction },
                        direction * self.settings.speed,
                    )
                }
                _ if own > 0.0 => {
                    let direction = velocity.normalize_or_zero();
                    let age = own;
                    (
                        RightOfWay { age, direction },
                        velocity.lerp(steering.velocity, 0.2),
                    )
                }
                _ => (RightOfWay::default(), steering.velocity + steering.push),
            };
        } else {
            self.place_in_line = None;
        }
        let aside = self.detour.velocity(self.settings.speed, tick.delta);
        velocity = aside.unwrap_or(velocity);
        let pushed = velocity != wanted.xz();
        velocity = velocity.clamp_length_max(self.settings.speed);
        (wanted.x, wanted.z) = velocity.into();
        self.velocity = tick.within_bounds(wanted, self.settings.radius, pushed);
        self.watch_headway(goal, tick)
    }

    /// With a `stop_distance`, it brakes to stand that near to `point`.
    fn wanted_velocity(&mut self, point: Vec3, stop_distance: Option<f32>, tick: &Tick) -> Vec3 {
        let Settings {
            speed,
            acceleration,
            ..
        } = self.settings;
        let way = tick.way_to(point);
        let length = way.length();
        let room = match stop_distance {
            Some(distance) if length > distance => length - distance * 0.95,
            _ => length,
        };
        self.pace = match acceleration > 0.0 {
            true => speed.min(self.pace + acceleration * tick.delta),
            false => speed,
        };
        if stop_distance.is_some() && acceleration > 0.0 {
            self.pace = self.pace.min((2.0 * acceleration * room).sqrt());
        }
        way.normalize_or_zero() * self.pace.min(room / tick.delta)
    }

    fn watch_headway(&mut self, goal: Goal, tick: &Tick) -> Option<Event> {
        let settings = &self.settings;
        let headway = settings.radius.min(self.pace * 0.25);
        self.squeeze_for -= tick.delta;
        let spent = self.held_for > RIGHT_OF_WAY_PATIENCE
            && self.held_for % RIGHT_OF_WAY_PATIENCE < tick.delta;
        self.right_of_way_age = match self.squeeze_for > 0.0 && !spent {
            // The id breaks the tie between two who met in the same tick.
            true => (self.right_of_way_age + tick.delta)
                .max(0.1 + (self.id % 8) as f32 * RIGHT_OF_WAY_LOSS * 2.0),
            false => 0.0,
        };
        let first = !self.last_progress.is_finite();
        if first || tick.way_to(self.last_progress).length() >= headway {
            (self.last_progress, self.held_for) = (tick.position, 0.0);
            let was_crowded = self.status == Status::Crowded;
            self.status = Status::Moving;
            // One who was jostled after arriving at a point has not arrived twice.
            if !matches!(goal, Goal::Point(_)) && !was_crowded
                || self.last_event == Some(Event::Stuck)
            {
                self.last_event = None;
            }
            return None;
        }
        // Making room for another is not being held.
        if self.right_of_way.age <= self.right_of_way_age {
            self.held_for += tick.delta;
        }
        if self.held_for > PATIENCE_IN_A_JAM {
            self.squeeze_for = if tick.solid {
                SOLID_SQUEEZE_TIME
            } else {
                SQUEEZE_TIME
            };
        }
        if settings.stuck_time == 0.0 || self.held_for < settings.stuck_time {
            self.status = Status::Moving;
            return None;
        }
        // A link that is blocked must not keep it from looking for another way.
        self.pilot.leave_link();
        if self.status != Status::Stuck {
            self.pilot.outdate();
            self.cell_walk.iter_mut().for_each(|walk| walk.turn_back());
        }
        self.status = Status::Stuck;
        self.report(Event::Stuck)
    }

    /// Gives way to neighbours while it waits.
    pub(super) fn drift(&mut self, steering: &Steering, tick: &mut Tick) {
        let mut push = steering.push;
        let RightOfWay { age, direction } = steering.make_room;
        if tick.solid && age > RIGHT_OF_WAY_LOSS {
            let age = age - RIGHT_OF_WAY_LOSS;
            (self.right_of_way, push) = (
                RightOfWay { age, direction },
                direction * self.settings.speed,
            );
        }
        // Without a threshold, a packed crowd would never come to rest.
        let push = push.clamp_length_max(self.settings.speed * 0.5);
        let idle = push.length() < self.settings.radius.min(self.settings.speed * 0.25);
        self.velocity = match idle || !tick.ground.has_floor_at(tick.position) {
            true => Vec3::ZERO,
            false => tick.within_bounds(Vec3::new(push.x, 0.0, push.y), self.settings.radius, true),
        };
    }
}
