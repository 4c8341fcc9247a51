//! Fitting a formation onto the ground.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::FRAC_PI_4;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, ivec2};
use rustc_hash::FxHashSet;

use super::formation::turned;
use crate::nav::ground::AgentGround;

/// A place that takes a longer walk than this many times its distance is behind a wall.
const LONGEST_DETOUR: f32 = 1.5;
/// A gap that leaves less than this many radii free beside a body is a doorway.
const DOORWAY_ROOM: f32 = 5.0;

/// Where a formation is to stand. Its `center` must be standable.
pub(super) struct Site<'a> {
    pub ground: &'a AgentGround,
    pub center: Vec3,
    pub forward: Vec2,
    pub spacing: f32,
}

impl Site<'_> {
    /// A place for each offset, all of which can be walked to from the centre. One that is in or
    /// behind a wall, or does not `suit`, moves to the nearest free ground within `reach`. If there
    /// is none, it is `None`.
    pub fn places(
        &self,
        offsets: &[Vec2],
        reach: f32,
        suits: &dyn Fn(Vec3) -> bool,
    ) -> Vec<Option<Vec3>> {
        let mut order = Vec::from_iter(0..offsets.len());
        order.sort_by_cached_key(|&index| offsets[index].length_squared().to_bits());
        let mut places = vec![None; offsets.len()];
        let mut reached = vec![(self.center, 0.0)];
        for &index in &order {
            let found = self.reach_offset(offsets[index], &reached);
            reached.extend(found);
            places[index] = found.map(|it| it.0).filter(|it| suits(*it));
        }
        let mut taken = Vec::from_iter(places.iter().flatten().copied());
        let first = order.first().map_or(Vec2::ZERO, |&index| offsets[index]);
        let origin = (first / self.spacing).fract_gl() * self.spacing;
        let mut spare = self.flood(origin, reach).take(offsets.len() * 20 + 100);
        let least_gap = (self.spacing * 0.75).max(self.ground.radius() * 2.05);
        for index in order {
            if places[index].is_none() {
                let is_free = |at: Vec3| {
                    taken
                        .iter()
                        .all(|it| it.distance_squared(at) >= least_gap * least_gap)
                };
                places[index] = spare.find(|at| is_free(*at) && suits(*at));
                taken.extend(places[index]);
            }
        }
        places
    }

    /// The place at `offset` and the length of the walk there, by way of those already `reached`.
    fn reach_offset(&self, offset: Vec2, reached: &[(Vec3, f32)]) -> Option<(Vec3, f32)> {
        let wanted = self.center + turned(offset, self.forward);
        let gap = |it: &&(Vec3, f32)| it.0.xz().distance_squared(wanted.xz()).to_bits();
        let &(neighbour, walk) = reached.iter().min_by_key(gap)?;
        let play = (self.spacing / 2.0 - self.ground.radius()).min(self.spacing * 0.25);
        let place = self.standable(wanted.with_y(neighbour.y), play)?;
        let walk = walk + neighbour.distance(place);
        let is_near = walk <= offset.length() * LONGEST_DETOUR + self.spacing;
        if is_near && self.ground.is_clear(neighbour, place) {
            return Some((place, walk));
        }
        (self.ground.is_clear(self.center, place)).then(|| (place, offset.length()))
    }

    fn standable(&self, point: Vec3, play: f32) -> Option<Vec3> {
        let place = self.ground.nearest_standable(point)?;
        (place.xz().distance(point.xz()) <= play).then_some(place)
    }

    /// The standable points of a lattice, in the order of the walk to them.
    fn flood(&self, origin: Vec2, reach: f32) -> impl Iterator<Item = Vec3> {
        let mut points = vec![(IVec2::ZERO, self.center)];
        let mut open = BinaryHeap::from([Reverse((0, 0))]);
        let mut seen = FxHashSet::default();
        std::iter::from_fn(move || {
            let Reverse((walk, index)) = open.pop()?;
            let (cell, from) = points[index];
            for next in (0..9).map(|it| cell + ivec2(it % 3 - 1, it / 3 - 1)) {
                if seen.contains(&next) {
                    continue;
                }
                let way = turned(origin + next.as_vec2() * self.spacing, self.forward);
                let place = self.standable((self.center + way).with_y(from.y), self.spacing * 0.6);
                let Some(place) = place.filter(|it| self.ground.is_clear(from, *it)) else {
                    continue;
                };
                let walk = f32::from_bits(walk) + from.distance(place);
                if walk <= reach {
                    seen.insert(next);
                    open.push(Reverse((walk.to_bits(), points.len())));
                    points.push((next, place));
                }
            }
            Some(from)
        })
    }
}

/// How far it can walk straight from `point` in `direction`, up to `most`.
pub(super) fn room(ground: &AgentGround, point: Vec3, direction: Vec3, most: f32) -> f32 {
    let is_clear = |length: f32| ground.is_clear(point, point + direction * length);
    if is_clear(most) {
        return most;
    }
    let (mut low, mut high) = (0.0, most);
    while high - low > (ground.radius() * 0.5).max(most / 64.0) {
        let middle = f32::midpoint(low, high);
        *(if is_clear(middle) {
            &mut low
        } else {
            &mut high
        }) = middle;
    }
    low
}

/// Whether a body at `point` stands in a narrow gap, or right before one.
pub(super) fn is_in_doorway(ground: &AgentGround, point: Vec3) -> bool {
    let (radius, wide) = (ground.radius(), ground.radius() * DOORWAY_ROOM);
    (0..4u8).any(|turn| {
        let forward = Vec2::from_angle(f32::from(turn) * FRAC_PI_4);
        let across = turned(Vec2::X, forward);
        [0.0, -2.0, 2.0].into_iter().any(|ahead| {
            // Beside a jamb, the gap is ahead and a little to one side.
            let at = point + turned(Vec2::Y * ahead * radius, forward);
            let at = ground
                .nearest_standable(at)
                .filter(|it| it.xz().distance(at.xz()) < radius * 1.5);
            at.is_some_and(|at| {
                let right = room(ground, at, across, wide);
                if right >= wide || ground.is_clear(at, at - across * (wide - right)) {
                    return false;
                }
                let left = room(ground, at, -across, wide - right);
                let middle = at + across * (right - left) / 2.0;
                leads_through(ground, middle, forward, left + right)
            })
        })
    })
}

/// Whether a gap leads on to both sides. The corner of a room is narrow too, but in nobody's way.
fn leads_through(ground: &AgentGround, middle: Vec3, forward: Vec2, width: f32) -> bool {
    // A right angle closes within half of the width.
    let depth = width / 2.0 + ground.radius() * 1.5;
    [forward, -forward].into_iter().all(|way| {
        [0.0, -0.25, 0.25, -0.5, 0.5].into_iter().any(|turn| {
            let way = Vec2::from_angle(turn * FRAC_PI_4).rotate(way);
            ground.is_clear(middle, middle + turned(Vec2::Y * depth, way))
        })
    })
}
