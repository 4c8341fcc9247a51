//! The look ahead, a few times a second: what to go round, whom to miss, and where to stand.

use glam::{Vec2, Vec3Swizzles};

use super::gather::{Search, Urge};
use crate::movement::crowd::{Body, Capsule, LineEnd, Stance, Veer};
use crate::movement::detour::{Barrier, Detour};
use crate::movement::{Goal, Motor, Tick};

/// Seconds between two looks while something is in the way. Otherwise it is twice that.
const LOOK_INTERVAL: f32 = 0.1;
/// How far it looks ahead, and how far it looks for the ends of what is in the way, in radii.
pub(super) const LOOK_AHEAD: f32 = 9.0;
pub(super) const LOOK_AROUND: f32 = 28.0;
/// Its course is toward the point of its route that is this many radii ahead.
const COURSE: f32 = 6.0;
const MOST_SEEN_AHEAD: usize = 24;
pub(super) const MOST_SEEN_AROUND: usize = 256;
/// The room that it leaves when it goes round something, as a multiple of its radius.
const BERTH: f32 = 1.1;
/// What the last look has found.
#[derive(Default)]
pub(super) struct Outlook {
    look_in: f32,
    /// The turn that misses other walkers, to rotate by. Zero is none.
    pub veer: Vec2,
    /// See [`Body::course`].
    pub course: Vec2,
    pub detour: Detour,
    /// The global direction in which it walks on past its goal, to leave room for those behind.
    pub onward: Option<Vec2>,
    pub search: Search,
    pub urge: Urge,
}

impl Outlook {
    /// For a new order.
    pub fn restart(&mut self) {
        (self.look_in, self.search) = (0.0, Search::default());
    }
}

impl Motor {
    /// Where to go so as to get to `way`, which is relative to the body. It is a unit vector.
    #[inline]
    pub(in crate::movement::motor) fn heading(
        &mut self,
        goal: Goal,
        way: Vec2,
        last: bool,
        tick: &mut Tick,
    ) -> Vec2 {
        self.avoidance.outlook.look_in -= tick.delta;
        if self.avoidance.outlook.look_in <= 0.0 {
            self.avoidance.distance_left = self.distance_left(goal, tick);
            self.avoidance.outlook.course = self.course(tick);
            self.look_ahead(goal, self.placement.flat_to_world(way), last, tick);
        }
        let outlook = &self.avoidance.outlook;
        let heading = match outlook.detour.direction.or(outlook.onward) {
            Some(direction) => self.placement.flat_to_map(direction),
            None => way.normalize_or_zero(),
        };
        match outlook.veer {
            Vec2::ZERO => heading,
            veer => veer.rotate(heading),
        }
    }

    fn course(&self, tick: &Tick) -> Vec2 {
        let (mut end, mut left) = (tick.position.xz(), self.settings.radius * COURSE);
        for point in self.pilot.route().points() {
            let length = end.distance(point.xz());
            end = end.move_towards(point.xz(), left);
            left -= length;
            if left <= 0.0 {
                break;
            }
        }
        (end - tick.position.xz()).normalize_or_zero()
    }

    /// The length of its route, and of what a flow field adds to that.
    fn distance_left(&self, goal: Goal, tick: &Tick) -> f32 {
        let (mut end, mut length) = (tick.position.xz(), 0.0);
        for point in self.pilot.route().points() {
            length += std::mem::replace(&mut end, point.xz()).distance(point.xz());
        }
        let on_field = tick.grid().and_then(|(map, area)| {
            let node = || area.node_at(end);
            let (field, node) = match goal {
                Goal::Field(field) => (field, node()?),
                Goal::Target(_, Some(chase)) => (chase.field_at(node()?)?, node()?),
                _ => return None,
            };
            let cost = field.cost(node) * map.cell_width();
            // The costs of a field that flees are those to the threat.
            Some(if field.is_fleeing() {
                1e3 * map.cell_width() - cost
            } else {
                cost
            })
        });
        let is_at_end = goal
            .place()
            .is_some_and(|it| it.xz().distance(end) < self.settings.radius);
        length
            + on_field
                .filter(|it| it.is_finite() && !is_at_end)
                .unwrap_or(0.0)
    }

