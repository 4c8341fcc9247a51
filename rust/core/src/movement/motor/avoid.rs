//! A motor's part in avoidance: its rank, its look ahead, and its step among its neighbours.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Motor;
use crate::movement::crowd::{Body, Capsule, Leader, LineEnd, Passage, Rank, Stance, Tier};
use crate::movement::crowd::{Veer, Walker, Walls};
use crate::movement::detour::{Barrier, Detour};
use crate::movement::{Goal, Status, Tick};
use crate::nav::level::Placement;

/// Seconds between two looks ahead while something is in the way. Otherwise it is twice that.
const LOOK_INTERVAL: f32 = 0.09;
/// How far it looks ahead, and how far it looks for the ends of what is in the way, in radii.
const LOOK_AHEAD: f32 = 9.0;
const LOOK_AROUND: f32 = 28.0;
const MOST_SEEN_AHEAD: usize = 32;
const MOST_SEEN_AROUND: usize = 512;
/// The room that it leaves when it goes round something, as a multiple of its radius.
const BERTH: f32 = 1.1;
/// Seconds that the first in a jam may be held, and that it then lets others try.
const PATIENCE_AS_FIRST: f32 = 0.6;
const TURN_OF_OTHERS: f32 = 1.5;
/// Seconds without getting nearer after which it goes before all who have not waited as long.
const PATIENCE_IN_TRAFFIC: f32 = 12.0;
/// Seconds that a plain node is held by those who stand before it passes through them.
const PATIENCE_BEFORE_SQUEEZING: f32 = 0.7;
/// Seconds after it was last pushed from its place in which it still yields to everyone.
const COURTESY: f32 = 1.0;

/// What a motor keeps between ticks. Directions are in its own coordinates unless they say so.
#[derive(Default)]
pub(super) struct Avoidance {
    pub claim: Vec2,
    /// It is global.
    swerve: Vec2,
    /// The turn that misses other walkers, to rotate by. Zero is none.
    veer: Vec2,
    pub detour: Detour,
    look_in: f32,
    own_rank: Rank,
    pushed: Option<(Rank, u32)>,
    /// The length of the rest of its way.
    pub distance_left: f32,
    /// The seconds that are left of each of these moods.
    failed_for: f32,
    courteous_for: f32,
    impatient_for: f32,
    squeeze_for: f32,
    /// How far it has walked around those who wait at its goal.
    pub circled: f32,
    /// There is no place for it nearer to its goal than where those stand who are ahead of it.
    pub has_no_better_place: bool,
}

impl Avoidance {
    pub fn look_now(&mut self) {
        self.look_in = 0.0;
    }

    /// Drops all but its moods.
    pub fn rest(&mut self) {
        (self.claim, self.veer, self.look_in) = (Vec2::ZERO, Vec2::ZERO, 0.0);
        (self.detour, self.circled) = (Detour::default(), 0.0);
        (self.own_rank, self.pushed, self.has_no_better_place) = (Rank::default(), None, false);
    }

    pub fn stand(&mut self) {
        (self.claim, self.swerve) = (Vec2::ZERO, Vec2::ZERO);
        (self.own_rank, self.pushed) = (Rank::default(), None);
    }

    pub fn go_unstoppably(&mut self, velocity: Vec2, id: u32) {
        self.rest();
        (self.claim, self.own_rank) = (velocity, Rank::new(Tier::Unstoppable, 0.0, id));
    }

    pub fn is_pushed(&self) -> bool {
        self.pushed.is_some()
    }

    #[inline]
    pub fn show(&self, body: &mut Body) {
        let (rank, pushed_by) = self.pushed.unwrap_or((self.own_rank, body.id));
        (body.claim, body.rank, body.pushed_by) = (self.claim, rank, pushed_by as u16);
    }
}

/// A leader as it was last seen.
pub(super) struct SeenLeader {
    now: Leader,
    before: Vec3,
    velocity: Vec2,
}

struct GroundWalls<'a, 'b> {
    tick: &'a mut Tick<'b>,
    placement: &'a Placement,
    radius: f32,
}

