//! Keeping the signals true. The motor walks as seen from above, and this has the last word.
//!
//! A mover keeps these promises, which `tests/orders/promises.rs` checks:
//! 1. `Arrived` means at the goal, at its height and on the ground, or behind a crowd that is there.
//! 2. Every order gets its one result in bounded time, or else reports `Stuck` or `Blocked`.
//! 3. A mover with no way is told so once, whatever its order, and goes on when a way opens.

use glam::Vec3;

use super::{Mover, Order, Progress};
use crate::movement::planner::FLOOR_HEIGHT;
use crate::movement::{Event, GroundKind, Status};

/// A body that has been in the air for this many seconds, and falls away from its goal, is lost.
const LONG_FALL: f32 = 3.0;
/// After this many it is lost even if its goal falls ahead of it.
const ENDLESS_FALL: f32 = 30.0;
/// Seconds that a follower stands behind those who have arrived before its order has its result.
pub(super) const SETTLING_TIME: f32 = 1.0;

#[derive(Default)]
pub(super) struct Outcome {
    /// The status to show in place of the motor's.
    status: Option<Status>,
    /// The motor has arrived, but the body is in the air or on another floor.
    holds_arrival: bool,
    /// Where the goal was when it was told that there is no way. It has found none since.
    failed_goal: Option<Vec3>,
    air_time: f32,
    last_air_position: Vec3,
    /// Seconds spent at rest near the goal without having arrived.
    rest_time: f32,
}

impl Outcome {
    /// The time in the air is the body's, and so outlasts an order.
    pub fn restart(&mut self) {
        (self.status, self.holds_arrival) = (None, false);
        (self.failed_goal, self.rest_time) = (None, 0.0);
    }
}

impl<F: Clone + PartialEq> Mover<F> {
    /// Why it moves or stands.
    pub fn status(&self) -> Status {
        self.outcome.status.unwrap_or(self.motor.status())
    }

    /// Whether it stands at its goal, or has been told that a crowd there lets it no nearer.
    pub fn is_at_goal(&self) -> bool {
        let has_settled = self.order.is_none() || self.outcome.rest_time > SETTLING_TIME;
        self.status() == Status::Arrived || (self.status() == Status::Crowded && has_settled)
    }

    pub fn is_outside_grid(&self) -> bool {
        let position = self.motor.placement().to_map(self.position);
        (self.choice.grid()).is_some_and(|grid| !grid.map.contains(position))
    }

    /// Takes the motor's event of this tick, and returns the one to tell.
    #[inline]
    pub(super) fn judge(
        &mut self,
        event: Option<Event>,
        ground: GroundKind,
        in_air: bool,
        delta: f32,
    ) -> Option<Event> {
        let is_plain = self.motor.status() == Status::Moving
            && !in_air
            && event.is_none()
            && self.outcome.failed_goal.is_none()
            && (self.motor.settings.allow_partial_path || !self.is_goal_off_the_grid());
        if !is_plain {
            return self.judge_closely(event, ground, in_air, delta);
        }
        self.outcome.restart();
        self.outcome.air_time = 0.0;
        None
    }

    fn judge_closely(
        &mut self,
        mut event: Option<Event>,
        ground: GroundKind,
        in_air: bool,
        delta: f32,
    ) -> Option<Event> {
        let (status, was_shown) = (self.motor.status(), self.outcome.status.take());
        let moved = self.position - self.outcome.last_air_position;
        let has_fallen = self.watch_fall(in_air, moved, delta);
        let stands = matches!(status, Status::Arrived | Status::Crowded);
        let arrives = event == Some(Event::Arrived) || (self.outcome.holds_arrival && stands);
        let is_on_other_floor = (arrives || status == Status::Arrived)
            && !in_air
            && matches!(ground, GroundKind::Grid | GroundKind::Open)
            && !self.is_level_with_goal();
        let is_hopeless = !self.motor.settings.allow_partial_path && self.is_goal_off_the_grid();
        let is_cut_off = self.motor.route().is_partial();
        let has_no_way = has_fallen
            || is_on_other_floor
            || is_hopeless
            || status == Status::NoPath
            || (is_cut_off && self.is_held_up())
            // A hop must not take back what it was told.
            || (in_air && arrives && was_shown == Some(Status::NoPath));
        self.outcome.holds_arrival = is_on_other_floor || (arrives && has_no_way);
        if has_no_way {
            if is_hopeless {
                self.motor.finish();
            }
            self.outcome.status = Some(Status::NoPath);
            let place = self.goal_in_map_space();
            let is_news = self.outcome.failed_goal.is_none_or(|old| {
                event == Some(Event::NoPath) && old.distance(place) > self.motor.settings.radius
            });
            self.outcome.failed_goal = self
                .outcome
                .failed_goal
                .filter(|_| !is_news)
                .or(Some(place));
            return is_news.then_some(Event::NoPath);
        }
        if !is_cut_off && status != Status::Waiting {
            self.outcome.failed_goal = None;
        }
        // A waypoint is only passed, so a jump over it counts.
        if arrives && in_air && !self.motor.passes_goal {
            return self.wait_for_landing(moved, was_shown, delta);
        }
        event = event.filter(|event| *event != Event::NoPath);
        self.settle_in_crowd(delta);
        event.or(arrives.then_some(Event::Arrived))
    }

