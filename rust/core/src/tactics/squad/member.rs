//! What a squad knows of a member, and what it asks of it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::movement::{Mover, Overrides, Status};
use crate::nav::ground::AgentGround;

/// A member within this many spacings of its place stands at it.
const AT_ITS_PLACE: f32 = 0.3;

/// A member's mover, as it is in this tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unit {
    pub position: Vec3,
    pub radius: f32,
    /// The speed that the user has set.
    pub speed: f32,
    /// It does something of its own, so the rest is not about the squad's order.
    pub is_busy: bool,
    /// It was told to stay, so the squad does not wait for it.
    pub is_holding: bool,
    pub status: Status,
    pub is_at_goal: bool,
    pub remaining_distance: f32,
    /// The leader cannot walk through it. Only a side view needs to know.
    pub blocks_leader: bool,
}

impl Unit {
    pub fn of<F: Clone + PartialEq>(mover: &Mover<F>, position: Vec3, speed: f32) -> Self {
        let is_led = mover.is_in_background();
        Self {
            position,
            radius: mover.motor.settings.radius,
            speed,
            is_busy: mover.is_busy(),
            is_holding: mover.is_holding(),
            status: if is_led {
                mover.status()
            } else {
                Status::Waiting
            },
            is_at_goal: is_led && mover.is_at_goal(),
            remaining_distance: if is_led {
                mover.remaining_distance(None)
            } else {
                0.0
            },
            blocks_leader: false,
        }
    }
}

/// The background order for a member's mover.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lead {
    pub point: Vec3,
    /// The point is only on the way.
    pub is_passing: bool,
    pub overrides: Overrides,
}

/// The host sets `unit` before each tick, and hands `lead` to the mover after it.
#[derive(Default)]
pub struct Member {
    pub unit: Unit,
    pub lead: Option<Lead>,
    /// The floor that the host is to put it on.
    pub teleport_to: Option<Vec3>,
    pub(super) place: Option<Vec3>,
    pub(super) offset: Vec2,
    /// The station of the squad's way that it walks to, unless it walks to its place.
    pub(super) station: Option<usize>,
    /// The seconds for which it has been at its place, and for which it has been stuck.
    pub(super) settled_for: f32,
    pub(super) stuck_for: f32,
    /// The nearest that it has been to its place, and the seconds since then.
    approach: Option<(f32, f32)>,
    /// As a follower, it rests until its leader is this far away.
    pub(super) wakes_at: Option<f32>,
}

impl Member {
    /// Where it is to stand, once that is known.
    pub fn place(&self) -> Option<Vec3> {
        self.place
    }

    pub(super) fn gap_to(&self, point: Vec3) -> f32 {
        self.unit.position.xz().distance(point.xz())
    }

    /// A body may stand a little outside its ground.
    pub(super) fn footing(&self, ground: &AgentGround) -> Vec3 {
        let position = self.unit.position;
        ground.nearest_standable(position).unwrap_or(position)
    }

    pub(super) fn set_place(&mut self, place: Option<Vec3>) {
        (self.place, self.approach) = (place, None);
        self.unit.is_at_goal = false;
    }

    /// A mover is also at its goal when it has settled behind a crowd that stands there.
    pub(super) fn is_at_place(&self, spacing: f32) -> bool {
        let is_near = |place| self.gap_to(place) < spacing * AT_ITS_PLACE;
        self.unit.is_at_goal
            && (self.unit.status == Status::Arrived || self.place.is_some_and(is_near))
    }

    /// Call it on each tick in which it is sent to its place.
    pub(super) fn watch_approach(&mut self, spacing: f32, delta: f32) {
        let gap = self.place.map_or(0.0, |it| self.gap_to(it));
        let way = gap.max(self.unit.remaining_distance);
        let step = (self.unit.radius * 0.5).min(self.unit.speed * 0.1);
        self.approach = match self.approach {
            _ if self.unit.is_busy || self.unit.speed <= 0.0 || self.is_at_place(spacing) => None,
            known if self.unit.status == Status::Waiting => known,
            Some((least, seconds)) if (least - step..least + spacing * 2.0).contains(&way) => {
                Some((least, seconds + delta))
            }
            _ => Some((way, 0.0)),
        };
    }

    /// The seconds for which it has come no nearer to its place.
    pub(super) fn held_up_for(&self) -> f32 {
        self.approach.map_or(0.0, |it| it.1)
    }

    /// Its own `stop_distance` may be the range of a weapon, which would blur the formation.
    pub(super) fn send(&mut self, point: Vec3, is_passing: bool) {
        if self.lead.is_none_or(|old| old.point != point) {
            (self.unit.is_at_goal, self.unit.status) = (false, Status::Waiting);
        }
        let overrides = Overrides {
            stop_distance: Some(self.unit.radius * 0.25),
            ..Overrides::default()
        };
        self.lead = Some(Lead {
            point,
            is_passing,
            overrides,
        });
    }

    /// It never goes faster than its own speed.
    pub(super) fn limit_speed(&mut self, speed: f32) {
        if let Some(lead) = self.lead.as_mut().filter(|_| speed < self.unit.speed) {
            lead.overrides.speed_scale = speed / self.unit.speed;
        }
    }
}

/// The middle of the members, and the position of the one who is nearest to it.
pub(super) fn middle_of(members: &[&mut Member]) -> (Vec3, Vec3) {
    let positions = || members.iter().map(|it| it.unit.position);
    let middle = positions().sum::<Vec3>() / members.len() as f32;
    let nearest = positions().min_by_key(|it| it.distance_squared(middle).to_bits());
    (middle, nearest.unwrap_or(middle))
}
