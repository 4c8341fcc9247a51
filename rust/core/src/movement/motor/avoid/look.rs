//! The look ahead, a few times a second: what to go round, whom to miss, and where to stand.

use glam::{Vec2, Vec3Swizzles};

use crate::movement::crowd::{Body, Capsule, Gathering, LineEnd, Stance, Veer};
use crate::movement::detour::{Barrier, Detour};
use crate::movement::{Goal, Motor, Tick};

/// Seconds between two looks while something is in the way. Otherwise it is twice that.
const LOOK_INTERVAL: f32 = 0.1;
/// How far it looks ahead, and how far it looks for the ends of what is in the way, in radii.
const LOOK_AHEAD: f32 = 9.0;
const LOOK_AROUND: f32 = 28.0;
const MOST_SEEN_AHEAD: usize = 24;
const MOST_SEEN_AROUND: usize = 256;
/// The room that it leaves when it goes round something, as a multiple of its radius.
const BERTH: f32 = 1.1;
/// The share of the ring within reach of a target that those on it cover when it is full.
const FULL_RING: f32 = 0.62;

/// Seconds without getting nearer after which it takes any place behind the crowd at its goal.
const LONGEST_SEARCH: f32 = 2.0;

/// What the last look has found.
#[derive(Default)]
pub(super) struct Outlook {
    look_in: f32,
    /// The turn that misses other walkers, to rotate by. Zero is none.
    pub veer: Vec2,
    pub detour: Detour,
    /// The global direction in which it walks on past its goal, to leave room for those behind.
    onward: Option<Vec2>,
    /// The seconds that it has walked on so, and round those who are in reach of its target.
    onward_for: f32,
    circling_for: f32,
    pub seeks_place: bool,
}

