//! Walking to a goal: following a route, keeping apart, and telling when that fails.

mod chase;
mod crowd;
mod detour;
mod pilot;

use glam::{Vec2, Vec3, Vec3Swizzles};

pub use chase::{Chase, FEWEST_SHARERS, MOST_SHARED_CELLS};
pub use crowd::{Body, Crowd};
use crowd::{Claim, Steering};
use detour::Detour;
use pilot::{Course, Pilot};
pub use pilot::{Goal, Ground, Plan, Planner, STOREY};

/// Seconds without headway, behind others who wait at the same goal, before it waits too.
const PATIENCE_IN_LINE: f32 = 0.3;
/// Seconds that it may walk around them, looking for a gap.
const LONGEST_CIRCLING: f32 = 1.5;
/// Seconds without headway before it pushes through its neighbours, and how long it does.
const PATIENCE_IN_A_JAM: f32 = 0.7;
const SQUEEZE_TIME: f32 = 0.6;
/// A body that blocks others needs longer to clear a door.
const SOLID_SQUEEZE_TIME: f32 = 1.5;
/// Seconds without headway after which its claim is plainly no use, and others get a turn.
const CLAIM_PATIENCE: f32 = 1.5;
/// Ticks that one who stands in line lets pass before it looks again. Most of a horde stands.
const DOZE: u8 = 2;
const CLAIM_LOSS: f32 = 0.02;

/// Why a mover moves, or does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Idle,
    Moving,
    Arrived,
    Waiting,
    NoPath,
    Stuck,
    Crowded,
    TargetLost,
}

/// Something to tell the game, once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Arrived,
    NoPath,
    Stuck,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub speed: f32,
    /// 0 reaches full speed at once.
    pub acceleration: f32,
    pub stop_distance: f32,
    pub radius: f32,
    pub keep_apart: bool,
    pub allow_partial_path: bool,
    /// 0 never counts as stuck.
    pub stuck_time: f32,
}

/// What one tick of one mover may use.
pub struct Tick<'a> {
    pub delta: f32,
    pub position: Vec3,
    /// Its height is not the mover's to change, as on a grid or under gravity.
    pub grounded: bool,
    /// Its body may be unable to pass through others.
    pub solid: bool,
    pub ground: Ground<'a>,
    pub crowd: &'a Crowd,
    /// The searches that the movers of this world may still make in this tick.
    pub searches: &'a mut u32,
}

/// One mover, without its body.
pub struct Agent {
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
    anchor: Vec3,
    held_for: f32,
    squeeze_for: f32,
    /// How long it has been squeezing, and the claim, its own or another's, that it shows.
    claim_age: f32,
    claim: Claim,
    detour: Detour,
    dozes: u8,
    in_line_for: f32,
    /// Seconds spent lately pressing on those who wait at its goal.
    circling_for: f32,
    told: Option<Event>,
    /// The distance at which it has bumped into what it follows.
    reach: f32,
}