    pub(super) fn goal_in_map_space(&self) -> Vec3 {
        self.motor.placement().to_map(self.goal)
    }

    fn is_held_up(&self) -> bool {
        matches!(self.motor.status(), Status::Crowded | Status::Stuck)
    }

    /// Returns whether it has fallen off the level.
    fn watch_fall(&mut self, in_air: bool, moved: Vec3, delta: f32) -> bool {
        let outcome = &mut self.outcome;
        let falls = in_air && self.motor.route().link().is_none();
        outcome.air_time = if falls { outcome.air_time + delta } else { 0.0 };
        outcome.last_air_position = self.position;
        // A body that slips along a steep slope or over heads is in the air too, but slowly.
        let is_fast = moved.length() > (self.motor.velocity().length() + FLOOR_HEIGHT) * delta;
        let leaves_goal = moved.dot(self.goal - self.position) < 0.0;
        is_fast && outcome.air_time > if leaves_goal { LONG_FALL } else { ENDLESS_FALL }
    }

    /// A body that hangs over its goal, on a steep slope or on another's head, is stuck.
    fn wait_for_landing(
        &mut self,
        moved: Vec3,
        shown: Option<Status>,
        delta: f32,
    ) -> Option<Event> {
        let (outcome, settings) = (&mut self.outcome, &self.motor.settings);
        let hangs = moved.length() < settings.radius * delta;
        outcome.rest_time = if hangs {
            outcome.rest_time + delta
        } else {
            0.0
        };
        let is_stuck = settings.stuck_time > 0.0 && outcome.rest_time >= settings.stuck_time;
        outcome.holds_arrival = true;
        outcome.status = Some(if is_stuck {
            Status::Stuck
        } else {
            Status::Moving
        });
        (is_stuck && shown != Some(Status::Stuck)).then_some(Event::Stuck)
    }

    /// A follower behind a crowd gets no `Arrived`, but a script that awaits its result must go on.
    fn settle_in_crowd(&mut self, delta: f32) {
        self.outcome.rest_time = if self.motor.waits_at_goal() {
            self.outcome.rest_time + delta
        } else {
            0.0
        };
        let goes_on = self.is_own && !matches!(self.order, Some(Order::Point(_)));
        if self.outcome.rest_time > SETTLING_TIME && goes_on {
            self.results.tell(Progress::Arrived);
        }
    }

    /// The height of its grid's floor. Only a grid that was baked from shapes knows it.
    fn floor_height(&self) -> Option<f32> {
        let style = self.choice.grid()?.map.style();
        style.rough.then_some(style.height)
    }

    /// Whether the goal is at a height that neither the body nor its grid has.
    fn is_goal_off_the_grid(&self) -> bool {
        let is_off = |floor: f32| {
            (self.goal_in_map_space().y - floor).abs() >= self.reach_in_height()
                && !self.is_level_with_goal()
        };
        !matches!(self.order, Some(Order::Flow(_))) && self.floor_height().is_some_and(is_off)
    }

    fn reach_in_height(&self) -> f32 {
        FLOOR_HEIGHT.max(self.motor.settings.stop_distance)
    }

    /// A grid and straight lines lead to the right place as seen from above, on any floor.
    fn is_level_with_goal(&self) -> bool {
        let (floor, reach) = (self.floor_height(), self.reach_in_height());
        let origin = self.motor.placement().to_map(self.position).y;
        let goal = match self.order {
            Some(Order::Flow(_)) => floor.unwrap_or(origin),
            _ => self.goal_in_map_space().y,
        };
        let feet = origin + self.shape.feet();
        (goal > feet.min(origin) - reach && goal < feet.max(origin) + reach)
            || match (self.is_under_gravity, floor) {
                // A body that keeps its height hovers over the floor that it was sent along.
                (false, Some(floor)) => (goal - floor).abs() < reach,
                (false, None) => true,
                (true, Some(_)) => false,
                // A script that knows no heights gives (x, 0, z), on hills too.
                (true, None) => goal == 0.0 && origin > 0.0,
            }
    }
}
