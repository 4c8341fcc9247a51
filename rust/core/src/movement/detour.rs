//! Finding the way round what will not move: parked movers and obstacles.

use glam::Vec2;

use super::crowd::Capsule;

/// Bounds the work of one sweep. Each step passes at least one body.
const MOST_STEPS: usize = 32;
/// A way that leaves farther round than this, in radians, leads nowhere.
const WIDEST_TURN: f32 = 4.4;
/// It aims this many radians past an edge, so that rounding does not count as meeting it.
const PAST_THE_EDGE: f32 = 0.02;

/// After both sides have led nowhere, it stops pacing between them.
const MOST_DEAD_ENDS: u8 = 2;

/// What stands in the way, seen from the mover and grown by its radius.
#[derive(Default)]
pub(super) struct Barrier(Vec<Capsule>);

impl Barrier {
    /// The mover needs `room` between its centre and `thing`.
    pub fn add(&mut self, thing: Capsule, room: f32) {
        // One that is too near already must not come nearer.
        let radius = (thing.radius + room).min(thing.nearest().length() * 0.999);
        self.0.push(Capsule { radius, ..thing });
    }

    /// The first thing along `direction` within `distance`, and how far it is.
    pub fn first_hit(&self, direction: Vec2, distance: f32) -> Option<(&Capsule, f32)> {
        let hits = self.0.iter().map(|it| (it, it.entry(direction)));
        (hits.filter(|hit| hit.1 < distance)).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Turns from `direction` toward `side` (1 or -1) until the view passes the edge of everything
    /// that hangs together with the first hit. Returns the point beside that edge.
    fn edge(&self, mut direction: Vec2, mut distance: f32, side: f32, radius: f32) -> Option<Vec2> {
        let (mut turned, mut edge) = (0.0, Vec2::ZERO);
        for _ in 0..MOST_STEPS {
            let Some((thing, _)) = self.first_hit(direction, distance) else {
                return Some(edge);
            };
            let tangent = |center: Vec2| {
                let spread = (thing.radius / center.length()).min(1.0).asin();
                let length = (center.length_squared() - thing.radius * thing.radius).max(0.0);
                (direction.angle_to(center) * side + spread, length.sqrt())
            };
            let [a, b] = thing.ends.map(tangent);
            let (turn, length) = if a.0 > b.0 { a } else { b };
            let turn = turn.max(0.0) + PAST_THE_EDGE;
            turned += turn;
            if turned > WIDEST_TURN {
                break;
            }
            direction = Vec2::from_angle(turn * side).rotate(direction);
            (edge, distance) = (direction * (length + radius * 0.5), length + radius);
        }
        None
    }
}

/// The way round that a mover has chosen. It keeps to one side, or it would dither in a pocket.
#[derive(Default)]
pub(super) struct Detour {
    /// 1 or -1, or 0 before it has chosen.
    side: f32,
    /// The looks since the way was last blocked.
    clear_looks: u8,
    /// How often it has had to turn back since the way was last clear.
    dead_ends: u8,
    /// It has changed sides after being wedged. Doing so again and again would hide that it is stuck.
    has_retried: bool,
    /// It is global.
    pub direction: Option<Vec2>,
    /// The way is blocked, and walls shut both sides.
    pub is_shut: bool,
}

impl Detour {
    pub fn clear(&mut self) {
        self.clear_looks = self.clear_looks.saturating_add(1);
        (self.direction, self.is_shut) = (None, false);
        if self.clear_looks > 3 {
            (self.side, self.dead_ends, self.has_retried) = (0.0, 0, false);
        }
    }

    pub fn change_side(&mut self) {
        self.side = -self.side;
    }

    /// The side that looked open was too narrow for the body, so earlier dead ends prove little.
    pub fn try_other_side(&mut self) {
        if !std::mem::replace(&mut self.has_retried, true) {
            self.change_side();
            self.dead_ends = 0;
        }
    }

    /// Chooses a direction that passes `barrier`, which is hit within `distance` on the way to
    /// `destination`. `has_room_to` tells whether walls allow a walk to a point and past it.
    pub fn choose(
        &mut self,
        barrier: &Barrier,
        (destination, distance): (Vec2, f32),
        radius: f32,
        mut has_room_to: impl FnMut(Vec2) -> bool,
    ) {
        let ahead = destination.normalize_or_zero();
        let mut way = |side: f32| {
            let edge = barrier.edge(ahead, distance, side, radius)?;
            has_room_to(edge).then_some((side, edge))
        };
        let length = |way: &(f32, Vec2)| way.1.length() + way.1.distance(destination);
        let way = match self.side {
            0.0 => ([way(1.0), way(-1.0)].into_iter().flatten())
                .min_by(|a, b| length(a).total_cmp(&length(b))),
            side => way(side).or_else(|| way(-side)),
        };
        let turns_back = way.is_some_and(|way| way.0 == -self.side);
        self.dead_ends = self.dead_ends.saturating_add(turns_back.into());
        let way = way.filter(|_| self.dead_ends < MOST_DEAD_ENDS);
        self.side = way.map_or(self.side, |way| way.0);
        self.direction = way.and_then(|way| way.1.try_normalize());
        (self.is_shut, self.clear_looks) = (way.is_none(), 0);
    }
}
