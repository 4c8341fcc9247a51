//! What a mover does once it has arrived: keeping pace, stepping aside and going back.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Motor;
use super::avoid::{Role, flat};
use crate::movement::crowd::{Line, LineEnd, Passage, Stance};
use crate::movement::pilot::Course;
use crate::movement::{Goal, Settings, Status, Tick};

/// The seconds over which it averages its target's velocity. A target may move on frames, not ticks.
const TARGET_SMOOTHING: f32 = 0.1;
/// A target that moves off slower than this share of the follower's speed counts as standing.
const SLOWEST_PACE: f32 = 0.02;
/// The share of the error in its distance that one who keeps pace makes up in a second.
const PACE_CORRECTION: f32 = 8.0;
/// Seconds that it stays aside after the last one has passed, in case another comes.
const STAY_ASIDE: f32 = 0.4;
/// Seconds without getting nearer after which it gives its old place up.
const LONGEST_RETURN: f32 = 5.0;

/// A mover without an order has left its place to let another pass.
pub(super) struct Aside {
    stay_for: f32,
    last_position: Vec3,
}

impl Motor {
    /// Follows the velocity of its goal. Call it before [`Self::goal`] changes.
    #[inline]
    pub(super) fn watch_target(&mut self, goal: Goal, delta: f32) {
        let Goal::Target(place, _) = goal else {
            self.target_velocity = Vec2::ZERO;
            return;
        };
        let velocity = (place.xz() - self.goal) / delta;
        // A new target, or one that was teleported, has not run there.
        if velocity.length_squared() <= (self.settings.speed * 8.0).powi(2) {
            self.target_velocity =
                (self.target_velocity).lerp(velocity, delta / (TARGET_SMOOTHING + delta));
            if self.target_velocity.length_squared() < 1e-8 {
                self.target_velocity = Vec2::ZERO;
            }
        }
    }

    /// Its step when it has arrived, has no way or waits for its ground.
    pub(super) fn stand_at_end(
        &mut self,
        status: Status,
        goal: Goal,
        by_cells: bool,
        tick: &mut Tick,
    ) {
        if self.status != status {
            self.rest(status);
        }
        self.line = match status {
            Status::Arrived => Some(Line::first(LineEnd::Goal)),
            Status::NoPath => Some(Line::first(LineEnd::DeadEnd)),
            _ => None,
        };
        self.rested_at = tick.position;
        let way = match goal {
            Goal::Target(place, _) if status == Status::Arrived => (place - tick.position).xz(),
            _ => Vec2::ZERO,
        };
        let wanted = self.keep_pace(way, self.settings.stop_distance.max(self.reach));
        let is_to_point = matches!(goal, Goal::Point(_));
        let stays = is_to_point && (status == Status::Arrived || !self.may_make_way());
        if stays || by_cells || self.line.is_none() {
            self.finish();
        } else if self.settings.keep_apart {
            self.stance = Stance::Yields;
            self.drift(wanted, Role::of(goal, true), tick);
        } else {
            let velocity =
                tick.within_bounds(flat(wanted), self.settings.radius, wanted != Vec2::ZERO);
            self.velocity = tick.along_slope(velocity);
        }
        (self.facing, self.pace) = (way, wanted.length());
    }

    /// The velocity that keeps it at `distance` from a target that walks off along `way`.
    fn keep_pace(&self, way: Vec2, distance: f32) -> Vec2 {
        let (direction, length) = way.normalize_and_length();
        let (speed, receding) = (self.settings.speed, self.target_velocity.dot(direction));
        if length == 0.0 || receding <= speed * SLOWEST_PACE {
            return Vec2::ZERO;
        }
        let correction = ((length - distance * 0.95) * PACE_CORRECTION).min(receding);
        direction * (receding + correction).clamp(0.0, speed)
    }

    /// Sets the velocity of one who has nowhere to go but for `wanted`, and gives way meanwhile.
    pub(super) fn drift(&mut self, wanted: Vec2, role: Role, tick: &mut Tick) -> Passage {
        let passage = self.pass(wanted, role, tick);
        let velocity = match passage.velocity {
            Some(velocity) => flat(velocity),
            None if wanted == Vec2::ZERO => Vec3::ZERO,
            None => tick.within_bounds(flat(wanted), self.settings.radius, true),
        };
        // Without a threshold, a packed crowd would never come to rest.
        let least = self.settings.radius.min(self.settings.speed * 0.25) * 0.5;
        let is_idle = wanted == Vec2::ZERO && passage.pushed.is_none() && velocity.length() < least;
        self.velocity = match is_idle || !tick.ground.has_floor_at(tick.position) {
            true => Vec3::ZERO,
            false => tick.along_slope(velocity),
        };
        passage
    }

