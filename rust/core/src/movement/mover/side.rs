//! Carrying out a mover's orders in a side view, where a [`SideMotor`] takes its motor's place.

use std::time::Instant;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::outcome::SETTLING_TIME;
use super::{Mover, Order, Progress, Ticket};
use crate::movement::side::{Line, SideGoal, SideMotor, SideTick};
use crate::movement::{Event, GroundKind, Status, Targets};
use crate::nav::flow_goals::FlowGoals;
use crate::nav::level::Placement;

/// Seconds between two choices among the goals of a flow field.
const CHOICE_TIME: f32 = 0.25;

pub(super) struct Side {
    motor: SideMotor,
    placement: Placement,
    /// From the body's origin to its feet.
    to_feet: Vec2,
    /// By these it notices a new order.
    ticket: Ticket,
    shown: Status,
    /// It has been told that there is no way, and has found none since.
    has_failed: bool,
    crowded_time: f32,
    /// The place that a flow field sends it to, and the seconds since it chose that.
    choice: Option<(Vec2, f32)>,
}

impl Side {
    /// Where the origin is in the world while the feet are at a place of the map.
    fn origin_at(&self, feet: Vec2) -> Vec3 {
        self.placement.to_world(lift(feet - self.to_feet))
    }

    pub fn path(&self, from: Vec3) -> Vec<Vec3> {
        let points = self.motor.path();
        let from = (!points.is_empty()).then_some(from);
        Vec::from_iter(
            from.into_iter()
                .chain(points.into_iter().map(|it| self.origin_at(it))),
        )
    }

    pub fn remaining_distance(&self, goal: Vec3, later: impl Iterator<Item = Vec3>) -> Option<f32> {
        let on_map = |point| self.placement.to_map(point).xz();
        (self.motor).remaining_distance(on_map(goal), later.map(on_map))
    }
}

fn lift(point: Vec2) -> Vec3 {
    Vec3::new(point.x, 0.0, point.y)
}

/// In a side view, these take the place of `stand_at`, `choose_ground` and `step`.
impl<F: Clone + PartialEq> Mover<F> {
    /// The motor of one who is a platformer.
    pub fn side_motor(&mut self) -> Option<&mut SideMotor> {
        self.side.as_mut().map(|side| &mut side.motor)
    }

    /// Makes it an ordinary mover again.
    pub fn leave_side_view(&mut self) {
        if self.side.take().is_some() {
            self.motor.replan();
            self.motor.finish();
        }
    }

    /// Plans again, after a change of settings.
    pub fn replan_in_side_view(&mut self) {
        self.side.iter_mut().for_each(|side| side.motor.replan());
    }

    /// Notes where the body is, and shows it to the others. Returns its feet on the map.
    pub fn stand_in_side_view(
        &mut self,
        id: u32,
        [origin, feet]: [Vec3; 2],
        placement: Placement,
        line: &mut Line,
    ) -> Vec2 {
        let status = self.status();
        let side = self.side.get_or_insert_with(|| {
            Box::new(Side {
                motor: SideMotor::new(id),
                placement,
                to_feet: Vec2::ZERO,
                ticket: Ticket::default(),
                shown: Status::Idle,
                has_failed: false,
                crowded_time: 0.0,
                choice: None,
            })
        });
        if let Some(Order::Point(point)) = &mut self.order
            && placement != side.placement
            && placement.shares_coordinates_with(&side.placement)
        {
            *point = placement.to_world(side.placement.to_map(*point));
        }
        (self.position, side.placement) = (origin, placement);
        side.to_feet = placement.turn_to_map(feet - origin).xz();
        let feet = placement.to_map(feet).xz();
        side.motor.join(line, feet, &self.motor.settings, status);
        feet
    }

