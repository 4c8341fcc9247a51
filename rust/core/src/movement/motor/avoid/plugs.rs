//! Giving up on a door, and telling the pilot what shuts it.

use glam::Vec3Swizzles;

use super::look::{LOOK_AROUND, MOST_SEEN_AROUND};
use crate::movement::crowd::{Body, Capsule};
use crate::movement::{Motor, Status, Tick};
use crate::nav::plug::Plug;

/// Seconds without getting nearer after which it looks for another door: when walls shut both ways
/// round what is before it, and when one only seems open.
const PATIENCE_WHEN_SHUT: f32 = 0.5;
const PATIENCE_WHILE_GOING_ROUND: f32 = 6.0;
/// Seconds lost in traffic after which it does so too.
const PATIENCE_IN_A_JAM: f32 = 5.0;
/// Within this many radii, the crowd knows of every physics body.
const SURE_SIGHT: f32 = 6.0;

impl Motor {
    #[inline]
    pub(super) fn is_tired_of_jam(&self) -> bool {
        self.avoidance.delay > PATIENCE_IN_A_JAM
            && self.headway.no_gain_for > 1.0
            && self.pilot.may_look_for_way_round()
    }

    /// Looks for a door at which it need not take turns with those who come the other way.
    #[cold]
    pub(super) fn leave_jam(&mut self, me: &Body, tick: &Tick) {
        let (at, mut plugs) = (me.position.xz(), Vec::new());
        (tick.crowd).bodies_near(
            me,
            (at, me.radius * LOOK_AROUND),
            MOST_SEEN_AROUND,
            |other| {
                let (place, radius) = (other.position.xz() - at, other.radius);
                let is_ahead = place.dot(me.course) > me.radius * 2.0;
                if is_ahead && other.course.dot(me.course) < 0.0 && !me.shares_goal_with(other) {
                    plugs.push(self.plug(
                        Capsule {
                            ends: [place; 2],
                            radius,
                        },
                        tick,
                    ));
                }
            },
        );
        if !plugs.is_empty() {
            self.meet_plugs(plugs, tick);
        }
    }

    /// `thing` is seen from the body, along the world's axes.
    pub(super) fn plug(&self, thing: Capsule, tick: &Tick) -> Plug {
        Plug {
            ends: (thing.ends).map(|end| tick.position.xz() + self.placement.flat_to_map(end)),
            radius: thing.radius,
            height: tick.position.y,
            body_radius: self.settings.radius,
        }
    }

    pub(super) fn meet_plugs(&mut self, plugs: Vec<Plug>, tick: &Tick) {
        let (range, is_stuck) = (
            self.settings.radius * SURE_SIGHT,
            self.status == Status::Stuck,
        );
        self.pilot.meet_plugs(plugs, range, is_stuck, tick);
    }

    /// Whether it is time to look for another door.
    pub(super) fn is_tired_of_waiting(&self) -> bool {
        let is_shut = self.avoidance.outlook.detour.is_shut;
        let patience = if is_shut {
            PATIENCE_WHEN_SHUT
        } else {
            PATIENCE_WHILE_GOING_ROUND
        };
        (self.headway.no_gain_for > patience || self.headway.blocked_for > PATIENCE_WHEN_SHUT * 2.0)
            && self.pilot.may_look_for_way_round()
    }
}
