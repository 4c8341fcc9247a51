//! Platformers cannot step aside, so they spread out along their floor and wait in line.

use std::ops::ControlFlow;

use glam::{Vec2, Vec3};

use super::{Gait, SideMotor};
use crate::base::Index;
use crate::movement::{Settings, Status};

/// Bounds the work when a thousand bodies are spawned on one spot.
const MOST_NEIGHBOURS: u8 = 12;
/// One who waits nearer than this share of the distance at which two touch steps back.
const LEAST_SPACE: f32 = 0.7;
/// Solid bodies stay this far apart.
const GAP: f32 = 1.0;

#[derive(Clone, Copy)]
struct Member {
    id: u32,
    feet: Vec2,
    radius: f32,
    pace: f32,
    /// The end of its route, if it has come as near to that as it can.
    rests_for: Option<Vec2>,
}

/// The platformers of one world that are on a floor, indexed anew in each tick.
#[derive(Default)]
pub struct Line {
    added: Vec<Member>,
    members: Vec<Member>,
    index: Index,
    largest_radius: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ahead {
    Nobody,
    /// It goes the same way.
    Walker,
    /// It waits at the same goal.
    Waiter,
    /// It waits at the same goal, and the two overlap.
    TooNear,
}

impl Line {
    /// Replaces the indexed members with those added since the last call.
    pub fn index(&mut self) {
        std::mem::swap(&mut self.added, &mut self.members);
        self.added.clear();
        self.largest_radius = self.members.iter().map(|it| it.radius).fold(0.0, f32::max);
        let points = (self.members.iter()).map(|it| Vec3::new(it.feet.x, 0.0, it.feet.y));
        (self.index).rebuild_in_cells(points, 2.0 * self.largest_radius + GAP);
    }

    /// Who is right before a body that walks toward `side`. `end` is where its last walk ends.
    pub(super) fn ahead(
        &self,
        motor: &SideMotor,
        radius: f32,
        side: f32,
        end: Option<Vec2>,
    ) -> Ahead {
        let (mut ahead, mut count) = (Ahead::Nobody, 0);
        let reach = radius + self.largest_radius + GAP;
        self.index.around(motor.feet, reach, |number| {
            let other = &self.members[number];
            let (way, touching) = (other.feet - motor.feet, radius + other.radius + GAP);
            let is_before = way.x * side > 0.0 || (way.x == 0.0 && other.id < motor.id);
            let is_near = way.x.abs() <= touching && way.y.abs() <= way.x.abs() + radius;
            if is_before && is_near && other.id != motor.id {
                let shares_end = |(own, its): (Vec2, Vec2)| {
                    own.distance(its) < touching && (own.x - other.feet.x) * side > -touching
                };
                if end.zip(other.rests_for).is_some_and(shares_end) {
                    let overlaps = way.x.abs() < touching * LEAST_SPACE;
                    ahead = ahead.max(if overlaps {
                        Ahead::TooNear
                    } else {
                        Ahead::Waiter
                    });
                } else if other.pace * side > 0.0 {
                    ahead = ahead.max(Ahead::Walker);
                }
            }
            count += u8::from(is_near);
            // One who is near the end of its walk must not overlook those who wait there.
            let most = MOST_NEIGHBOURS * if end.is_some() { 4 } else { 1 };
            match ahead == Ahead::TooNear || count == most {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        ahead
    }
}

impl SideMotor {
    pub(super) fn radius(&self, me: &Settings) -> f32 {
        let width = (self.graph.as_ref()).map_or(0.0, |it| it.walker().outline.size().x);
        me.radius.max(width / 2.0)
    }

    /// Shows it to the others. `status` is the mover's, which outlasts an order.
    pub(in crate::movement) fn join(
        &self,
        line: &mut Line,
        feet: Vec2,
        me: &Settings,
        status: Status,
    ) {
        let rests = matches!(status, Status::Arrived | Status::Crowded | Status::NoPath);
        if me.keep_apart && self.gait == Gait::Walk {
            line.added.push(Member {
                id: self.id,
                feet,
                radius: self.radius(me),
                pace: self.pace,
                rests_for: self.last_end.filter(|_| rests),
            });
        }
    }
}