    /// Works out this tick's move, which [`Self::side_motor`] then tells. Without an order, that
    /// only lets it fall. `exists` tells whether a target that is missing may return.
    pub fn step_in_side_view(
        &mut self,
        tick: &mut SideTick,
        (targets, flow): (&Targets, Option<&FlowGoals>),
        exists: impl FnOnce(i64) -> bool,
    ) {
        let Some(mut side) = self.side.take() else {
            return;
        };
        let is_unbaked = tick.map.is_none() && self.order.is_some();
        let is_long = self.wait.tick(is_unbaked, Instant::now);
        self.long_wait = is_long.then_some(GroundKind::Pending);
        let point = match self.order {
            None => None,
            _ if self.order == Some(Order::Hold) || self.stands_still() => {
                self.stand(tick.delta);
                None
            }
            Some(Order::Point(point)) => Some(point),
            Some(Order::Follow(target)) => {
                let goal = targets.goal(self.target_place, None);
                let place = goal.and_then(|goal| goal.place());
                if place.is_none() {
                    self.lose_target(exists(target));
                }
                place
            }
            Some(_) => {
                let place = flow.and_then(|flow| choose(&mut side, flow, tick));
                if place.is_none() {
                    self.motor.stop(Status::Waiting);
                }
                place.map(|place| side.placement.to_world(lift(place)))
            }
        };
        self.goal = point.unwrap_or(self.goal);
        if point.is_some() && is_unbaked {
            self.motor.stop(Status::Waiting);
        }
        if point.is_none() || is_unbaked {
            side.motor.step(None, &self.motor.settings, tick);
            side.shown = self.motor.status();
        } else {
            self.pursue(&mut side, tick);
        }
        let velocity = side.placement.turn_to_world(lift(side.motor.velocity()));
        let facing = Vec2::X * side.motor.facing();
        (self.motor).show(side.shown, velocity, facing);
        self.side = Some(side);
    }

    fn pursue(&mut self, side: &mut Side, tick: &mut SideTick) {
        let ticket = self.results.ticket;
        if side.ticket != ticket
            || side.shown != self.motor.status()
            || matches!(side.shown, Status::TargetLost | Status::Holding)
        {
            side.motor.start();
            (side.ticket, side.has_failed) = (ticket, false);
        }
        let mut status = self.step_toward_goal(side, tick);
        let arrives = |status| matches!(status, Status::Arrived | Status::Crowded);
        if arrives(status)
            && let Some(waypoints) = &mut self.waypoints
        {
            self.has_passed_waypoint = true;
            if let Some(next) = waypoints.pop_front() {
                (self.order, self.goal) = (Some(Order::Point(next)), next);
                side.motor.start();
                // It walks on in this tick, and can reach the next point no sooner than the next.
                status = self.step_toward_goal(side, tick);
                status = if arrives(status) {
                    Status::Moving
                } else {
                    status
                };
            }
        }
        let is_to_point = matches!(self.order, Some(Order::Point(_)));
        side.has_failed &= !(arrives(status) || (status != Status::NoPath && side.motor.has_way()));
        let event = match status {
            Status::NoPath => {
                (!std::mem::replace(&mut side.has_failed, true)).then_some(Event::NoPath)
            }
            Status::Arrived | Status::Crowded if is_to_point => Some(Event::Arrived),
            _ if status == self.motor.status() => None,
            Status::Arrived => Some(Event::Arrived),
            Status::Stuck => Some(Event::Stuck),
            _ => None,
        };
        side.shown = status;
        event.inspect(|event| self.announce(*event));
        side.crowded_time = if status == Status::Crowded {
            side.crowded_time + tick.delta
        } else {
            0.0
        };
        // A follower in line gets no `Arrived`, but a script that awaits its result must go on.
        if side.crowded_time > SETTLING_TIME && self.is_own {
            self.results.tell(Progress::Arrived);
        }
        if arrives(status) && is_to_point {
            (self.order, self.waypoints) = (None, None);
        }
    }

    fn step_toward_goal(&self, side: &mut Side, tick: &mut SideTick) -> Status {
        let goal = SideGoal {
            point: side.placement.to_map(self.goal).xz(),
            is_target: matches!(self.order, Some(Order::Follow(_))),
            is_passed: !self.waypoints().is_empty(),
        };
        side.motor.step(Some(goal), &self.motor.settings, tick)
    }
}

/// A field's cells lead through the air, so a platformer takes only its goals from it.
fn choose(side: &mut Side, flow: &FlowGoals, tick: &SideTick) -> Option<Vec2> {
    let map = tick.map.filter(|_| !flow.goals().is_empty())?;
    if let Some((place, age)) = &mut side.choice
        && (*age < CHOICE_TIME || !tick.is_on_floor)
    {
        *age += tick.delta;
        return Some(*place);
    }
    let place = match flow.flees() {
        true => tick.graph.refuge(tick.feet, &flow.points_on(map)),
        false => tick.graph.nearest_of(tick.feet, flow.points_on(map)),
    };
    side.choice = Some((place, 0.0));
    Some(place)
}
