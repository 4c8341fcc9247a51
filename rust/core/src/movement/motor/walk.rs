//! Walking toward a point: the pace, joining those who wait, and watching for headway.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::avoid::Role;
use super::{Motor, PATIENCE_IN_LINE};
use crate::movement::crowd::{Line, LineEnd, Passage, Stance};
use crate::movement::{Event, Goal, Settings, Status, Tick};

/// Ticks that one who stands in line lets pass before it looks again. Most of a horde stands.
const TICKS_SKIPPED_IN_LINE: u8 = 2;
/// Seconds that one who has joined a line takes at most to get clear of the others.
const LONGEST_SETTLING: f32 = 0.7;

impl Motor {
    /// Neither the crowd nor the ground bends the way along a link, or between two cells.
    pub(super) fn cross(&mut self, goal: Goal, to: Vec3, last: bool, tick: &Tick) -> Option<Event> {
        if self.status == Status::Arrived {
            self.last_event = None;
        }
        self.measure_headway(tick.way_to(to).normalize_or_zero(), tick);
        self.velocity = self.wanted_velocity(to, last.then_some(0.0), tick);
        (self.line, self.stance) = (None, Stance::Walks);
        self.avoidance.go_unstoppably(self.velocity.xz(), self.id);
        if let Some(walk) = &mut self.cell_walk
            && self.velocity.length() * tick.delta >= tick.way_to(to).length() * 0.9999
        {
            walk.land();
        }
        self.facing = self.velocity.xz();
        let direction = self.velocity.normalize_or_zero();
        self.headway.aim(direction, direction);
        self.watch_headway(goal, tick)
    }

    pub(super) fn walk(
        &mut self,
        goal: Goal,
        point: Vec3,
        last: bool,
        tick: &mut Tick,
    ) -> Option<Event> {
        if self.status == Status::Arrived {
            self.last_event = None;
        }
        let stop_distance = last.then_some(self.settings.stop_distance);
        let mut wanted = self.wanted_velocity(point, stop_distance, tick);
        let along_route = wanted.normalize_or_zero();
        self.measure_headway(along_route, tick);
        self.facing = wanted.xz();
        let is_clear = self.clearing.holds(&self.settings, tick);
        let avoids =
            self.settings.keep_apart && (is_clear || tick.ground.has_floor_at(tick.position));
        if !avoids || wanted.xz() == Vec2::ZERO {
            (self.line, self.stance) = (None, Stance::Walks);
            self.avoidance.stand();
            self.headway.aim(along_route, along_route);
            self.velocity = match is_clear {
                true => wanted,
                false => tick.within_bounds(wanted, self.settings.radius, false),
            };
            return self.watch_headway(goal, tick);
        }
        if self.line.is_some() && self.status == Status::Crowded {
            let passage = self.drift(Vec2::ZERO, Role::of(goal, true), tick);
            self.line = self.line.filter(|own| {
                self.line_to_join(&passage)
                    .is_some_and(|it| it.end == own.end && it.place <= own.place)
            });
            if self.line.is_some() {
                return self.wait_in_line(goal, tick);
            }
            // Otherwise it would join the line again at its end, and that would never break up.
            self.headway.held_for = 0.0;
            self.avoidance.rest();
        }
        (self.line, self.stance) = (None, Stance::Walks);
        let heading = self.heading(goal, tick.way_to(point).xz(), last, tick);
        let (pace, straight) = (wanted.xz().length(), wanted.xz());
        self.facing = heading * pace;
        let slid = (!is_clear)
            .then(|| self.along_walls(heading * pace, tick))
            .flatten();
        let way = slid.unwrap_or(heading * pace);
        let heading = slid.and_then(Vec2::try_normalize).unwrap_or(heading);
        let passage = self.pass(way, Role::of(goal, false), tick);
        let level = along_route.xz().length();
        self.headway.aim(
            along_route,
            Vec3::new(heading.x * level, along_route.y, heading.y * level),
        );
        let velocity = passage.velocity.unwrap_or(way);
        let is_bent = velocity.distance_squared(straight) > pace * pace * 1e-6;
        if is_bent {
            // It climbs only as fast as it gets on.
            wanted.y *= (velocity.dot(straight) / (pace * pace)).max(1.0 - level * 2.0);
            (wanted.x, wanted.z) = velocity.into();
        }
        self.velocity = match is_clear || passage.velocity.is_some() {
            true => wanted,
            false => tick.within_bounds(wanted, self.settings.radius, is_bent),
        };
        if let Some(distance) = passage.goal_touched_at
            && (self.passes_goal || matches!(goal, Goal::Target(..)))
        {
            self.touch_goal(distance);
        }
        if let Some(line) = self
            .line_to_join(&passage)
            .filter(|it| self.should_join(*it))
            && self.is_line_real(line, tick)
        {
            (self.line, self.status, self.pace) = (Some(line), Status::Crowded, 0.0);
            (self.velocity, self.in_line_for) = (Vec3::ZERO, 0.0);
            self.avoidance.stand();
            return self.wait_in_line(goal, tick);
        }
        self.watch_headway(goal, tick)
    }