impl Agent {
    /// `id` must differ between the agents of a crowd.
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
            anchor: Vec3::INFINITY,
            held_for: 0.0,
            squeeze_for: 0.0,
            claim_age: 0.0,
            claim: Claim::default(),
            detour: Detour::default(),
            dozes: 0,
            in_line_for: 0.0,
            circling_for: 0.0,
            told: None,
            reach: 0.0,
        }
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

    /// The points still to pass. On a flow field, only the next one.
    pub fn route(&self) -> &[Vec3] {
        self.pilot.route()
    }

    pub fn body(&self, position: Vec3) -> Body {
        Body {
            position,
            velocity: self.velocity.xz(),
            radius: self.settings.radius,
            goal: self.goal,
            place_in_line: self.place_in_line,
            claim: self.claim,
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
        self.told = self.told.filter(|event| *event == Event::Stuck);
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
        self.pilot.forget();
        (self.place_in_line, self.told) = (None, None);
        self.rest(status);
        self.finish();
    }

    /// Stands still after an order that has ended.
    pub fn finish(&mut self) {
        (self.velocity, self.facing) = (Vec3::ZERO, Vec2::ZERO);
    }

    /// Works out [`Self::velocity`] for this tick.
    pub fn step(&mut self, goal: Goal, tick: &mut Tick) -> Option<Event> {
        if self.status == Status::Crowded && self.dozes > 0 {
            self.dozes -= 1;
            return None;
        }
        self.claim = Claim::default();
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
        self.tell(event?)
    }

    fn walk(&mut self, goal: Goal, point: Vec3, last: bool, tick: &mut Tick) -> Option<Event> {
        if self.status == Status::Arrived {
            self.told = None;
        }
        let mut wanted = self.wanted_velocity(point, last, tick);
        self.facing = wanted.xz();
        let mut velocity = wanted.xz();
        if self.settings.keep_apart && tick.ground.is_underfoot(tick.position) {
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
                self.dozes = if self.velocity == Vec3::ZERO { DOZE } else { 0 };
                self.anchor = tick.position;
                let event = self.pilot.outcome();
                // The news ends the order, so it first gets clear of the others, if it can.
                self.in_line_for += tick.delta;
                let done = self.velocity == Vec3::ZERO || self.in_line_for > PATIENCE_IN_A_JAM;
                return (done && matches!(goal, Goal::Point(_))).then(|| self.tell(event))?;
            }
            if tick.solid && steering.velocity != velocity {
                self.detour
                    .consider(self.held_for, velocity, self.settings.radius);
            }
            let own = self.claim_age;
            (self.claim, velocity) = match steering.make_room {
                // The loss keeps a claim from going round in a ring for ever.
                Claim { age, direction } if tick.solid && age - CLAIM_LOSS > own => {
                    let age = age - CLAIM_LOSS;
                    (Claim { age, direction }, direction * self.settings.speed)
                }
                _ if own > 0.0 => {
                    let direction = velocity.normalize_or_zero();
                    let age = own;
                    (
                        Claim { age, direction },
                        velocity.lerp(steering.velocity, 0.2),
                    )
                }
                _ => (Claim::default(), steering.velocity + steering.push),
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
        let spent = self.held_for > CLAIM_PATIENCE && self.held_for % CLAIM_PATIENCE < tick.delta;
        self.claim_age = match self.squeeze_for > 0.0 && !spent {
            // The id parts two who met in the same tick.
            true => {
                (self.claim_age + tick.delta).max(0.1 + (self.id % 8) as f32 * CLAIM_LOSS * 2.0)
            }
            false => 0.0,
        };
        let first = !self.anchor.is_finite();
        if first || tick.way_to(self.anchor).length() >= headway {
            (self.anchor, self.held_for) = (tick.position, 0.0);
            let was_crowded = self.status == Status::Crowded;
            self.status = Status::Moving;
            // One who was jostled after arriving at a point has not arrived twice.
            if !matches!(goal, Goal::Point(_)) && !was_crowded || self.told == Some(Event::Stuck) {
                self.told = None;
            }
            return None;
        }
        // Making room for another is not being held.
        if self.claim.age <= self.claim_age {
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
        if self.status != Status::Stuck {
            self.pilot.doubt();
        }
        self.status = Status::Stuck;
        self.tell(Event::Stuck)
    }

    /// Gives way to neighbours while it waits.
    fn drift(&mut self, steering: &Steering, tick: &mut Tick) {
        let mut push = steering.push;
        let Claim { age, direction } = steering.make_room;
        if tick.solid && age > CLAIM_LOSS {
            let age = age - CLAIM_LOSS;
            (self.claim, push) = (Claim { age, direction }, direction * self.settings.speed);
        }
        // Without a threshold, a packed crowd would never come to rest.
        let push = push.clamp_length_max(self.settings.speed * 0.5);
        let idle = push.length() < self.settings.radius.min(self.settings.speed * 0.25);
        self.velocity = match idle || !tick.ground.is_underfoot(tick.position) {
            true => Vec3::ZERO,
            false => tick.within_bounds(Vec3::new(push.x, 0.0, push.y), self.settings.radius, true),
        };
    }

    fn rest(&mut self, status: Status) {
        (self.status, self.anchor) = (status, Vec3::INFINITY);
        (self.pace, self.held_for, self.squeeze_for) = (0.0, 0.0, 0.0);
        (self.claim_age, self.claim) = (0.0, Claim::default());
        self.detour = Detour::default();
    }

    fn tell(&mut self, event: Event) -> Option<Event> {
        (self.told.replace(event) != Some(event)).then_some(event)
    }
}

impl Tick<'_> {
    fn way_to(&self, point: Vec3) -> Vec3 {
        let way = point - self.position;
        if self.grounded { way.with_y(0.0) } else { way }
    }

    /// Shortens or bends `velocity`, so that the body stays out of walls.
    fn within_bounds(&mut self, velocity: Vec3, radius: f32, pushed: bool) -> Vec3 {
        let (from, motion) = (self.position.xz(), velocity.xz() * self.delta);
        let to = match &mut self.ground {
            Ground::Grid(map, _) if map.is_walkable(self.position) => {
                map.cells().slide(from, motion, map.least_room(radius))
            }
            Ground::Planned(planner) if pushed => {
                planner.keep_on(self.position + velocity * self.delta).xz()
            }
            _ => return velocity,
        };
        let allowed = (to - from).clamp_length_max(motion.length()) / self.delta;
        Vec3::new(allowed.x, velocity.y, allowed.y)
    }
}
