//! A motor's part in avoidance: its rank, and its step among its neighbours.

mod look;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Motor;
use crate::movement::crowd::{Body, Leader, Passage, Rank, Tier, Walker, Walls};
use crate::movement::{Goal, Status, Tick};
use crate::nav::level::Placement;
use look::Outlook;

/// Seconds that the first in a jam may be held, and that it then lets others try.
const PATIENCE_AS_FIRST: f32 = 0.6;
const TURN_OF_OTHERS: f32 = 1.5;
/// Seconds without getting nearer after which it goes before all who have not waited as long.
const PATIENCE_IN_TRAFFIC: f32 = 12.0;
/// Seconds that it fails to give way before it breaks out, and that it then goes before all.
const PATIENCE_IN_A_CORNER: f32 = 0.4;
const BREAKOUT_TIME: f32 = 2.0;
/// Seconds that a body is held by one who stands before it tries the other way round.
const PATIENCE_WHEN_WEDGED: f32 = 0.8;
/// A plain node passes through those who stand as a last resort: after this many seconds when they
/// leave no way round, when nothing around it moves, and when it moves but gets no nearer.
const PATIENCE_BEFORE_SQUEEZING: f32 = 0.7;
const PATIENCE_WHEN_BLOCKED: f32 = 1.6;
const LONGEST_DELAY: f32 = 14.0;
/// Seconds after it was last pushed from its place in which it still yields to everyone.
const COURTESY: f32 = 1.0;

/// Seconds for which it trusts a wall that it has felt. It stops touching a wall that it knows of.
const WALL_MEMORY: f32 = 1.5;

/// Seconds without headway after which it claims the way that the walls leave it.
const HELD_AT_WALL: f32 = 0.4;

/// A plain node passes through those who come the other way after this many seconds in which a jam
/// has not moved, or after losing this many in traffic.
const DEADLOCK: f32 = 3.0;
const LONGEST_JAM: f32 = 18.0;

/// A queue whose first has been held for this many seconds does not move.
const STALLED: f32 = 0.4;

/// What a motor keeps between ticks. Directions are in its own coordinates unless they say so.
#[derive(Default)]
pub(super) struct Avoidance {
    pub claim: Vec2,
    /// It is global.
    swerve: Vec2,
    outlook: Outlook,
    felt_wall: Option<Box<FeltWall>>,
    own_rank: Rank,
    pushed: Option<(Rank, u32)>,
    /// The length of the rest of its way.
    pub distance_left: f32,
    /// The seconds that are left of each of these moods.
    failed_for: f32,
    breaks_out_for: f32,
    courteous_for: f32,
    impatient_for: f32,
    squeeze_for: f32,
    deadlocked_for: f32,
    /// The seconds that it has lost in traffic of late.
    delay: f32,
    /// The seconds for which it has got nowhere as the first in a jam, and in a corner.
    first_for: f32,
    cornered_for: f32,
    /// The same behind one who stands.
    wedged_for: f32,
    /// The avoidance layers whose obstacles it does not mind.
    ignored_layers: u32,
}

impl Avoidance {
    /// For a new order.
    pub fn look_now(&mut self) {
        self.outlook.restart();
    }

    /// Whether it looks for a better place than the one behind those whom it touches.
    pub fn seeks_place(&self) -> bool {
        self.outlook.seeks_place
    }

    /// Drops all but its moods.
    pub fn rest(&mut self) {
        (self.claim, self.outlook, self.delay) = (Vec2::ZERO, Outlook::default(), 0.0);
        (self.own_rank, self.pushed) = (Rank::default(), None);
    }

