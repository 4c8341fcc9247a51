//! Distinct waiting places on rings around a target.

use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::iter::{repeat, repeat_n};

use glam::{Vec2, Vec3};

/// How many rings beyond the outermost one are tried for a member whose place is blocked.
const SPARE_RINGS: usize = 6;
/// The most steps in which the floor between a target and the head of a line is tried.
const MAX_INNER_PLACES: usize = 32;

/// Who stands where. Place 0 is at +X on the innermost ring; the numbers run round, then outward.
#[derive(Debug)]
pub struct Ring<Id> {
    per_ring: usize,
    places: BTreeMap<Id, usize>,
    taken: BTreeMap<usize, Id>,
}

impl<Id: Copy + Ord> Default for Ring<Id> {
    fn default() -> Self {
        Self::new(1)
    }
}

impl<Id: Copy + Ord> Ring<Id> {
    pub fn new(per_ring: usize) -> Self {
        Self {
            per_ring: per_ring.max(1),
            places: BTreeMap::new(),
            taken: BTreeMap::new(),
        }
    }

    /// Gives `id` the free place nearest to `direction` on the innermost ring that has one.
    pub fn add(&mut self, id: Id, direction: Vec2) {
        if self.contains(id) {
            return;
        }
        // `remove` keeps the inner rings full.
        let first = self.len() / self.per_ring * self.per_ring;
        let free = (first..first + self.per_ring).filter(|place| !self.taken.contains_key(place));
        if let Some(place) = self.nearest(free, direction) {
            self.put(id, place);
        }
    }

    /// Frees the place of `id`. If that is on an inner ring, one from the outermost moves in.
    pub fn remove(&mut self, id: Id) {
        let Some(freed) = self.places.remove(&id) else {
            return;
        };
        self.taken.remove(&freed);
        let outermost = self.len() / self.per_ring * self.per_ring;
        let outer = self.taken.range(outermost..).map(|(&place, _)| place);
        if freed < outermost
            && let Some(place) = self.nearest(outer, self.offset_of(freed))
            && let Some(mover) = self.taken.remove(&place)
        {
            self.put(mover, freed);
        }
    }

    /// Places everyone again, each on the side where it stood.
    pub fn set_per_ring(&mut self, per_ring: usize) {
        let old = std::mem::replace(self, Self::new(per_ring));
        for (&place, &id) in &old.taken {
            self.add(id, old.offset_of(place));
        }
    }

    /// Where `id` stands, in units of the innermost radius.
    pub fn offset(&self, id: Id) -> Option<Vec2> {
        self.places.get(&id).map(|&place| self.offset_of(place))
    }

    /// Where each member stands among walls. One whose place is not open borrows the nearest free
    /// place that is. Without any, it stands as far toward its own as is open.
    pub fn offsets_among_walls(&self, mut is_open: impl FnMut(Vec2) -> bool) -> BTreeMap<Id, Vec2> {
        let (mut offsets, mut spare) = (BTreeMap::new(), None);
        for (&place, &id) in &self.taken {
            let own = self.offset_of(place);
            if is_open(own) {
                offsets.insert(id, own);
                continue;
            }
            let spare: &mut Vec<_> = spare.get_or_insert_with(|| self.spare_offsets(&mut is_open));
            // A place on an inner ring is worth a longer way round.
            let cost = |at: usize| spare[at].distance(own) + 4.0 * spare[at].length();
            let nearest = (0..spare.len()).min_by(|&a, &b| cost(a).total_cmp(&cost(b)));
            let offset = nearest.map(|at| spare.remove(at)).unwrap_or_else(|| {
                let mut nearer = (1..8_u8)
                    .rev()
                    .map(|eighths| own * f32::from(eighths) / 8.0);
                nearer.find(|&at| is_open(at)).unwrap_or_default()
            });
            offsets.insert(id, offset);
        }
        offsets
    }

    fn spare_offsets(&self, mut is_open: impl FnMut(Vec2) -> bool) -> Vec<Vec2> {
        let first = self.len() / self.per_ring * self.per_ring;
        let mut found = Vec::new();
        for place in first..first + (SPARE_RINGS + 1) * self.per_ring {
            if place % self.per_ring == 0 && found.len() >= self.len() {
                break;
            }
            let is_free = !self.taken.contains_key(&place);
            found.extend(Some(self.offset_of(place)).filter(|&at| is_free && is_open(at)));
        }
        found
    }

    pub fn contains(&self, id: Id) -> bool {
        self.places.contains_key(&id)
    }