    /// The place behind those whom it touches, if their way ends as its own does. The line at a
    /// gate that has just opened is none to join, and least of all a sign of having arrived.
    #[inline]
    fn line_to_join(&self, passage: &Passage) -> Option<Line> {
        let end = match self.pilot.outcome() {
            Event::Arrived => LineEnd::Goal,
            _ => LineEnd::DeadEnd,
        };
        let ahead = (passage.line_ahead(end)).or(passage.line_ahead(LineEnd::BreakableWall))?;
        let place = ahead.place.checked_add(1)?;
        Some(Line { place, ..ahead })
    }

    fn should_join(&self, line: Line) -> bool {
        match line.end {
            LineEnd::Goal => self.headway.held_for > self.avoidance.patience_at_goal(),
            _ => self.headway.held_for > PATIENCE_IN_LINE,
        }
    }

    /// Those who have arrived may since have been freed or sent on, from the front of the line.
    fn is_line_real(&self, line: Line, tick: &Tick) -> bool {
        let reach = self.settings.stop_distance.max(self.reach);
        line.end != LineEnd::Goal || tick.crowd.line_reaches_goal(&self.body_in(tick), reach)
    }

    fn wait_in_line(&mut self, goal: Goal, tick: &Tick) -> Option<Event> {
        let is_still = self.velocity == Vec3::ZERO && !self.avoidance.is_pushed();
        self.ticks_to_skip = if is_still { TICKS_SKIPPED_IN_LINE } else { 0 };
        (self.stance, self.rested_at) = (Stance::Yields, tick.position);
        self.headway = Default::default();
        self.in_line_for += tick.delta;
        let is_to_point = matches!(goal, Goal::Point(_));
        match self.line?.end {
            LineEnd::BreakableWall => None,
            LineEnd::DeadEnd => self.report(Event::NoPath),
            // The event ends the order, so it first gets clear of the others, if it can.
            LineEnd::Goal if is_to_point && (is_still || self.in_line_for > LONGEST_SETTLING) => {
                self.report(Event::Arrived)
            }
            LineEnd::Goal => None,
        }
    }

    /// With a `stop_distance`, it brakes to stand that near to `point`.
    pub(super) fn wanted_velocity(
        &mut self,
        point: Vec3,
        stop_distance: Option<f32>,
        tick: &Tick,
    ) -> Vec3 {
        let Settings {
            speed,
            acceleration,
            ..
        } = self.settings;
        let way = tick.way_to(point);
        let length = way.length();
        let room = match stop_distance {
            Some(distance) if length > distance => length - distance * 0.95,
            _ => length,
        };
        self.pace = match acceleration > 0.0 {
            true => speed.min(self.pace + acceleration * tick.delta),
            false => speed,
        };
        if stop_distance.is_some() && acceleration > 0.0 {
            let of_target = self
                .target_velocity
                .dot(way.xz().normalize_or_zero())
                .max(0.0);
            self.pace = self
                .pace
                .min((2.0 * acceleration * room).sqrt() + of_target);
        }
        way.normalize_or_zero() * self.pace.min(room / tick.delta)
    }

    #[inline]
    fn measure_headway(&mut self, along_route: Vec3, tick: &Tick) {
        let enough = self.settings.radius.min(self.pace * 0.25);
        let advance = (self.headway).measure(
            tick.position,
            along_route,
            enough,
            self.settings.speed,
            tick.delta,
        );
        self.avoidance.distance_left -= advance;
    }

    fn watch_headway(&mut self, goal: Goal, tick: &Tick) -> Option<Event> {
        let is_where_it_stuck = self.status == Status::Stuck
            && tick.way_to(self.rested_at).length() < self.settings.radius;
        let has_advanced = self.headway.held_for == 0.0 && !is_where_it_stuck;
        if !self.headway.is_stuck(self.settings.stuck_time) {
            // One who was jostled after arriving at a point has not arrived twice.
            let may_arrive_again =
                !matches!(goal, Goal::Point(_)) && self.status != Status::Crowded;
            let is_news = match self.last_event {
                Some(Event::Stuck) => true,
                Some(Event::NoPath) => may_arrive_again && self.pilot.outcome() != Event::NoPath,
                _ => may_arrive_again,
            };
            if has_advanced && is_news {
                self.last_event = None;
            }
            if has_advanced || self.status != Status::Stuck || self.settings.stuck_time == 0.0 {
                self.status = Status::Moving;
            }
            return None;
        }
        // A link that is blocked must not keep it from looking for another way.
        self.pilot.leave_link();
        if self.status != Status::Stuck {
            self.rested_at = tick.position;
            self.pilot.outdate();
            self.cell_walk.iter_mut().for_each(|walk| walk.turn_back());
        }
        self.status = Status::Stuck;
        self.report(Event::Stuck)
    }
}
