//! What a mover's neighbours know of it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::nav::level::Placement;

/// Two are in one stream above this cosine between their courses.
const ONE_STREAM: f32 = 0.2;

/// One mover, as it was after its last step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    /// The middle of its feet.
    pub position: Vec3,
    pub height: f32,
    pub radius: f32,
    /// Tells it from the others.
    pub id: u32,
    /// The physics layers that it collides with.
    pub mask: u32,
    /// Where it is going, or went.
    pub(crate) goal: Vec2,
    /// The velocity that it would take if all who can made way.
    pub(crate) claim: Vec2,
    /// The direction in which its route leads over the next few steps, or zero.
    pub(crate) course: Vec2,
    /// The distance that its own rank goes by: the rest of its way, or less if it is ahead of one
    /// with a shorter way. In one stream, whoever is in front goes first.
    pub(crate) turn: f32,
    pub(crate) rank: Rank,
    /// The low bits of the id of the one whose rank it has taken on.
    pub(crate) pushed_by: u16,
    /// Seconds since it, or any whom it waits for, made headway.
    pub(crate) held_for: f32,
    pub(crate) line: Option<Line>,
    pub(crate) stance: Stance,
}

impl Body {
    /// This body in the world, if all but its position is in the coordinates of a map.
    pub(crate) fn placed(mut self, placement: &Placement) -> Self {
        self.claim = placement.flat_to_world(self.claim);
        self.course = placement.flat_to_world(self.course);
        if self.goal.is_finite() {
            self.goal = (placement.to_world(Vec3::new(self.goal.x, 0.0, self.goal.y))).xz();
        }
        self
    }

    /// The same body, when nothing moves it.
    pub fn frozen(self) -> Self {
        Self {
            claim: Vec2::ZERO,
            course: Vec2::ZERO,
            rank: Rank::default(),
            stance: Stance::Stands,
            ..self
        }
    }

    #[inline]
    pub(super) fn is_level_with(&self, bottom: f32, height: f32) -> bool {
        (bottom <= self.position.y + self.height) & (self.position.y <= bottom + height)
    }

    #[inline]
    pub(crate) fn shares_goal_with(&self, other: &Self) -> bool {
        let touching = self.radius + other.radius;
        self.goal.distance_squared(other.goal) < touching * touching
    }

    /// How far it is ahead of `other`, if both go the same way.
    #[inline]
    pub(super) fn lead_over(&self, other: &Self) -> Option<f32> {
        let apart = (self.position - other.position).xz();
        (self.course.dot(other.course) > ONE_STREAM)
            .then(|| apart.dot(self.course + other.course) * 0.5)
    }

    /// Whether `other` stands still where it would have to be to come within `reach` of its goal.
    #[inline]
    pub(crate) fn is_kept_from_goal_by(&self, other: &Self, reach: f32) -> bool {
        let room = (self.radius + other.radius - reach).max(0.0);
        other.stance == Stance::Stands
            && self.goal.distance_squared(other.position.xz()) < room * room
    }

    /// Whether `other` stands on its goal.
    #[inline]
    pub(crate) fn heads_for(&self, other: &Self) -> bool {
        self.goal.distance_squared(other.position.xz()) < other.radius * other.radius
    }
}

/// Someone whom a mover never stands in the way of. It need not be a mover.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leader {
    /// It is global.
    pub position: Vec3,
    pub radius: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Stance {
    /// It moves for nobody, so others go round it.
    #[default]
    Stands,
    /// It stands, but steps aside for those who pass.
    Yields,
    Walks,
}

/// A place among those who have come as near to one goal as they can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Line {
    pub end: LineEnd,
    /// How many others stand between it and the end.
    pub place: u16,
}

impl Line {
    pub fn first(end: LineEnd) -> Self {
        Self { end, place: 0 }
    }
}

/// What the first in a line stands at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LineEnd {
    Goal,
    /// The end of a partial path, such as a shut gate.
    DeadEnd,
    BreakableWall,
}

/// The coarse part of a [`Rank`], from the lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tier {
    /// It has got where it was going, and at most goes back there.
    Resting,
    /// It had the right of way and could not use it, so others get a turn.
    Failed,
    Walking,
    /// It has waited for others too long.
    Impatient,
    /// Walls keep it from giving way, so it must be let out.
    Cornered,
    /// It is on a link or between two cells, or it is no mover.
    Unstoppable,
}

/// Who goes first. No two movers have the same rank of their own.
///
/// From the highest bits, it holds the tier, the nearness to the goal, the id of the one whose rank
/// it first was, and how seldom it has been passed on since.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(u64);

impl Default for Rank {
    fn default() -> Self {
        Self(Self::FRESH)
    }
}

impl Rank {
    const FRESH: u64 = 0xff;
    const MOST_HANDS: u64 = 14;

    /// The one with less `distance` left goes first. Winning then raises a rank and giving way
    /// lowers it, so a dispute stays settled, and a whole stream follows its first through a door.
    #[inline]
    pub fn new(tier: Tier, distance: f32, id: u32) -> Self {
        let nearness = u64::from(!distance.max(0.0).to_bits());
        Self((tier as u64) << 56 | nearness << 24 | u64::from(id as u16) << 8 | Self::FRESH)
    }

    /// It wears out, or it would go round in a ring of neighbours for ever.
    pub fn passed_on(self) -> Self {
        match Self::FRESH - (self.0 & Self::FRESH) < Self::MOST_HANDS {
            true => Self(self.0 - 1),
            false => Self::default(),
        }
    }

    #[inline]
    pub fn is_borrowed(self) -> bool {
        self.0 & Self::FRESH != Self::FRESH
    }

    #[inline]
    pub fn began_with(self, id: u32) -> bool {
        (self.0 >> 8) as u16 == id as u16
    }
}