    /// Chooses the detour and the veer. `way` is global.
    fn look_ahead(&mut self, goal: Goal, mut way: Vec2, mut last: bool, tick: &mut Tick) {
        let (me, speed) = (self.body_in(tick), self.settings.speed);
        let place = self.choose_place(&me, goal, way.normalize_or_zero(), tick);
        let (onward, circles) = (place.way, place.circles_to.is_some());
        if let Some(onward) = onward {
            (way, last) = (onward, circles);
        }
        let (ahead, distance) = way.normalize_and_length();
        let range = LOOK_AHEAD * me.radius * (speed * 0.1 / me.radius).clamp(1.0, 2.5);
        let was_going_round = self.avoidance.outlook.detour.direction;
        let heading = was_going_round.unwrap_or(ahead);
        let mut veer = Veer::new(heading, speed, distance + f32::from(!last) * me.radius);
        let mut is_blocked = was_going_round.is_some();
        let view = (me.position.xz() + heading * range * 0.45, range * 0.5);
        tick.crowd.bodies_near(&me, view, MOST_SEEN_AHEAD, |other| {
            if self.goes_round(&me, other, circles) {
                is_blocked = true;
            } else if !me.shares_goal_with(other) && !me.heads_for(other) {
                veer.mind(&me, other);
            }
        });
        if !tick.crowd.obstacles.is_empty() {
            tick.crowd
                .edges_near(&me, self.avoidance.ignored_layers, range, |_, _| {
                    is_blocked = true
                });
        }
        if is_blocked && !self.avoidance.is_squeezing() {
            self.go_round(&me, way, (last, place.circles_to), tick);
        } else {
            self.avoidance.outlook.detour.clear();
        }
        if self.is_tired_of_jam() {
            self.leave_jam(&me, tick);
        }
        let outlook = &mut self.avoidance.outlook;
        let turn = veer.best(outlook.veer);
        let is_going_round = outlook.detour.direction.is_some();
        let beside = self.placement.flat_to_map(turn.rotate(heading)) * me.radius * 2.0;
        let turns = turn != Vec2::X && !is_going_round && tick.has_room_for(beside, me.radius);
        outlook.veer = if turns { turn } else { Vec2::ZERO };
        outlook.onward = onward.map(|_| ahead);
        outlook.urge = match place.urge {
            Urge::Usual if circles && is_going_round => Urge::Strong,
            urge => urge,
        };
        let is_busy = turn != Vec2::X || is_going_round || onward.is_some();
        // The id spreads the looks of a crowd over the ticks.
        let interval = LOOK_INTERVAL * (0.8 + (self.id % 8) as f32 * 0.05);
        outlook.look_in = if is_busy { interval } else { interval * 2.0 };
        outlook.search.onward_for += f32::from(onward.is_some()) * interval;
        outlook.search.circling_for += f32::from(circles && is_going_round) * interval;
        if let Some(entry) = self.avoidance.entry.as_mut().filter(|_| place.is_past_gate) {
            entry.age += outlook.look_in;
        }
    }

    /// Whether `other` will not get out of its way. It `circles` those who are at its goal.
    #[inline]
    fn goes_round(&self, me: &Body, other: &Body, circles: bool) -> bool {
        match other.line.filter(|_| me.shares_goal_with(other)) {
            Some(line) => circles && line.end == LineEnd::Goal,
            None => other.stance == Stance::Stands && !me.heads_for(other),
        }
    }

    fn go_round(
        &mut self,
        me: &Body,
        way: Vec2,
        (last, circles_to): (bool, Option<f32>),
        tick: &mut Tick,
    ) {
        let (at, radius) = (me.position.xz(), me.radius);
        let (ahead, distance) = way.normalize_and_length();
        let (range, stop_distance) = (
            radius * LOOK_AROUND,
            self.settings.stop_distance.max(self.reach),
        );
        let circles = circles_to.is_some();
        let free = match last {
            true => distance - circles_to.unwrap_or(stop_distance),
            false => (distance.max(radius * 2.0)).min(self.avoidance.distance_left - stop_distance),
        };
        let mut barrier = Barrier::default();
        let mut plugs = (!circles && self.is_tired_of_waiting()).then(Vec::new);
        let mut add = |thing: Capsule, stays: bool| {
            barrier.add(thing, radius * BERTH);
            if let Some(plugs) = plugs.as_mut().filter(|_| stays) {
                plugs.push(self.plug(thing, tick));
            }
        };
        (tick.crowd).bodies_near(me, (at, range), MOST_SEEN_AROUND, |other| {
            let is_on_goal = other.line.is_none() && me.is_kept_from_goal_by(other, stop_distance);
            if self.goes_round(me, other, circles) && !is_on_goal {
                let (ends, radius) = ([other.position.xz() - at; 2], other.radius);
                add(Capsule { ends, radius }, true);
            }
        });
        tick.crowd.edges_near(
            me,
            self.avoidance.ignored_layers,
            range,
            |obstacle, edge| {
                // One that moves is passed where it will be, and one that runs ahead not at all.
                let time = (edge.nearest().length() / self.settings.speed).min(1.0);
                if obstacle.velocity.dot(ahead) < self.settings.speed * 0.75 {
                    let stays = obstacle.velocity.length() < self.settings.speed * 0.25;
                    add(edge.seen_from(-obstacle.velocity * time), stays);
                }
            },
        );
        let (free, detour) = (free.min(range), &mut self.avoidance.outlook.detour);
        if barrier.first_hit(ahead, free).is_none() {
            return detour.clear();
        }
        let has_room_to = |edge: Vec2| {
            let [edge, past] =
                [edge, edge + ahead * radius * 1.5].map(|it| self.placement.flat_to_map(it));
            tick.has_room_for(edge, radius) && tick.has_room_along([edge, past], radius)
        };
        detour.choose(&barrier, (way, free), radius, has_room_to);
        if let Some(plugs) = plugs {
            self.meet_plugs(plugs, tick);
        }
    }
}
