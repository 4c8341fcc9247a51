//! The legs of a platformer character: walking along floors, and taking the edges between them.
//!
//! All places are those of the feet, in the coordinates of the map. Y points down.

mod air;
mod goal;
mod headway;
mod line;
mod plan;
mod walk;

use std::rc::Rc;

use glam::{Vec2, Vec3};

use super::{Knockback, Settings, Status};
use crate::nav::level::NavMap;
use crate::nav::side::{EdgeKind, SideGraph, Spot};

pub use goal::SideGoal;
pub use line::Line;

/// A walk goes on for this many seconds without a floor, which is no fall yet.
const GRACE: f32 = 0.07;

/// What one tick of one platformer may use.
pub struct SideTick<'a> {
    pub delta: f32,
    pub feet: Vec2,
    pub is_on_floor: bool,
    /// Its last move has touched the body that it follows.
    pub touches_target: bool,
    pub graph: &'a Rc<SideGraph>,
    /// `None` until the first bake.
    pub map: Option<&'a NavMap>,
    pub line: &'a Line,
    /// See [`super::SearchBudget`].
    pub searches: &'a mut u32,
}

/// How the host moves the body in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gait {
    /// It slides, and then keeps to the floor.
    #[default]
    Walk,
    /// It only slides.
    Air,
    /// It is put in its new place, since a one-way platform would stop a slide.
    ThroughPlatform,
}

#[derive(Default)]
pub struct SideMotor {
    id: u32,
    graph: Option<Rc<SideGraph>>,
    feet: Vec2,
    /// How far the body went in the last tick.
    moved: Vec2,
    spot: Option<Spot>,
    aim: goal::Aim,
    plan: Option<plan::Plan>,
    flight: Option<air::Flight>,
    headway: headway::Headway,
    status: Status,
    velocity: Vec2,
    gait: Gait,
    /// Its speed along the floor, which is negative to the left.
    pace: f32,
    /// The side that it last meant to go to or to look at.
    facing: f32,
    air_time: f32,
    knockback: Knockback,
    /// The distance at which it has bumped into what it follows.
    reach: f32,
    /// The end of the route on which it last came to rest.
    last_end: Option<Vec2>,
    has_jumped: bool,
    has_landed: bool,
}

impl SideMotor {
    /// `id` must differ between the motors of a [`Line`].
    pub fn new(id: u32) -> Self {
        Self {
            id,
            feet: Vec2::NAN,
            ..Self::default()
        }
    }

    /// With the jump or the fall.
    pub fn velocity(&self) -> Vec2 {
        self.velocity
    }

    pub fn gait(&self) -> Gait {
        self.gait
    }

    /// It is negative to the left, and 0 before its first step.
    pub fn facing(&self) -> f32 {
        self.facing
    }

    pub fn is_climbing(&self) -> bool {
        (self.flight.as_ref()).is_some_and(|it| it.is_on_track && it.edge.kind == EdgeKind::Climb)
    }

    /// Whether it is in the middle of a jump, a fall or a push, which goes on without an order.
    pub fn is_under_way(&self) -> bool {
        self.gait != Gait::Walk || self.knockback.is_active()
    }

    /// Whether something has stopped its last step along the floor.
    pub fn is_held(&self) -> bool {
        self.headway.is_held()
    }

    /// Whether it has jumped, and whether it has landed, since the last call.
    pub fn take_news(&mut self) -> [bool; 2] {
        [&mut self.has_jumped, &mut self.has_landed].map(std::mem::take)
    }

    pub fn has_news(&self) -> bool {
        self.has_jumped || self.has_landed
    }

    /// Knocks it off its way. An upward push is like a jump, and one along the floor fades in
    /// `seconds`.
    pub fn push(&mut self, velocity: Vec2, seconds: f32) {
        if velocity == Vec2::ZERO {
            return;
        }
        self.knockback.add(Vec3::X * velocity.x, seconds);
        (self.flight, self.pace) = (None, 0.0);
        self.headway.rest();
        if velocity.y < 0.0 || self.gait != Gait::Walk {
            let speed = self.knockback.step(Vec3::ZERO, true, 0.0).x;
            self.throw(Vec2::new(speed, self.velocity.y.min(0.0) + velocity.y));
        }
    }

