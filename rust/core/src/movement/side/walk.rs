//! One tick on a floor: arriving, waiting, taking off, or a step toward one of those.

use glam::{Vec2, Vec3};

use super::line::Ahead;
use super::{SideGoal, SideMotor, SideTick};
use crate::movement::{Knockback, Settings, Status};
use crate::nav::side::Spot;

/// It is at a place when its feet are this near.
const TOLERANCE: f32 = 0.15;
/// Seconds that it waits under a goal in the air before that counts as out of reach.
const LONGEST_WAIT: f32 = 2.0;
/// Seconds that it presses on something before it tries to jump over.
const PATIENCE: f32 = 0.2;
/// The share of its speed at which it falls behind one who walks in the same place.
const HANGING_BACK: f32 = 0.8;
/// The share of its speed at which it makes room in a line.
const STEPPING_BACK: f32 = 0.3;

impl SideMotor {
    pub(super) fn go(&mut self, goal: SideGoal, me: &Settings, tick: &mut SideTick) -> Status {
        if self.knockback.step(Vec3::ZERO, true, 0.0).length() > me.speed {
            let status = if self.status == Status::Arrived {
                Status::Moving
            } else {
                self.status
            };
            return self.rest(status, tick);
        }
        if self.is_near_enough(goal, me, tick) {
            self.last_end = self.aim.spot.map(|it| it.at);
            return self.arrive(Status::Arrived, goal, tick);
        }
        if me.speed == 0.0 {
            self.stride(0.0, tick);
            self.headway.wait(tick.delta);
            return self.moving(me);
        }
        let Some(from) = self.spot.or_else(|| self.floor_under_perch(tick)) else {
            self.plan = None;
            return self.rest(Status::NoPath, tick);
        };
        self.update_plan(from, me, tick);
        let Some(plan) = &mut self.plan else {
            return match self.aim.is_passing() {
                true => self.wait_for_goal(tick),
                false => self.rest(Status::Waiting, tick),
            };
        };
        let Some(edge) = plan
            .route
            .edges
            .last()
            .map(|it| &tick.graph.edges()[*it as usize])
        else {
            let (end, is_partial) = (plan.route.end, plan.is_partial);
            return self.walk_to_end(end, is_partial, goal, me, tick);
        };
        let way = edge.from.at.x - tick.feet.x;
        if way.abs() > TOLERANCE || self.spot.is_none() || !tick.is_on_floor {
            let turns_round = (edge.to.at.x - edge.from.at.x) * way <= 0.0;
            return self.walk(edge.from.at.x, turns_round, false, me, tick);
        }
        // It must not dive into a pit that its goal only jumps over.
        if self.aim.is_passing() && !tick.graph.has_way_back(edge) {
            return self.wait_for_goal(tick);
        }
        plan.route.edges.pop();
        (plan.floor, self.knockback) = (edge.to.floor, Knockback::default());
        self.take_off(edge.clone(), false, tick);
        self.moving(me)
    }

    /// The floor below a body that stands on something unbaked, such as a crate or a head.
    fn floor_under_perch(&self, tick: &SideTick) -> Option<Spot> {
        let deepest = (tick.graph.walker().jumper.deepest_drop()).max(tick.size().y * 2.0);
        (tick.graph.spot_below(tick.feet)).filter(|it| it.at.y - tick.feet.y <= deepest)
    }

    /// How near it must come. One who has arrived lets its goal move a little.
    fn stop_distance(&self, me: &Settings) -> f32 {
        let rests = matches!(self.status, Status::Arrived | Status::NoPath);
        let slack = if rests { me.radius * 0.5 } else { 0.0 };
        me.stop_distance.max(self.reach).max(TOLERANCE) + slack
    }

    fn is_near_enough(&mut self, goal: SideGoal, me: &Settings, tick: &SideTick) -> bool {
        let way = goal.point - tick.feet;
        if tick.touches_target {
            self.reach = way.x.abs() + TOLERANCE;
        } else if way.x.abs() > self.reach + me.radius {
            self.reach = 0.0;
        }
        let (distance, has_arrived) = (self.stop_distance(me), self.status == Status::Arrived);
        if !(tick.is_on_floor || has_arrived) {
            return false;
        }
        if let Some((own, its)) = self.spot.zip(self.aim.spot)
            && own.floor == its.floor
        {
            // A hop of the goal does not take an arrival back.
            let hops = has_arrived && self.aim.is_jumping();
            return (its.at.x - tick.feet.x).abs() <= distance
                && (hops || self.aim.is_low_enough(distance, tick));
        }
        let nearest = tick
            .feet
            .with_y(goal.point.y.clamp(tick.feet.y - tick.size().y, tick.feet.y));
        let lift = |at: Vec2| Vec3::new(at.x, 0.0, at.y - 1.0);
        let middle = tick.feet - Vec2::Y * tick.size().y / 2.0;
        let is_in_sight =
            || (tick.map).is_some_and(|it| it.has_line_of_sight(lift(middle), lift(goal.point)));
        tick.touches_target || (nearest.distance(goal.point) <= distance && is_in_sight())
    }

