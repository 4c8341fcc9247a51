//! One tick among the nearest neighbours: touching nobody, and clearing the way for higher ranks.

use glam::{Vec2, Vec3Swizzles};
use smallvec::SmallVec;

use super::limits::{Limit, Limits, nearest_allowed};
use super::{Body, Crowd, Layers, Line, LineEnd, Rank, Stance, Tier};

/// Bounds the work when a thousand bodies are spawned on one spot.
const MOST_NEIGHBOURS: usize = 24;
/// A neighbour matters within this many radii, or within two steps if those are longer.
const NOTICE: f32 = 0.6;
/// The share of the gap to a neighbour that it may close in a tick. The other has the other half.
const SHARE_OF_GAP: f32 = 0.5;
/// Solid bodies keep this much more than their radii apart, since physics shakes those that touch.
const SOLID_SIZE: f32 = 1.02;
/// Plain nodes may brush each other.
const PLAIN_SIZE: f32 = 0.96;
/// They turn their shoulders, as it were, while they get past each other.
const PASSING_SIZE: f32 = 0.88;
/// Two within this share of their radii stand in one line.
const IN_TOUCH: f32 = 0.25;
/// Below this share of their radii two are in a heap, and may move any way that gets them out.
const DEEP: f32 = -0.15;
/// The share of an overlap that each body undoes in a second.
const FIRMNESS: f32 = 15.0;
/// Seconds ahead that it clears the way.
const FORESIGHT: f32 = 0.06;
/// The room that it gives to one who is held up, as a share of their radii.
const ELBOW_ROOM: f32 = 0.6;
/// Seconds that another is held before one who walks over its goal gives way to it.
const PATIENCE_AT_GOAL: f32 = 0.5;
/// One who is alone looks this many radii farther, to know for how long it will be.
const LOOKOUT: f32 = 2.0;
/// It counts on that for at most these seconds, since bodies are also spawned and thrown.
const LONGEST_ALONE: f32 = 0.1;
/// The seconds in which it follows a change in what the others ask of it.
const EASING: f32 = 0.03;

/// The walls around a mover. Velocities are global.
pub(crate) trait Walls {
    /// What is left of `velocity` after sliding along them for a tick.
    fn slide(&mut self, velocity: Vec2) -> Vec2;
}

/// What a mover asks of the crowd in one tick. All of it is global.
pub(crate) struct Walker {
    pub body: Body,
    /// The rank that it has when nobody pushes it.
    pub rank: Rank,
    pub wanted: Vec2,
    pub speed: f32,
    pub delta: f32,
    pub is_solid: bool,
    pub last_velocity: Vec2,
    /// See [`Passage::swerve`].
    pub last_swerve: Vec2,
    pub stop_distance: f32,
    /// It passes through those who stand and will not move.
    pub squeezes: bool,
    /// It passes through those who come the other way.
    pub is_deadlocked: bool,
    /// Stepping aside has led it into a corner, so it backs off along the other's way.
    pub retreats: bool,
    /// Its goal is a body, which it must not push.
    pub follows: bool,
    /// It gives way to others than its leader.
    pub yields: bool,
    pub leader: Option<Body>,
    /// Nobody was near in its last tick.
    pub was_alone: bool,
    /// The avoidance layers whose obstacles it does not mind.
    pub ignored_layers: u32,
    /// The normal of a wall that physics has shown it, and the gap to that wall.
    pub felt_wall: Option<(Vec2, f32)>,
}

