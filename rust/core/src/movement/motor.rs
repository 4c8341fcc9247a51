//! Carrying out a route: choosing a velocity, keeping apart, and noticing when that fails.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::crowd::{Body, RightOfWay, Steering};
use super::detour::Detour;
use super::pilot::{Course, Pilot};
use super::{Event, Goal, Link, Route, Settings, Status, Tick};

/// Seconds without headway, behind others who wait at the same goal, before it waits too.
const PATIENCE_IN_LINE: f32 = 0.3;
/// Seconds that it may walk around them, looking for a gap.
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

/// Turns the steps of a route into a velocity for each tick. It never moves a body itself.
pub struct Motor {
    pub settings: Settings,
    id: u32,
    status: Status,
    pilot: Pilot,
    velocity: Vec3,
    pace: f32,
    facing: Vec2,
    goal: Vec2,
    place_in_line: Option<u16>,
    /// Where it last made headway, and the seconds since.
    last_progress: Vec3,
    held_for: f32,
    squeeze_for: f32,
    /// How long it has been squeezing, and the right of way, its own or another's, that it shows.
    right_of_way_age: f32,
    right_of_way: RightOfWay,
    detour: Detour,
    ticks_to_skip: u8,
    in_line_for: f32,
    /// Seconds spent lately pressing on those who wait at its goal.
    circling_for: f32,
    last_event: Option<Event>,
    /// The distance at which it has bumped into what it follows.
    reach: f32,
}

impl Motor {
    /// `id` must differ between the motors of a crowd.
    pub fn new(id: u32, settings: Settings) -> Self {
        Self {
            settings,
            id,
            status: Status::Idle,
            pilot: Pilot::new(id),
            velocity: Vec3::ZERO,
            pace: 0.0,
            facing: Vec2::ZERO,
            goal: Vec2::INFINITY,
            place_in_line: None,
            last_progress: Vec3::INFINITY,
            held_for: 0.0,
            squeeze_for: 0.0,
            right_of_way_age: 0.0,
            right_of_way: RightOfWay::default(),
            detour: Detour::default(),
            ticks_to_skip: 0,
            in_line_for: 0.0,
            circling_for: 0.0,
            last_event: None,
            reach: 0.0,
        }
    }

    /// Sets the number that breaks ties with the other motors of its crowd.
    pub fn set_id(&mut self, id: u32) {
        self.id = id;
        self.pilot.stagger(id);
    }

    pub fn status(&self) -> Status {
        self.status
    }

    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// The way to turn, or zero for none. Unlike the velocity, it does not shake in a crowd.
    pub fn facing(&self) -> Vec2 {
        self.facing
    }

    /// On a flow field, the route holds only the next step.
    pub fn route(&self) -> &Route {
        self.pilot.route()
    }

    pub fn body(&self, position: Vec3) -> Body {
        Body {
            position,
            velocity: self.velocity.xz(),
            radius: self.settings.radius,
            goal: self.goal,
            place_in_line: self.place_in_line,
            right_of_way: self.right_of_way,
            id: self.id,
        }
    }

    /// Whether it has walked for a moment without headway.
    pub fn is_held(&self) -> bool {
        self.held_for > PATIENCE_IN_LINE / 2.0
    }

    /// Its goal is a body that it touches at `distance`, so that counts as arrived until it moves off.
    pub fn touch_goal(&mut self, distance: f32) {
        self.reach = distance + self.settings.radius * 0.05;
    }

    /// Begins a new order. Time already spent stuck still counts.
    pub fn start(&mut self) {
        self.pilot.forget();
        self.reach = 0.0;
        (self.place_in_line, self.in_line_for, self.circling_for) = (None, 0.0, 0.0);
        self.last_event = self.last_event.filter(|event| *event == Event::Stuck);
        if self.status != Status::Stuck {
            self.status = Status::Moving;
        }
    }

    /// Plans again on the next tick, after a change of settings or ground.
    pub fn replan(&mut self) {
        self.pilot.forget();
    }

    /// Stands still without an order.
    pub fn stop(&mut self, status: Status) {
        self.pilot.leave_link();
        self.pilot.forget();
        (self.place_in_line, self.last_event) = (None, None);
        self.rest(status);
        self.finish();
    }

    /// Stands still after an order that has ended.
    pub fn finish(&mut self) {
        (self.velocity, self.facing) = (Vec3::ZERO, Vec2::ZERO);
    }