    pub fn is_squeezing(&self) -> bool {
        self.squeeze_for > 0.0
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

/// Where physics has stopped the body at a wall. It is global.
struct FeltWall {
    place: Vec2,
    normal: Vec2,
    /// The seconds since then.
    age: f32,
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

    /// Chooses the avoidance layers whose obstacles it goes round. At first those are all.
    pub fn set_avoidance_mask(&mut self, mask: u32) {
        self.avoidance.ignored_layers = !mask;
    }

    /// Tells it that physics holds the body at a wall. A baked navigation mesh may reach nearer to a
    /// wall than a body can, and it must not count on stepping aside there. Both are global.
    pub fn feel_wall(&mut self, position: Vec3, normal: Vec3) {
        let (place, normal) = (position.xz(), normal.xz().normalize_or_zero());
        self.avoidance.felt_wall = Some(Box::new(FeltWall {
            place,
            normal,
            age: 0.0,
        }));
    }

    /// Its own body in this tick.
    #[inline]
    pub(super) fn body_in(&self, tick: &Tick) -> Body {
        self.body(self.placement.to_world(tick.position))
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
        let (at, felt_wall) = (body.position.xz(), &mut self.avoidance.felt_wall);
        felt_wall.take_if(|wall| {
            // A wall that its way leads into has probably ended, as at a door post.
            let way = self.placement.flat_to_world(wanted).normalize_or_zero();
            let reach = match way.dot(wall.normal) < -0.4 {
                true => 0.3,
                false => 2.0,
            };
            wall.age += tick.delta;
            wall.place.distance(at) > body.radius * reach || wall.age > WALL_MEMORY
        });
        let walker = Walker {
            felt_wall: (felt_wall.as_ref()).map(|it| (it.normal, it.normal.dot(at - it.place))),
            body,
            rank: self.avoidance.own_rank,
            wanted: self.placement.flat_to_world(wanted),
            speed: self.settings.speed,
            delta: tick.delta,
            is_solid: tick.solid,
            last_velocity: self.placement.flat_to_world(self.velocity.xz()),
            last_swerve: self.avoidance.swerve,
            stop_distance: self.settings.stop_distance,
            squeezes: self.avoidance.squeeze_for > 0.0,
            is_deadlocked: self.avoidance.deadlocked_for > 0.0,
            follows: role.follows,
            yields: role.yields,
            leader,
            ignored_layers: self.avoidance.ignored_layers,
        };
        let (crowd, placement, radius) = (tick.crowd, &self.placement, body.radius);
        let mut walls = GroundWalls {
            tick,
            placement,
            radius,
        };
        let mut passage = crowd.pass(&walker, &mut walls);
        passage.velocity = passage.velocity.map(|it| placement.flat_to_map(it));
        // Held at a door post, it needs the room along the wall and not the room toward its aim.
        let mut way = wanted;
        if self.headway.held_for > HELD_AT_WALL
            && passage.pushed.is_none()
            && passage.velocity.is_some()
        {
            let along_wall = tick.within_bounds(flat(wanted), radius, true).xz();
            way = along_wall
                .try_normalize()
                .map_or(wanted, |it| it * wanted.length());
        }
        let avoidance = &mut self.avoidance;
        (avoidance.swerve, avoidance.pushed) = (passage.swerve, passage.pushed);
        avoidance.claim = match passage.pushed {
            Some(_) => wanted + placement.flat_to_map(passage.swerve),
            None => way,
        };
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
        me.deadlocked_for -= tick.delta;
        let is_slow = passage.waits_for_stranger && headway.no_gain_for > 0.25;
        me.delay = (me.delay + tick.delta * if is_slow { 1.0 } else { -0.3 }).max(0.0);
        let is_hopeless = headway.blocked_for > DEADLOCK || me.delay > LONGEST_JAM;
        if !tick.solid && !role.is_resting && passage.is_behind_walker && is_hopeless {
            me.deadlocked_for = 0.4;
        }
        if let Some(held_for) = passage.queue_held_for {
            headway.blocked_for = headway.blocked_for.min(held_for + tick.delta);
            if held_for < STALLED {
                headway.wait_in_queue(tick.delta);
            }
        }
        if passage.pushed.is_some()
            && passage.waits_for_stranger
            && (role.is_resting || me.courteous_for > 0.0)
        {
            me.courteous_for = COURTESY;
        }
        let is_first = passage.queue_held_for.is_none() && passage.is_behind_walker;
        let is_held = headway.held_for > 0.25;
        me.first_for = if is_held {
            me.first_for + f32::from(is_first) * tick.delta
        } else {
            0.0
        };
        if me.first_for > PATIENCE_AS_FIRST {
            (me.failed_for, me.impatient_for, me.breaks_out_for) = (TURN_OF_OTHERS, 0.0, 0.0);
            me.first_for = 0.0;
            me.outlook.detour.change_side();
        }
        let is_wedged = tick.solid && is_held && passage.is_behind_stander;
        me.wedged_for = if is_wedged {
            me.wedged_for + tick.delta
        } else {
            0.0
        };
        if me.wedged_for > PATIENCE_WHEN_WEDGED {
            me.wedged_for = 0.0;
            me.outlook.detour.try_other_side();
        }
        me.breaks_out_for -= tick.delta;
        let is_stalled = passage.queue_held_for.is_some_and(|it| it > STALLED);
        let change = if passage.is_cornered && is_held && is_stalled {
            1.0
        } else {
            -0.5
        };
        me.cornered_for = (me.cornered_for + change * tick.delta).max(0.0);
        if me.cornered_for > PATIENCE_IN_A_CORNER {
            (me.cornered_for, me.breaks_out_for) = (0.0, BREAKOUT_TIME);
        }
        if passage.waits_for_stranger && headway.no_gain_for > PATIENCE_IN_TRAFFIC {
            me.impatient_for = PATIENCE_IN_TRAFFIC * 0.25;
        }
        if !tick.solid && !role.is_resting && passage.is_behind_stander {
            let patience = match me.outlook.detour.is_shut {
                true => PATIENCE_BEFORE_SQUEEZING,
                false => PATIENCE_WHEN_BLOCKED,
            };
            let has_waited = headway.blocked_for > patience || headway.no_gain_for > LONGEST_DELAY;
            if has_waited || me.squeeze_for > 0.0 {
                me.squeeze_for = 0.2;
            }
        }
        let (tier, distance) = if role.is_resting || me.courteous_for > 0.0 {
            (Tier::Resting, me.distance_left)
        } else if me.breaks_out_for > 0.0 {
            (Tier::Cornered, me.distance_left)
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