/// The answer of [`Crowd::pass`].
#[derive(Default)]
pub(crate) struct Passage {
    /// `None` when nobody is near, so that only the walls have a say.
    pub velocity: Option<Vec2>,
    /// Nobody is near, or can come near within these seconds.
    pub alone_for: Option<f32>,
    /// What giving way adds to the wanted velocity.
    pub swerve: Vec2,
    /// The rank that it takes on, and the id of the neighbour that it has it from.
    pub pushed: Option<(Rank, u32)>,
    /// The first place among those whom it touches, for each [`LineEnd`].
    pub places_ahead: [Option<u16>; 3],
    /// The least [`Body::held_for`] of those whom it waits for.
    pub queue_held_for: Option<f32>,
    /// The earliest [`Body::turn`] that those behind it give it.
    pub turn: Option<f32>,
    pub is_behind_walker: bool,
    pub is_behind_stander: bool,
    /// It waits for one who has another goal. Among those with one goal, the nearest goes first.
    pub waits_for_stranger: bool,
    /// What will not move keeps it from giving way.
    pub is_cornered: bool,
    /// How far it is from the body on its goal, if it touches that.
    pub goal_touched_at: Option<f32>,
}

impl Passage {
    pub fn line_ahead(&self, end: LineEnd) -> Option<Line> {
        self.places_ahead[end as usize].map(|place| Line { end, place })
    }
}

/// A neighbour's wish that it move.
#[derive(Clone, Copy)]
struct Demand {
    limit: Limit,
    claim: Vec2,
    course: Vec2,
    rank: Rank,
    id: u32,
}

/// What the neighbours add up to.
#[derive(Default)]
struct Neighbours {
    /// The limits of what will not move: walls, obstacles and those who stand.
    fixed: Limits,
    moving: Limits,
    demands: SmallVec<[Demand; 8]>,
    overlap: Vec2,
}

impl Crowd {
    /// Bends the walker's wanted velocity around its nearest neighbours.
    pub(crate) fn pass(&self, me: &Walker, walls: &mut impl Walls) -> Passage {
        let (mut passage, mut near) = (Passage::default(), Neighbours::default());
        let notice = (me.body.radius * NOTICE).max(me.speed * me.delta / SHARE_OF_GAP);
        let (at, reach) = (me.body.position.xz(), me.body.radius + notice);
        let lookout = me.body.radius * LOOKOUT * f32::from(me.was_alone);
        let mut spare = if me.leader.is_some() { -1.0 } else { lookout };
        self.bodies_near(&me.body, (at, reach + lookout), MOST_NEIGHBOURS, |other| {
            let beyond = at.distance(other.position.xz()) - other.radius - reach;
            spare = spare.min(beyond);
            if beyond <= 0.0 {
                near.add_body(me, other, &mut passage);
            }
        });
        if !self.obstacles.is_empty() {
            self.edges_near(
                &me.body,
                me.ignored_layers,
                reach + lookout,
                |obstacle, edge| {
                    if !matches!(obstacle.layers, Layers::Physics(_)) {
                        spare = -1.0;
                        near.add_edge(me, edge.nearest(), edge.radius, obstacle.velocity);
                    }
                },
            );
        }
        if let Some(leader) = &me.leader {
            near.add_leader(me, leader);
        }
        let is_free = near.fixed.is_empty() && near.moving.is_empty() && near.demands.is_empty();
        if is_free && near.overlap == Vec2::ZERO && me.last_swerve == Vec2::ZERO {
            let closing = me.speed + me.speed.max(self.highest_speed);
            passage.alone_for = (spare >= 0.0).then(|| (spare / closing).min(LONGEST_ALONE));
            return passage;
        }
        near.fixed.extend(me.felt_wall.map(|(normal, gap)| Limit {
            normal,
            least: gap.max(0.0) * (-SHARE_OF_GAP / me.delta),
        }));
        let push = near.overlap * FIRMNESS.min(0.4 / me.delta);
        let wanted = (me.wanted + push).clamp_length_max(me.speed);
        let swerve = near.give_way(me, wanted, walls, &mut passage) - me.wanted;
        passage.swerve = match swerve.distance_squared(me.last_swerve) < me.speed * me.speed * 1e-3
        {
            true => swerve,
            false => me.last_swerve.lerp(swerve, me.delta / (EASING + me.delta)),
        };
        let claim = (me.wanted + passage.swerve).clamp_length_max(me.speed);
        passage.velocity = Some(near.keep_clear(me, claim, walls));
        passage
    }
}