    /// Whether it needs [`Self::make_way`] in the ticks in which it has no order.
    #[inline]
    pub fn may_make_way(&self) -> bool {
        let is_willing = self.makes_way && self.settings.keep_apart || self.leader.is_some();
        self.aside.is_some() || is_willing && self.cell_walk.is_none()
    }

    /// Whether it has no order, and has left its place for another.
    pub fn is_aside(&self) -> bool {
        self.aside.is_some()
    }

    /// The step of a mover without an order. It leaves its place for those who need to pass, and
    /// then goes back. Its status stays as it is.
    pub fn make_way(&mut self, tick: &mut Tick) {
        let role = Role {
            is_resting: true,
            follows: false,
            yields: self.makes_way,
        };
        if self.aside.is_none() {
            if self.drift(Vec2::ZERO, role, tick).pushed.is_none() {
                return self.finish();
            }
            if self.has_left_its_place(tick.position) {
                self.line = None;
            }
            (self.rested_at, self.headway) = (tick.position, Default::default());
            self.aside = Some(Aside {
                stay_for: STAY_ASIDE,
                last_position: tick.position,
            });
            self.stance = Stance::Yields;
            return self.pilot.forget();
        }
        let Some(wanted) = self.way_back(tick) else {
            (self.aside, self.rested_at) = (None, tick.position);
            self.pilot.forget();
            self.avoidance.rest();
            return self.finish();
        };
        let is_pushed = self.drift(wanted, role, tick).pushed.is_some();
        if let Some(aside) = &mut self.aside {
            aside.stay_for = if is_pushed {
                STAY_ASIDE
            } else {
                aside.stay_for - tick.delta
            };
        }
        if is_pushed {
            self.headway.no_gain_for = 0.0;
        }
    }

    /// The velocity toward its place, or `None` when it is there or gives up.
    fn way_back(&mut self, tick: &mut Tick) -> Option<Vec2> {
        let Settings { radius, speed, .. } = self.settings;
        self.headway.measure(
            tick.position,
            self.headway.along_route,
            radius * 0.25,
            speed,
            tick.delta,
        );
        self.headway.aim(Vec3::ZERO, Vec3::ZERO);
        // Only the game moves a body that far in a tick, and then it means it to stay there.
        let before = std::mem::replace(&mut self.aside.as_mut()?.last_position, tick.position);
        let was_moved = tick.way_to(before).length() > radius * 2.0 + speed * tick.delta * 2.0;
        if was_moved || self.headway.no_gain_for > LONGEST_RETURN {
            return None;
        }
        if self.aside.as_ref()?.stay_for > 0.0 {
            return Some(Vec2::ZERO);
        }
        let settings = Settings {
            stop_distance: radius * 0.05,
            ..self.settings
        };
        let place = Goal::Point(self.rested_at);
        match self.pilot.steer(place, &settings, false, tick) {
            Course::Toward { point, last } => {
                let wanted = self.wanted_velocity(point, last.then_some(0.0), tick).xz();
                let direction = flat(wanted.normalize_or_zero());
                self.headway.aim(direction, direction);
                self.avoidance.distance_left = tick.way_to(self.rested_at).length();
                Some(wanted.clamp_length_max(speed * 0.7))
            }
            Course::Wait => Some(Vec2::ZERO),
            _ => None,
        }
    }

    /// Whether the game has moved it from where it stopped. `position` is in its own coordinates.
    #[inline]
    pub(super) fn has_left_its_place(&self, position: Vec3) -> bool {
        let farthest = self.settings.radius * 2.0;
        self.aside.is_none()
            && (position - self.rested_at).xz().length_squared() > farthest * farthest
    }

    #[inline]
    pub(super) fn shown_stance(&self) -> Stance {
        match self.stance {
            Stance::Stands if self.makes_way && self.status != Status::Holding => Stance::Yields,
            stance => stance,
        }
    }
}
