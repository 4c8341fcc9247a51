//! The floor that a goal stands for, which is the one below it.

use glam::Vec2;

use super::SideTick;
use crate::nav::side::Spot;

/// A goal whose height over its floor has not changed for this many seconds is not jumping.
const STILL_TIME: f32 = 0.1;
/// A slower change of that height, in a second, is no jump.
const LEAST_JUMP_SPEED: f32 = 12.0;
/// A goal that jumps over one floor for this many seconds is not just passing it.
const PASSING_TIME: f32 = 1.0;

#[derive(Clone, Copy, Debug)]
pub struct SideGoal {
    pub point: Vec2,
    /// It is a node, which may be in the middle of a jump when the order comes.
    pub is_target: bool,
    /// It is a waypoint, for which nobody brakes.
    pub is_passed: bool,
}

#[derive(Default)]
pub(super) struct Aim {
    point: Option<Vec2>,
    pub spot: Option<Spot>,
    is_spot_known: bool,
    still_time: f32,
    /// The seconds for which it has been over the same floor, or over none.
    floor_time: f32,
    /// The seconds for which the body has stood and waited for it to come down.
    pub wait_time: f32,
}

impl Aim {
    pub fn forget_floor(&mut self) {
        (self.spot, self.is_spot_known) = (None, false);
    }

    pub fn watch(&mut self, goal: SideGoal, tick: &SideTick) {
        self.still_time += tick.delta;
        self.floor_time += tick.delta;
        if self.is_spot_known && self.point == Some(goal.point) {
            return;
        }
        let (old_point, old_spot) = (self.point.replace(goal.point), self.spot);
        self.spot = tick.graph.spot_below(goal.point);
        let was_known = std::mem::replace(&mut self.is_spot_known, true);
        let Some(old_point) = old_point else {
            self.still_time = if goal.is_target { 0.0 } else { STILL_TIME };
            return;
        };
        let sunk = goal.point.y - old_point.y;
        let over_floor = match (old_spot, self.spot) {
            (Some(old), Some(new)) if old.floor == new.floor => sunk - (new.at.y - old.at.y),
            (None, None) => sunk,
            _ => {
                self.floor_time = if was_known { 0.0 } else { self.floor_time };
                sunk
            }
        };
        if over_floor.abs().min(sunk.abs()) > LEAST_JUMP_SPEED * tick.delta {
            self.still_time = 0.0;
        }
    }

    pub fn point(&self) -> Vec2 {
        self.point.unwrap_or_default()
    }

    pub fn is_jumping(&self) -> bool {
        self.still_time < STILL_TIME
    }

    /// Whether it may yet come down on another floor.
    pub fn is_passing(&self) -> bool {
        self.is_jumping() && self.floor_time < PASSING_TIME
    }

    /// Whether a body that stands under it is at its height. A marker, or the origin of a taller
    /// body, may lie above the head.
    pub fn is_low_enough(&self, stop_distance: f32, tick: &SideTick) -> bool {
        let (height, jump) = (tick.size().y, tick.graph.walker().jumper.jump_height);
        let above_head = match self.is_jumping() {
            true => stop_distance,
            false => stop_distance.max(jump).max(height),
        };
        (self.spot).is_some_and(|spot| spot.at.y - self.point().y <= height + above_head)
    }
}