impl Neighbours {
    #[inline]
    fn add_body(&mut self, me: &Walker, other: &Body, passage: &mut Passage) {
        let apart = (me.body.position - other.position).xz();
        let (distance, radii) = (apart.length(), me.body.radius + other.radius);
        let away = match distance > radii * 1e-3 {
            true => apart / distance,
            false => scatter(me.body.id, other.id),
        };
        let is_passing = me.wanted.dot(other.claim) < 0.0
            || other.rank.is_borrowed()
            || me.body.rank.is_borrowed();
        let size = match (me.is_solid, is_passing) {
            (true, _) => SOLID_SIZE,
            (false, true) => PASSING_SIZE,
            (false, false) => PLAIN_SIZE,
        };
        let gap = distance - radii * size;
        let (touches, is_ahead) = (gap < radii * IN_TOUCH, me.wanted.dot(away) < 0.0);
        let is_fellow = me.body.shares_goal_with(other);
        let is_goal = me.body.heads_for(other);
        if is_goal && gap < radii * 0.05 {
            passage.goal_touched_at = Some(distance);
        }
        let line = match !me.follows && me.body.is_kept_from_goal_by(other, me.stop_distance) {
            true => Some(Line::first(LineEnd::Goal)),
            false => other.line.filter(|_| is_fellow),
        };
        if let Some(line) = line.filter(|_| touches && (is_ahead || me.body.line.is_some())) {
            let best = &mut passage.places_ahead[line.end as usize];
            *best = Some(best.map_or(line.place, |best| best.min(line.place)));
        }
        // Those who wait at one goal make no room for each other, or they would never rest.
        let is_fixed = other.stance == Stance::Stands
            || (line.is_some() && !me.body.rank.is_borrowed())
            || (is_goal && me.follows);
        if touches && is_ahead {
            passage.is_behind_walker |= !is_fixed;
            passage.is_behind_stander |= other.stance == Stance::Stands;
        }
        let is_oncoming =
            other.stance == Stance::Walks && !is_fellow && me.wanted.dot(other.claim) <= 0.0;
        let is_in_its_way =
            me.is_deadlocked && is_oncoming || me.squeezes && other.stance == Stance::Stands;
        if is_in_its_way && line.is_none() && !is_goal {
            passage.is_behind_stander |= gap < 0.0 && is_ahead;
            return;
        }
        let lead = me.body.lead_over(other).filter(|_| !is_fellow);
        if let Some(lead) = lead.filter(|it| *it > 0.0) {
            passage.turn = Some((other.turn - lead).min(passage.turn.unwrap_or(f32::INFINITY)));
        }
        // The skin of a solid body is no overlap to undo.
        self.overlap += away * (radii * size.min(PLAIN_SIZE) * 0.98 - distance).max(0.0);
        if gap > radii * DEEP {
            let limits = if is_fixed {
                &mut self.fixed
            } else {
                &mut self.moving
            };
            limits.push(Limit {
                normal: away,
                least: gap.max(0.0) * (-SHARE_OF_GAP / me.delta),
            });
        }
        if other.rank <= me.rank || other.stance == Stance::Stands && other.claim == Vec2::ZERO {
            return;
        }
        let is_borrowed = other.rank.is_borrowed();
        let is_echo = is_borrowed
            && (other.pushed_by == me.body.id as u16 || other.rank.began_with(me.body.id));
        if is_echo {
            return;
        }
        let coming = other.claim.dot(away);
        if other.stance == Stance::Walks && (is_ahead || coming > 0.0) {
            let least = passage.queue_held_for.unwrap_or(f32::INFINITY);
            passage.waits_for_stranger |= !is_fellow;
            passage.queue_held_for = Some(least.min(other.held_for));
        }
        // A target makes no room for its follower. One who only passes over another's goal does.
        let is_its_goal = other.heads_for(&me.body)
            && (me.body.stance != Stance::Walks || other.held_for < PATIENCE_AT_GOAL);
        let has_no_say = !is_borrowed && ((is_fellow && me.body.line.is_some()) || is_its_goal);
        if coming > 0.0 && me.yields && !has_no_say {
            let elbow_room = radii * ELBOW_ROOM * (other.held_for * 4.0).min(1.0);
            let room = elbow_room + coming * me.delta / SHARE_OF_GAP;
            self.demands.push(Demand {
                limit: Limit {
                    normal: away,
                    least: coming + (room - gap.max(0.0)) / FORESIGHT.max(me.delta),
                },
                claim: other.claim,
                course: other.course,
                rank: other.rank,
                id: other.id,
            });
        }
    }