    /// Works out [`Self::velocity`] for this tick.
    pub fn step(&mut self, goal: Goal, tick: &mut Tick) -> Option<Event> {
        if self.status == Status::Crowded && self.ticks_to_skip > 0 {
            self.ticks_to_skip -= 1;
            return None;
        }
        self.right_of_way = RightOfWay::default();
        let arrived = self.status == Status::Arrived;
        let settled = arrived || self.status == Status::NoPath;
        let has_moved_off =
            |place| tick.way_to(place).length() > self.reach + 2.0 * self.settings.radius;
        if self.reach > 0.0 && goal.place().is_some_and(has_moved_off) {
            self.reach = 0.0;
        }
        let settings = Settings {
            stop_distance: self.settings.stop_distance.max(self.reach),
            ..self.settings
        };
        let course = self.pilot.steer(goal, &settings, settled, tick);
        self.goal = goal.place().map_or(Vec2::INFINITY, |place| place.xz());
        let (status, event) = match course {
            Course::Toward { point, last } => return self.walk(goal, point, last, tick),
            Course::Across(link) => return self.cross(goal, link, tick),
            Course::Wait => (Status::Waiting, None),
            Course::Arrived => (Status::Arrived, Some(Event::Arrived)),
            Course::NoPath => (Status::NoPath, Some(Event::NoPath)),
        };
        self.rest(status);
        self.place_in_line = event.map(|_| 0);
        self.facing = match goal {
            Goal::Target(place, _) if status == Status::Arrived => (place - tick.position).xz(),
            _ => Vec2::ZERO,
        };
        self.velocity = Vec3::ZERO;
        if self.settings.keep_apart && event.is_some() && !matches!(goal, Goal::Point(_)) {
            let body = self.body(tick.position);
            self.drift(&tick.crowd.steer(&body, Vec2::ZERO, tick.delta), tick);
        }
        self.report(event?)
    }

    /// There is no floor beside a link, so neither the crowd nor the ground bends the way.
    fn cross(&mut self, goal: Goal, link: Link, tick: &Tick) -> Option<Event> {
        if self.status == Status::Arrived {
            self.last_event = None;
        }
        (self.place_in_line, self.detour) = (None, Detour::default());
        self.velocity = self.wanted_velocity(link.to, false, tick);
        self.facing = self.velocity.xz();
        self.watch_headway(goal, tick)
    }

    fn walk(&mut self, goal: Goal, point: Vec3, last: bool, tick: &mut Tick) -> Option<Event> {
        if self.status == Status::Arrived {
            self.last_event = None;
        }
        let mut wanted = self.wanted_velocity(point, last, tick);
        self.facing = wanted.xz();
        let mut velocity = wanted.xz();
        if self.settings.keep_apart && tick.ground.has_floor_at(tick.position) {
            let body = self.body(tick.position);
            let steering = tick.crowd.steer(&body, velocity, tick.delta);
            let change = if steering.ahead.is_some() { 1.0 } else { -0.25 };
            self.circling_for =
                (self.circling_for + change * tick.delta).clamp(0.0, LONGEST_CIRCLING);
            let gives_up =
                self.held_for > PATIENCE_IN_LINE || self.circling_for == LONGEST_CIRCLING;
            self.place_in_line = match (steering.ahead, self.place_in_line) {
                (Some(ahead), Some(own)) if ahead < own => Some(own),
                (Some(ahead), None) if gives_up => ahead.checked_add(1),
                _ => None,
            };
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

    fn wanted_velocity(&mut self, point: Vec3, last: bool, tick: &Tick) -> Vec3 {
        let Settings {
            speed,
            acceleration,
            stop_distance,
            ..
        } = self.settings;
        let way = tick.way_to(point);
        let length = way.length();
        let room = match last && length > stop_distance {
            true => length - stop_distance * 0.95,
            false => length,
        };
        self.pace = match acceleration > 0.0 {
            true => speed.min(self.pace + acceleration * tick.delta),
            false => speed,
        };
        if last && acceleration > 0.0 {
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
        }
        self.status = Status::Stuck;
        self.report(Event::Stuck)
    }

    /// Gives way to neighbours while it waits.
    fn drift(&mut self, steering: &Steering, tick: &mut Tick) {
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

    fn rest(&mut self, status: Status) {
        (self.status, self.last_progress) = (status, Vec3::INFINITY);
        (self.pace, self.held_for, self.squeeze_for) = (0.0, 0.0, 0.0);
        (self.right_of_way_age, self.right_of_way) = (0.0, RightOfWay::default());
        self.detour = Detour::default();
    }

    fn report(&mut self, event: Event) -> Option<Event> {
        (self.last_event.replace(event) != Some(event)).then_some(event)
    }
}
