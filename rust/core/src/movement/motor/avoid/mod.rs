//! A motor's part in avoidance: its rank, and its step among its neighbours.

mod gather;
mod look;
mod mood;
mod plugs;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::clearing::Clearing;
use super::{Motor, PATIENCE_IN_LINE};
use crate::movement::crowd::{Body, Leader, Passage, Rank, Tier, Walker, Walls};
use crate::movement::{Goal, Settings, Tick};
use crate::nav::level::Placement;
use look::Outlook;

/// Seconds for which it trusts a wall that it has felt. It stops touching a wall that it knows of.
const WALL_MEMORY: f32 = 1.5;

/// It is hemmed in when it gets on at less than this share of its pace.
const HEMMED_IN: f32 = 0.8;
/// A wall turns a walk at its full pace, unless that meets it within this sine of a right angle.
const SQUARE_ON: f32 = 0.08;

/// What a motor keeps between ticks. Directions are in its own coordinates unless they say so.
#[derive(Default)]
pub(super) struct Avoidance {
    pub claim: Vec2,
    /// It is global.
    swerve: Vec2,
    outlook: Outlook,
    entry: Option<gather::Entry>,
    felt_wall: Option<Box<FeltWall>>,
    /// Its neighbours, or the walls beside them, have slowed its last step.
    is_hemmed_in: bool,
    own_rank: Rank,
    /// See [`Body::turn`].
    turn: f32,
    /// See [`Passage::alone_for`].
    alone_for: Option<f32>,
    pushed: Option<(Rank, u32)>,
    /// The length of the rest of its way.
    pub distance_left: f32,
    /// The seconds that are left of each of these moods.
    failed_for: f32,
    breaks_out_for: f32,
    courteous_for: f32,
    squeeze_for: f32,
    deadlocked_for: f32,
    retreats_for: f32,
    /// The seconds that it has lost in traffic of late, and those since that made it impatient.
    delay: f32,
    impatient_for: f32,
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
        self.entry = None;
    }

    /// The seconds for which those who have arrived must hold it before it joins them.
    pub fn patience_at_goal(&self) -> f32 {
        self.outlook.urge.patience()
    }

    /// Drops all but its moods.
    pub fn rest(&mut self) {
        (self.claim, self.outlook) = (Vec2::ZERO, Outlook::default());
        (self.delay, self.impatient_for) = (0.0, 0.0);
        (self.own_rank, self.pushed) = (Rank::default(), None);
    }

    pub fn is_squeezing(&self) -> bool {
        self.squeeze_for > 0.0
    }

    pub fn stand(&mut self) {
        (self.claim, self.swerve) = (Vec2::ZERO, Vec2::ZERO);
        self.outlook.course = Vec2::ZERO;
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
        (body.course, body.turn) = (self.outlook.course, self.turn);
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
    settings: &'a Settings,
    clearing: &'a mut Clearing,
}

impl Walls for GroundWalls<'_, '_> {
    #[inline]
    fn slide(&mut self, velocity: Vec2) -> Vec2 {
        if self.clearing.holds(self.settings, self.tick) {
            return velocity;
        }
        let velocity = flat(self.placement.flat_to_map(velocity));
        let allowed = self
            .tick
            .within_bounds(velocity, self.settings.radius, true);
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

    /// Whether it moves, with others within its reach.
    pub(in crate::movement) fn is_jostling(&self) -> bool {
        self.settings.keep_apart
            && self.velocity != Vec3::ZERO
            && self.avoidance.alone_for.is_none()
    }

    /// Whether it has walked without headway for longer than a free walker ever does.
    pub(in crate::movement) fn is_hindered(&self) -> bool {
        self.headway.held_for > PATIENCE_IN_LINE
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

    /// A crowd can press it behind a door post. It then needs the room along the wall, and not the
    /// room toward its aim.
    #[inline]
    pub(super) fn along_walls(&mut self, wanted: Vec2, tick: &mut Tick) -> Option<Vec2> {
        if !self.avoidance.is_hemmed_in {
            return None;
        }
        let mut slid = (tick.within_bounds(flat(wanted), self.settings.radius, true)).xz();
        if let Some(wall) = self.avoidance.felt_wall.as_ref() {
            let normal = self.placement.flat_to_map(wall.normal);
            let gap = wall
                .normal
                .dot(self.placement.to_world(tick.position).xz() - wall.place);
            slid -= normal * (slid.dot(normal) + gap.max(0.0) / tick.delta).min(0.0);
        }
        if slid.dot(wanted) < wanted.length_squared() * 0.5 {
            self.pilot.meet_wall();
        }
        Some((slid / SQUARE_ON).clamp_length_max(wanted.length()))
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
        let alone_for = self.avoidance.alone_for.map(|it| it - tick.delta);
        let passage = match alone_for {
            Some(0.0..) => Passage {
                alone_for,
                ..Passage::default()
            },
            _ => self.ask_crowd(wanted, role, tick),
        };
        let avoidance = &mut self.avoidance;
        avoidance.is_hemmed_in = (passage.velocity)
            .is_some_and(|it| it.dot(wanted) < wanted.length_squared() * HEMMED_IN);
        avoidance.alone_for = passage.alone_for;
        (avoidance.swerve, avoidance.pushed) = (passage.swerve, passage.pushed);
        avoidance.claim = match passage.pushed {
            Some(_) => wanted + self.placement.flat_to_map(passage.swerve),
            None => wanted,
        };
        self.change_mood(&passage, role, tick);
        passage
    }

    fn ask_crowd(&mut self, wanted: Vec2, role: Role, tick: &mut Tick) -> Passage {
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
            retreats: self.avoidance.retreats_for > 0.0,
            follows: role.follows,
            yields: role.yields,
            leader,
            was_alone: self.avoidance.alone_for.is_some(),
            ignored_layers: self.avoidance.ignored_layers,
        };
        let (crowd, placement) = (tick.crowd, &self.placement);
        let mut walls = GroundWalls {
            tick,
            placement,
            settings: &self.settings,
            clearing: &mut self.clearing,
        };
        let mut passage = crowd.pass(&walker, &mut walls);
        passage.velocity = passage.velocity.map(|it| placement.flat_to_map(it));
        passage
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