    pub fn members(&self) -> impl Iterator<Item = Id> {
        self.places.keys().copied()
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    fn put(&mut self, id: Id, place: usize) {
        self.places.insert(id, place);
        self.taken.insert(place, id);
    }

    fn nearest(&self, places: impl Iterator<Item = usize>, direction: Vec2) -> Option<usize> {
        let against = |place| -self.offset_of(place).dot(direction);
        places.min_by(|&a, &b| against(a).total_cmp(&against(b)))
    }

    fn offset_of(&self, place: usize) -> Vec2 {
        let (ring, step) = (
            (place / self.per_ring) as f32,
            (place % self.per_ring) as f32,
        );
        // Each ring stands in the gaps of the one inside it.
        let angle = (step + ring / 2.0) * TAU / self.per_ring as f32;
        Vec2::from_angle(angle) * (1.0 + ring / 2.0)
    }
}

/// A ring seen from the side: two lines on the floor of `start`, which begin `radius` from it.
///
/// `members` are given with their X. Each stays on its side and keeps its order, so that nobody has
/// to pass another. `step` gives the floor at a distance along X from a place, unless the floor ends.
pub fn places_in_lines<Id: Copy + Ord>(
    mut members: Vec<(Id, f32)>,
    start: Vec3,
    (radius, gap): (f32, f32),
    mut step: impl FnMut(Vec3, f32) -> Option<Vec3>,
) -> BTreeMap<Id, Vec3> {
    members.sort_by(|a, b| (a.1 - start.x).abs().total_cmp(&(b.1 - start.x).abs()));
    let (left, right): (Vec<_>, Vec<_>) = members.into_iter().partition(|it| it.1 < start.x);
    let inner = ((radius / gap) as usize).clamp(1, MAX_INNER_PLACES);
    let mut places = BTreeMap::new();
    for (line, side) in [(left, -1.0), (right, 1.0)] {
        let strides = repeat_n(radius / inner as f32, inner).chain(repeat(gap));
        let strides = strides.take(inner + line.len() - 1);
        let floor = strides.scan(start, |at, stride| {
            *at = step(*at, side * stride)?;
            Some(*at)
        });
        // A line that meets a wall or a drop moves inward, and then shares its last place.
        let floor: Vec<_> = floor.collect();
        let outermost = &floor[floor.len().saturating_sub(line.len())..];
        for (number, (id, _)) in line.into_iter().enumerate() {
            let place = outermost.get(number).or(floor.last());
            places.insert(id, place.copied().unwrap_or(start));
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newcomer_waits_on_its_own_side() {
        let mut ring = Ring::new(4);
        ring.add(1, Vec2::new(-5.0, 1.0));
        assert!(ring.offset(1).unwrap().abs_diff_eq(Vec2::NEG_X, 1e-5));
    }

    #[test]
    fn places_stay_distinct_and_open_beside_a_wall_in_a_corridor_and_in_a_cell() {
        let rooms: [fn(Vec2) -> bool; 3] = [
            |at| at.x < 0.2,
            |at| at.y.abs() < 0.3,
            |at| at.length() < 0.8,
        ];
        for is_open in rooms {
            let mut ring = Ring::new(8);
            (0..6_u8).for_each(|id| ring.add(id, Vec2::from_angle(id.into())));
            let offsets = ring.offsets_among_walls(is_open);
            for (&id, &at) in &offsets {
                let own = ring.offset(id).unwrap();
                assert!(is_open(at) && (at == own || !is_open(own)));
                assert!(offsets.range(..id).all(|(_, b)| at.distance(*b) > 0.49));
            }
        }
    }

    #[test]
    fn lines_keep_their_side_and_order_and_move_in_from_a_drop() {
        let members = vec![(0, 9.0), (1, -7.0), (2, 1.0), (3, -2.0)];
        let step = |at: Vec3, x: f32| Some(at + Vec3::X * x).filter(|at| at.x > -2.5);
        let places = places_in_lines(members, Vec3::ZERO, (3.0, 1.0), step);
        let along = Vec::from_iter(places.values().map(|at| at.x));
        assert_eq!(along, [4.0, -2.0, 3.0, -1.0]);
    }

    #[test]
    fn places_stay_distinct_and_inner_rings_full() {
        let mut random = fastrand::Rng::with_seed(6);
        let (mut ring, mut per_ring) = (Ring::new(5), 5);
        let mut present = std::collections::BTreeSet::new();
        for _ in 0..3000 {
            let id = random.u8(..30);
            if random.u8(..50) == 0 {
                per_ring = random.usize(1..9);
                ring.set_per_ring(per_ring);
            } else if random.bool() {
                ring.add(id, Vec2::from_angle(random.f32() * TAU));
                present.insert(id);
            } else {
                ring.remove(id);
                present.remove(&id);
            }
            let offsets: Vec<_> = present.iter().map(|&id| ring.offset(id).unwrap()).collect();
            let inner = offsets.iter().filter(|offset| offset.length() < 1.01);
            assert_eq!(inner.count(), per_ring.min(present.len()));
            for (index, a) in offsets.iter().enumerate() {
                assert!(offsets[..index].iter().all(|b| a.distance(*b) > 0.49));
            }
        }
    }
}