    fn walk_to_end(
        &mut self,
        end: Spot,
        is_partial: bool,
        goal: SideGoal,
        me: &Settings,
        tick: &SideTick,
    ) -> Status {
        let (way, is_on_map) = (end.at.x - tick.feet.x, self.spot.is_some());
        let is_there = way.abs() <= self.stop_distance(me) && (is_on_map || is_partial);
        let stays = is_partial && !me.allow_partial_path;
        let ahead = match !is_there && me.keep_apart && tick.is_on_floor {
            true => (tick.line).ahead(self, self.radius(me), way.signum(), Some(end.at)),
            false => Ahead::Nobody,
        };
        let is_crowded = ahead >= Ahead::Waiter;
        self.last_end = Some(end.at);
        match (is_there || stays, is_crowded) {
            (true, _) | (_, true) if is_partial => self.arrive(Status::NoPath, goal, tick),
            (true, _) => self.wait_for_goal(tick),
            (_, true) => {
                let status = self.arrive(Status::Crowded, goal, tick);
                if ahead == Ahead::TooNear && goal.is_target {
                    self.step_back(-way.signum(), me, tick);
                }
                status
            }
            _ => self.walk(end.at.x, !goal.is_passed, true, me, tick),
        }
    }

    fn step_back(&mut self, side: f32, me: &Settings, tick: &SideTick) {
        let step = side * me.speed * STEPPING_BACK * tick.delta;
        let has_room = |spot: Spot| {
            let x = tick.feet.x + step;
            tick.graph.standing_spot(spot.floor, x).at.x == x
        };
        if self.spot.is_some_and(has_room) && !self.knockback.is_active() {
            self.stride(step, tick);
        }
    }

    fn arrive(&mut self, status: Status, goal: SideGoal, tick: &SideTick) -> Status {
        if goal.is_passed && status != Status::NoPath {
            return status;
        }
        let way = goal.point.x - tick.feet.x;
        if goal.is_target && way.abs() > 1.0 {
            self.facing = way.signum();
        }
        self.aim.wait_time = 0.0;
        self.headway.forget_misses();
        self.rest(status, tick)
    }

    /// Stands while its goal is in the air. One that stays there is out of reach.
    fn wait_for_goal(&mut self, tick: &SideTick) -> Status {
        self.aim.wait_time += tick.delta;
        let may_come = self.aim.wait_time < LONGEST_WAIT && self.status != Status::NoPath;
        match may_come && (self.aim.is_jumping() || !tick.is_on_floor) {
            true => self.rest(Status::Moving, tick),
            false => self.rest(Status::NoPath, tick),
        }
    }

    pub(super) fn rest(&mut self, status: Status, tick: &SideTick) -> Status {
        self.pace = 0.0;
        self.headway.rest();
        self.stride(0.0, tick);
        status
    }

    fn moving(&self, me: &Settings) -> Status {
        match self.headway.is_stuck(me.stuck_time) {
            true => Status::Stuck,
            false => Status::Moving,
        }
    }

    fn walk(
        &mut self,
        x: f32,
        brakes: bool,
        is_last: bool,
        me: &Settings,
        tick: &SideTick,
    ) -> Status {
        let (mut way, width) = (x - tick.feet.x, tick.size().x);
        if self.spot.is_none() && way.abs() < width * 2.0 {
            // What it stands on covers the place, so it goes on until it steps off.
            way = width.copysign(self.facing);
        }
        let side = if way.abs() > TOLERANCE {
            way.signum()
        } else {
            self.facing
        };
        let wanted = self.velocity.x * tick.delta;
        let is_held = wanted * side > 0.0 && self.moved.x * side < wanted.abs() * 0.25;
        let enough = (width * 0.25).min(me.speed * 0.1);
        self.headway
            .walk(tick.feet.x, side, enough, is_held, tick.delta);
        (self.facing, self.aim.wait_time) = (side, 0.0);
        // Of two who meet head on, one must jump first.
        let patience = PATIENCE + (self.id % 7) as f32 * 0.06;
        if let Some(from) = self.spot.filter(|_| tick.is_on_floor)
            && self.headway.take_hop(patience)
            && let Some(hop) = tick.graph.hop(from, x)
        {
            self.take_off(hop, true, tick);
            return self.moving(me);
        }
        let mut speed = me.speed;
        if me.keep_apart && tick.line.ahead(self, self.radius(me), side, None) == Ahead::Walker {
            speed *= HANGING_BACK;
        }
        self.pace = match me.acceleration {
            0.0 => speed * side,
            rate => {
                let room = way.abs() - if is_last { me.stop_distance * 0.9 } else { 0.0 };
                if brakes {
                    speed = speed.min((2.0 * rate * room.max(0.0)).sqrt().max(rate * tick.delta));
                }
                let most = rate * tick.delta;
                self.pace + (speed * side - self.pace).clamp(-most, most)
            }
        };
        let mut step = self.pace * tick.delta;
        if let Some(spot) = self.spot {
            let floor = tick.graph.floor(spot.floor);
            // It covers the same length on a slope as on the level.
            let rise = floor.at(spot.at.x + step).y - spot.at.y;
            step *= step.abs() / step.hypot(rise).max(f32::MIN_POSITIVE);
            // Its momentum must not carry it over a ledge while it turns round.
            if step * side < 0.0 && floor.room_at(tick.feet.x + step) < width * 0.25 {
                (step, self.pace) = (0.0, 0.0);
            }
        }
        self.stride(if step * side > way.abs() { way } else { step }, tick);
        self.moving(me)
    }

    /// Sets the velocity that takes it `step` to the right along its floor, and on with a push.
    fn stride(&mut self, mut step: f32, tick: &SideTick) {
        if self.knockback.is_active() {
            let walk = Vec3::X * step / tick.delta;
            step = self.knockback.step(walk, false, tick.delta).x * tick.delta;
            self.headway.rest();
        }
        let sink = self.spot.filter(|_| step != 0.0).map_or(0.0, |spot| {
            tick.graph.floor(spot.floor).at(tick.feet.x + step).y - spot.at.y
        });
        self.velocity = Vec2::new(step, sink) / tick.delta;
        if !tick.is_on_floor {
            self.velocity.y += tick.gravity() * self.air_time;
        }
    }
}