impl Walls for GroundWalls<'_, '_> {
    #[inline]
    fn slide(&mut self, velocity: Vec2) -> Vec2 {
        let velocity = flat(self.placement.flat_to_map(velocity));
        let allowed = self.tick.within_bounds(velocity, self.radius, true);
        self.placement.flat_to_world(allowed.xz())
    }
}

pub(super) fn flat(way: Vec2) -> Vec3 {
    Vec3::new(way.x, 0.0, way.y)
}

impl Motor {
    /// Makes it step out of the way of `leader`, with an order or without. Call it on every tick.
    pub fn set_leader(&mut self, leader: Option<Leader>) {
        match (leader, &mut self.leader) {
            (Some(leader), Some(seen)) => seen.now = leader,
            _ => {
                self.leader = leader.map(|now| {
                    Box::new(SeenLeader {
                        now,
                        before: now.position,
                        velocity: Vec2::ZERO,
                    })
                });
            }
        }
    }

    /// Its own body in this tick.
    #[inline]
    pub(super) fn body_in(&self, tick: &Tick) -> Body {
        self.body(self.placement.to_world(tick.position))
    }

    /// Where to go so as to get to `way`, which is relative to the body. It is a unit vector.
    #[inline]
    pub(super) fn heading(&mut self, goal: Goal, way: Vec2, last: bool, tick: &mut Tick) -> Vec2 {
        self.avoidance.look_in -= tick.delta;
        if self.avoidance.look_in <= 0.0 {
            self.avoidance.distance_left = self.distance_left(goal, tick);
            self.look_ahead(self.placement.flat_to_world(way), last, tick);
        }
        let heading = match self.avoidance.detour.direction {
            Some(direction) => self.placement.flat_to_map(direction),
            None => way.normalize_or_zero(),
        };
        match self.avoidance.veer {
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
    fn look_ahead(&mut self, way: Vec2, last: bool, tick: &mut Tick) {
        let (me, speed) = (self.body_in(tick), self.settings.speed);
        let (ahead, distance) = way.normalize_and_length();
        let range = LOOK_AHEAD * me.radius * (speed * 0.1 / me.radius).clamp(1.0, 2.5);
        let heading = self.avoidance.detour.direction.unwrap_or(ahead);
        let mut veer = Veer::new(
            heading,
            speed,
            if last { distance } else { distance + me.radius },
        );
        let (mut sees_standers, mut sees_line) = (false, false);
        let view = (me.position.xz() + heading * range * 0.45, range * 0.5);
        tick.crowd.bodies_near(&me, view, MOST_SEEN_AHEAD, |other| {
            if me.shares_goal_with(other) && other.stance != Stance::Stands
                || self.waits_with(&me, other)
            {
                sees_line |= self.waits_with(&me, other);
            } else if other.stance == Stance::Stands {
                sees_standers = true;
            } else if !me.heads_for(other) {
                veer.mind(&me, other);
            }
        });
        if !tick.crowd.obstacles.is_empty() {
            (tick.crowd).edges_near(&me, range, |_, _| sees_standers = true);
        }
        let was_going_round = self.avoidance.detour.direction.is_some();
        self.avoidance.has_no_better_place = false;
        if (sees_standers || sees_line || was_going_round) && self.avoidance.squeeze_for <= 0.0 {
            self.go_round(&me, way, last, sees_standers, tick);
        } else {
            self.avoidance.detour.clear();
        }
        let turn = veer.best(self.avoidance.veer);
        let is_going_round = self.avoidance.detour.direction.is_some();
        let beside = self.placement.flat_to_map(turn.rotate(heading)) * me.radius * 2.0;
        let turns = turn != Vec2::X && !is_going_round && tick.has_room_for(beside, me.radius);
        self.avoidance.veer = if turns { turn } else { Vec2::ZERO };
        let is_busy = turn != Vec2::X || is_going_round || sees_line;
        // The id spreads the looks of a crowd over the ticks.
        let interval = LOOK_INTERVAL * (0.8 + (self.id % 8) as f32 * 0.05);
        self.avoidance.look_in = if is_busy { interval } else { interval * 2.0 };
    }

    /// Whether `other` has stopped at the goal that both have.
    #[inline]
    fn waits_with(&self, me: &Body, other: &Body) -> bool {
        other.line.is_some_and(|line| line.end == LineEnd::Goal) && me.shares_goal_with(other)
    }

    fn go_round(&mut self, me: &Body, way: Vec2, last: bool, looks_far: bool, tick: &mut Tick) {
        let (at, radius) = (me.position.xz(), me.radius);
        let (ahead, distance) = way.normalize_and_length();
        let left = self.avoidance.distance_left;
        let range = radius
            * if looks_far || self.avoidance.circled == 0.0 {
                LOOK_AROUND
            } else {
                LOOK_AHEAD
            };
        let mut barrier = Barrier::default();
        let mut sees_line = false;
        (tick.crowd).bodies_near(me, (at, range), MOST_SEEN_AROUND, |other| {
            let is_in_line = self.waits_with(me, other);
            sees_line |= is_in_line;
            if is_in_line
                || other.stance == Stance::Stands
                    && other.line.is_none_or(|_| !me.shares_goal_with(other))
                    && !me.heads_for(other)
            {
                let ends = [other.position.xz() - at; 2];
                let radius = other.radius;
                barrier.add(Capsule { ends, radius }, me.radius * BERTH);
            }
        });
        tick.crowd.edges_near(me, range, |obstacle, edge| {
            // One that moves is passed where it will be, and one that runs ahead not at all.
            let time = (edge.nearest().length() / self.settings.speed).min(1.0);
            if obstacle.velocity.dot(ahead) < self.settings.speed * 0.75 {
                barrier.add(edge.seen_from(-obstacle.velocity * time), radius * BERTH);
            }
        });
        let stop_distance = self.settings.stop_distance;
        let mut free = match last {
            true => distance - stop_distance,
            false => distance.max(radius * 2.0).min(left - stop_distance),
        };
        if sees_line {
            let full = self.radius_of_pile(me, at + ahead * left, left, tick);
            let has_looked_enough = self.avoidance.circled > (full + radius * 3.0) * 4.0;
            let hit = barrier.first_hit(ahead, free).map_or(0.0, |hit| hit.1);
            self.avoidance.has_no_better_place = has_looked_enough || left - hit <= full;
            free = if has_looked_enough {
                0.0
            } else {
                free.min(left - full)
            };
        }
        let free = free.min(range);
        if barrier.first_hit(ahead, free).is_none() {
            return self.avoidance.detour.clear();
        }
        if sees_line {
            self.avoidance.circled += self.settings.speed * LOOK_INTERVAL;
        }
        let has_room_to = |point| tick.has_room_for(self.placement.flat_to_map(point), radius);
        (self.avoidance.detour).choose(&barrier, (way, free), radius, has_room_to);
        self.avoidance.has_no_better_place |= self.avoidance.detour.is_shut;
    }

    /// How far from the goal the outermost of those who wait there would stand, if they stood close.
    fn radius_of_pile(&self, me: &Body, goal: Vec2, distance: f32, tick: &Tick) -> f32 {
        /// The share of the ground that they cover then.
        const DENSITY: f32 = 0.55;
        let mut area = 0.0;
        (tick.crowd).bodies_near(
            me,
            (goal, distance + me.radius * 4.0),
            usize::MAX,
            |other| {
                if self.waits_with(me, other) {
                    area += other.radius * other.radius;
                }
            },
        );
        let stop_distance = self.settings.stop_distance.max(self.reach);
        let hollow = (stop_distance - me.radius).max(0.0);
        let ring = (stop_distance + me.radius).powi(2) - hollow * hollow;
        // The ring of those who are in reach fills up first.
        match hollow > 0.0 && area < ring * 0.62 {
            true => stop_distance,
            false => (hollow * hollow + area / DENSITY).sqrt() + me.radius,
        }
    }

    /// Bends `wanted` around its nearest neighbours and the walls. It is `is_resting` when it has
    /// got where it was going.
    #[inline]
    pub(super) fn pass(&mut self, wanted: Vec2, role: Role, tick: &mut Tick) -> Passage {
        let body = self.body_in(tick);
        let leader = self.leader.as_mut().map(|seen| {
            let moved =
                (seen.now.position - std::mem::replace(&mut seen.before, seen.now.position)).xz();
            let velocity = (moved / tick.delta).clamp_length_max(self.settings.speed * 2.0);
            seen.velocity = seen.velocity.lerp(velocity, (tick.delta * 15.0).min(1.0));
            Body {
                position: seen.now.position - Vec3::Y * 0.5,
                height: 1.5,
                radius: seen.now.radius,
                claim: seen.velocity,
                ..Body::default()
            }
        });
        let walker = Walker {
            body,
            rank: self.avoidance.own_rank,
            wanted: self.placement.flat_to_world(wanted),
            speed: self.settings.speed,
            delta: tick.delta,
            is_solid: tick.solid,
            last_velocity: self.placement.flat_to_world(self.velocity.xz()),
            last_swerve: self.avoidance.swerve,
            squeezes: self.avoidance.squeeze_for > 0.0,
            follows: role.follows,
            yields: role.yields,
            leader,
        };
        let (crowd, placement, radius) = (tick.crowd, &self.placement, body.radius);
        let mut walls = GroundWalls {
            tick,
            placement,
            radius,
        };
        let mut passage = crowd.pass(&walker, &mut walls);
        passage.velocity = passage.velocity.map(|it| placement.flat_to_map(it));
        let avoidance = &mut self.avoidance;
        (avoidance.swerve, avoidance.pushed) = (passage.swerve, passage.pushed);
        avoidance.claim = wanted + placement.flat_to_map(passage.swerve);
        self.change_mood(&passage, role, tick);
        passage
    }

    #[inline]
    fn change_mood(&mut self, passage: &Passage, role: Role, tick: &Tick) {
        let (me, headway) = (&mut self.avoidance, &mut self.headway);
        me.failed_for -= tick.delta;
        me.courteous_for -= tick.delta;
        me.impatient_for -= tick.delta;
        me.squeeze_for -= tick.delta;
        if let Some(held_for) = passage.queue_held_for {
            headway.blocked_for = headway.blocked_for.min(held_for + tick.delta);
        }
        if passage.pushed.is_some() && (role.is_resting || me.courteous_for > 0.0) {
            me.courteous_for = COURTESY;
        }
        let is_first = passage.queue_held_for.is_none() && passage.is_behind_walker;
        if is_first && headway.held_for > PATIENCE_AS_FIRST && me.failed_for < -PATIENCE_AS_FIRST {
            (me.failed_for, me.impatient_for) = (TURN_OF_OTHERS, 0.0);
            me.detour.change_side();
        }
        if headway.no_gain_for > PATIENCE_IN_TRAFFIC {
            me.impatient_for = PATIENCE_IN_TRAFFIC * 0.25;
        }
        let must_squeeze = headway.held_for > PATIENCE_BEFORE_SQUEEZING || me.squeeze_for > 0.0;
        if must_squeeze && passage.is_behind_stander && !tick.solid && !role.is_resting {
            me.squeeze_for = 0.2;
        }
        let (tier, distance) = if role.is_resting || me.courteous_for > 0.0 {
            (Tier::Resting, me.distance_left)
        } else if me.failed_for > 0.0 {
            (Tier::Failed, me.failed_for)
        } else if me.impatient_for > 0.0 && self.status != Status::Stuck {
            (Tier::Impatient, me.distance_left)
        } else if self.status == Status::Stuck {
            (Tier::Failed, me.distance_left + TURN_OF_OTHERS)
        } else {
            (Tier::Walking, me.distance_left)
        };
        me.own_rank = Rank::new(tier, distance, self.id);
    }
}

/// What a mover is doing, as far as its neighbours care.
#[derive(Clone, Copy)]
pub(super) struct Role {
    /// It has got where it was going.
    pub is_resting: bool,
    pub follows: bool,
    /// It gives way to others than its leader.
    pub yields: bool,
}

impl Role {
    pub fn of(goal: Goal, is_resting: bool) -> Self {
        Self {
            is_resting,
            follows: matches!(goal, Goal::Target(..)),
            yields: true,
        }
    }
}