    fn add_edge(&mut self, me: &Walker, nearest: Vec2, radius: f32, velocity: Vec2) {
        let (away, distance) = (-nearest).normalize_and_length();
        let gap = distance - radius - me.body.radius;
        self.overlap += away * (-gap - me.body.radius * 0.05).max(0.0);
        self.fixed.push(Limit {
            normal: away,
            least: gap.max(0.0) * (-SHARE_OF_GAP / me.delta),
        });
        if velocity.dot(away) > 0.0 && me.yields {
            self.make_room_for(velocity, away, -gap.max(0.0) / FORESIGHT.max(me.delta));
        }
    }

    /// A leader whom it blocks has no velocity, so it also keeps a little room at all times.
    fn add_leader(&mut self, me: &Walker, leader: &Body) {
        let (away, distance) = (me.body.position - leader.position)
            .xz()
            .normalize_and_length();
        let gap = distance - leader.radius - me.body.radius;
        let is_coming = leader.claim.dot(away) > me.speed * 0.05;
        let room = me.body.radius * if is_coming { 1.5 } else { 0.2 };
        if (is_coming || gap < room) && me.body.is_level_with(leader.position.y, leader.height) {
            self.make_room_for(
                leader.claim,
                away,
                (room - gap) / (FORESIGHT * 2.0).max(me.delta),
            );
        }
    }

    fn make_room_for(&mut self, velocity: Vec2, away: Vec2, haste: f32) {
        self.demands.push(Demand {
            limit: Limit {
                normal: away,
                least: velocity.dot(away).max(0.0) + haste,
            },
            claim: velocity,
            course: Vec2::ZERO,
            rank: Rank::new(Tier::Unstoppable, 0.0, u32::MAX),
            id: u32::MAX,
        });
    }

    /// The velocity that meets the demands as far as walls allow, the highest rank's first.
    fn give_way(
        &mut self,
        me: &Walker,
        mut wanted: Vec2,
        walls: &mut impl Walls,
        passage: &mut Passage,
    ) -> Vec2 {
        let unmet = self.demands.iter().filter(|it| !it.limit.allows(wanted));
        let Some(&first) = unmet.max_by_key(|it| it.rank) else {
            return wanted;
        };
        let rank = first.rank.passed_on().max(me.rank);
        passage.pushed = Some((rank, first.id));
        self.demands.retain(|it| it.rank >= rank);
        (self.demands).sort_unstable_by_key(|it| std::cmp::Reverse(it.rank));
        // Backing straight off would keep it in the way for ever.
        let lane = first.claim.normalize_or_zero();
        if me.retreats && first.course.dot(lane) > 0.0 && wanted.dot(lane) <= 0.0 {
            wanted = first.course * me.speed;
        } else if wanted.dot(lane) <= 0.0 {
            let offset = lane.perp().dot(first.limit.normal);
            let urge = (first.limit.least - wanted.dot(first.limit.normal)).min(me.speed);
            wanted += lane.perp() * (offset - 0.02).signum() * urge;
            wanted = wanted.clamp_length_max(me.speed);
        }
        let mut claim = self.meet_demands(wanted, me.speed);
        for _ in 0..2 {
            let Some(wall) = feel_for_wall(me, claim, walls) else {
                break;
            };
            self.fixed.push(wall);
            claim = self.meet_demands(wanted, me.speed);
        }
        let needed = first.limit.least.min(me.speed);
        passage.is_cornered =
            needed > me.speed * 0.1 && claim.dot(first.limit.normal) < needed * 0.2;
        claim
    }