impl Outlook {
    /// For a new order.
    pub fn restart(&mut self) {
        (self.look_in, self.onward_for, self.circling_for) = (0.0, 0.0, 0.0);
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
            self.look_ahead(self.placement.flat_to_world(way), last, tick);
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
    fn look_ahead(&mut self, mut way: Vec2, mut last: bool, tick: &mut Tick) {
        let (me, speed) = (self.body_in(tick), self.settings.speed);
        let gathering = tick.crowd.gathering_of(&me);
        let is_far_out = gathering.is_some_and(|it| self.is_far_outside(&me, &it));
        let circles = gathering.is_some_and(|it| self.has_room_in_reach(&it));
        let onward = gathering
            .filter(|_| !circles)
            .and_then(|it| self.way_onward(&me, &it, tick));
        if let Some(onward) = onward {
            (way, last) = (onward, false);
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
            self.go_round(&me, way, (last, circles), tick);
        } else {
            self.avoidance.outlook.detour.clear();
        }
        let outlook = &mut self.avoidance.outlook;
        let turn = veer.best(outlook.veer);
        let is_going_round = outlook.detour.direction.is_some();
        let beside = self.placement.flat_to_map(turn.rotate(heading)) * me.radius * 2.0;
        let turns = turn != Vec2::X && !is_going_round && tick.has_room_for(beside, me.radius);
        outlook.veer = if turns { turn } else { Vec2::ZERO };
        outlook.onward = onward.map(|_| ahead);
        outlook.seeks_place = onward.is_some() || is_far_out || circles && is_going_round;
        let is_busy = turn != Vec2::X || is_going_round || onward.is_some();
        // The id spreads the looks of a crowd over the ticks.
        let interval = LOOK_INTERVAL * (0.8 + (self.id % 8) as f32 * 0.05);
        outlook.look_in = if is_busy { interval } else { interval * 2.0 };
        outlook.onward_for += f32::from(onward.is_some()) * interval;
        outlook.circling_for += f32::from(circles && is_going_round) * interval;
    }

    /// The radius that those who arrive leave free around the goal.
    fn hollow(&self) -> f32 {
        (self.settings.stop_distance.max(self.reach) - self.settings.radius).max(0.0)
    }

    /// Whether it is worth walking round those who are in reach of the goal, to a gap among them.
    fn has_room_in_reach(&self, gathering: &Gathering) -> bool {
        let (hollow, radius) = (self.hollow(), self.settings.radius);
        let outer = hollow + radius * 2.0;
        let longest = (outer + radius * 2.0) * 5.0 / self.settings.speed + 0.5;
        hollow > 0.0
            && gathering.standing < (outer * outer - hollow * hollow) * FULL_RING
            && self.avoidance.distance_left < outer + radius * LOOK_AHEAD
            && self.avoidance.outlook.circling_for < longest
    }

    /// Whether stopping here would give the crowd at its goal a tail. Those who come in single file
    /// would otherwise stand in single file, back into the door that they came by.
    fn is_far_outside(&self, me: &Body, gathering: &Gathering) -> bool {
        let edge = gathering.radius(self.hollow()) + me.radius;
        me.position.xz().distance(me.goal) > edge && self.headway.no_gain_for < LONGEST_SEARCH
    }

    /// A crowd that stopped as soon as it met those at its goal would stand all on one side. So it
    /// walks on until its middle is there. Returns the global way to this one's place.
    fn way_onward(&mut self, me: &Body, gathering: &Gathering, tick: &mut Tick) -> Option<Vec2> {
        let (place, radius) = (me.position.xz() - me.goal, gathering.radius(self.hollow()));
        let (left, outlook) = (self.avoidance.distance_left, &mut self.avoidance.outlook);
        let is_in_sight = (left - place.length()).abs() < me.radius * 2.0;
        let is_still = self.target_velocity.length() < self.settings.speed * 0.1;
        let has_time = outlook.onward_for < radius * 3.0 / self.settings.speed;
        if !is_in_sight || !is_still || !has_time || left > radius * 2.0 {
            return None;
        }
        let way = (place - gathering.middle).clamp_length_max(radius - me.radius) - place;
        // Those at the back have their places before them anyway.
        if way.dot(gathering.middle) >= 0.0
            || way.length() < me.radius * 2.0
            || self.headway.held_for > 0.6
        {
            if outlook.onward.is_some() {
                outlook.onward_for = f32::INFINITY;
            }
            return None;
        }
        let ahead = self
            .placement
            .flat_to_map(way.clamp_length_max(me.radius * 3.0));
        tick.has_room_for(ahead, me.radius).then_some(way)
    }

    /// Whether `other` will not get out of its way. It `circles` those who are at its goal.
    #[inline]
    fn goes_round(&self, me: &Body, other: &Body, circles: bool) -> bool {
        match other.line.filter(|_| me.shares_goal_with(other)) {
            Some(line) => circles && line.end == LineEnd::Goal,
            None => other.stance == Stance::Stands && !me.heads_for(other),
        }
    }

    fn go_round(&mut self, me: &Body, way: Vec2, (last, circles): (bool, bool), tick: &mut Tick) {
        let (at, radius) = (me.position.xz(), me.radius);
        let (ahead, distance) = way.normalize_and_length();
        let (range, stop_distance) = (
            radius * LOOK_AROUND,
            self.settings.stop_distance.max(self.reach),
        );
        let free = match last {
            true => distance - stop_distance,
            false => (distance.max(radius * 2.0)).min(self.avoidance.distance_left - stop_distance),
        };
        let mut barrier = Barrier::default();
        (tick.crowd).bodies_near(me, (at, range), MOST_SEEN_AROUND, |other| {
            let is_on_goal = other.line.is_none() && me.is_kept_from_goal_by(other, stop_distance);
            if self.goes_round(me, other, circles) && !is_on_goal {
                let (ends, radius) = ([other.position.xz() - at; 2], other.radius);
                barrier.add(Capsule { ends, radius }, me.radius * BERTH);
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
                    barrier.add(edge.seen_from(-obstacle.velocity * time), radius * BERTH);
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
    }
}