    /// Takes the velocity with which the game has sent the body into the air, as a spring does.
    pub fn throw(&mut self, velocity: Vec2) {
        (self.velocity, self.gait, self.flight) = (velocity, Gait::Air, None);
        (self.air_time, self.moved) = (self.air_time.max(GRACE), Vec2::NAN);
    }

    /// The game moves the body from now on.
    pub fn let_go(&mut self) {
        (self.flight, self.plan, self.knockback) = (None, None, Knockback::default());
        (self.velocity, self.gait, self.pace) = (Vec2::ZERO, Gait::Walk, 0.0);
        (self.feet, self.air_time) = (Vec2::NAN, 0.0);
    }

    /// Begins a new order. Time already spent stuck still counts.
    pub(super) fn start(&mut self) {
        (self.plan, self.reach, self.aim) = (None, 0.0, goal::Aim::default());
        if self.status != Status::Stuck {
            self.status = Status::Moving;
            self.headway.forget_misses();
        }
    }

    pub(super) fn replan(&mut self) {
        self.plan = None;
    }

    /// Works out this tick's velocity. Without a goal it ends its jump, and stands.
    pub(super) fn step(
        &mut self,
        goal: Option<SideGoal>,
        me: &Settings,
        tick: &mut SideTick,
    ) -> Status {
        self.observe(tick);
        match goal {
            Some(goal) => self.aim.watch(goal, tick),
            None => (self.plan, self.aim) = (None, goal::Aim::default()),
        }
        self.status = if self.fly(tick) || self.fall(tick) {
            self.status_in_air(tick)
        } else {
            self.come_down(tick);
            match goal {
                Some(goal) => self.go(goal, me, tick),
                None => self.rest(Status::Holding, tick),
            }
        };
        self.status
    }

    fn observe(&mut self, tick: &mut SideTick) {
        if !(self.graph.as_ref()).is_some_and(|it| Rc::ptr_eq(it, tick.graph)) {
            self.graph = Some(Rc::clone(tick.graph));
            (self.spot, self.plan) = (None, None);
            self.aim.forget_floor();
        }
        let moved = tick.feet - std::mem::replace(&mut self.feet, tick.feet);
        let was_thrown = self.gait == Gait::Air && self.moved.is_nan();
        self.moved = match moved.is_nan() || was_thrown {
            true => self.velocity * tick.delta,
            false => moved,
        };
        // A fast step over a crest ends in the air, although it has touched the floor.
        let rise = -self.velocity.y * tick.delta;
        if self.gait == Gait::Walk && rise > 0.0 && -self.moved.y > rise + 0.5 {
            tick.is_on_floor = false;
        }
        let most = self.velocity.length() * tick.delta + tick.size().max_element();
        if self.moved.length_squared() > most * most {
            // The game has put the body somewhere else.
            (self.flight, self.plan, self.knockback) = (None, None, Knockback::default());
            (self.velocity, self.moved, self.gait) = (Vec2::ZERO, Vec2::ZERO, Gait::Air);
            self.headway.rest();
        }
    }

    fn status_in_air(&self, tick: &SideTick) -> Status {
        match self.status {
            _ if self.flight.is_none() && tick.graph.is_below_all(tick.feet) => Status::NoPath,
            Status::Stuck => Status::Stuck,
            Status::NoPath if self.flight.is_none() => Status::NoPath,
            _ => Status::Moving,
        }
    }
}

impl SideTick<'_> {
    fn size(&self) -> Vec2 {
        self.graph.walker().outline.size()
    }

    fn gravity(&self) -> f32 {
        self.graph.walker().jumper.gravity
    }
}