    fn meet_demands(&self, wanted: Vec2, speed: f32) -> Vec2 {
        let mut limits = Limits::from_slice(&self.fixed);
        let mut best = nearest_allowed(wanted, speed, &limits);
        for demand in &self.demands {
            let mut limit = demand.limit;
            limit.least = limit.least.min(speed * 0.9);
            // What it cannot do, it does as well as it can.
            let (mut met, mut unmet) = (best.dot(limit.normal), limit.least);
            for _ in 0..if limit.allows(best) { 0 } else { 5 } {
                match limit.nearest_on_edge(wanted, speed, &limits) {
                    Some(velocity) => (best, met) = (velocity, limit.least),
                    None => unmet = limit.least,
                }
                if met == unmet {
                    break;
                }
                limit.least = met.midpoint(unmet);
            }
            limit.least = met.min(demand.limit.least);
            limits.push(limit);
        }
        best
    }

    /// The velocity nearest to `claim` that runs into nothing.
    fn keep_clear(&mut self, me: &Walker, claim: Vec2, walls: &mut impl Walls) -> Vec2 {
        if claim == Vec2::ZERO {
            return claim;
        }
        let limits = &mut self.moving;
        limits.extend_from_slice(&self.fixed);
        // It comes to a stop before it goes back.
        if me.last_velocity.length_squared() > me.speed * me.speed * 1e-3 {
            limits.push(Limit {
                normal: me.last_velocity.normalize(),
                least: me.speed * -1e-4,
            });
        }
        let mut velocity = nearest_allowed(claim, me.speed, limits);
        let mut allowed = walls.slide(velocity);
        if allowed.distance_squared(velocity) <= me.speed * me.speed * 1e-4 {
            return allowed;
        }
        if let Some(wall) = feel_for_wall(me, velocity, walls) {
            limits.push(wall);
            velocity = nearest_allowed(claim, me.speed, limits);
            allowed = walls.slide(velocity);
        }
        let share = |limit: &Limit| {
            let (closing, least) = (allowed.dot(limit.normal), limit.least - me.speed * 0.02);
            if closing < least {
                least / closing
            } else {
                1.0
            }
        };
        allowed * limits.iter().map(share).fold(1.0, f32::min)
    }
}

/// The limit of the wall that `velocity` would soon run into.
fn feel_for_wall(me: &Walker, velocity: Vec2, walls: &mut impl Walls) -> Option<Limit> {
    let reach = (me.body.radius * 0.4 / me.delta).max(me.speed);
    let probe = velocity.try_normalize()? * reach;
    let allowed = walls.slide(probe);
    let (normal, depth) = (allowed - probe).normalize_and_length();
    // Physics stops a solid body a little before the ground does.
    let margin = if me.is_solid {
        me.body.radius * 0.04 / me.delta
    } else {
        0.0
    };
    let least = (allowed.dot(normal) + margin).min(0.0);
    (depth > reach * 0.01).then_some(Limit { normal, least })
}

/// Opposite directions for two bodies on the same spot.
fn scatter(me: u32, other: u32) -> Vec2 {
    let angle = (me.max(other) % 1024) as f32 * 2.4 + (me.min(other) % 1024) as f32 * 0.1;
    Vec2::from_angle(angle) * if me > other { 1.0 } else { -1.0 }
}
