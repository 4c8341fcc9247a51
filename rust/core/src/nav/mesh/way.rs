//! Turning what a search has found into the points of a way.

use glam::{Vec3, Vec3Swizzles};

use super::Waypoint;
use super::hops::{Hop, HopKind};
use super::surface::{Place, Surface, share_along};

/// A way keeps this near to the height of the mesh.
const HEIGHT_TOLERANCE: f32 = 0.04;
const STRAIGHTENING_PASSES: usize = 4;
/// Each halving finds the best place in a gate twice as exactly.
const HALVINGS: usize = 14;

#[derive(Debug, Default)]
pub struct Way {
    /// It is empty only when the mesh is.
    pub points: Vec<Waypoint>,
    /// It ends at the point of the mesh that is nearest to the goal.
    pub is_whole: bool,
    /// It does without a link whose check had no answer yet.
    pub is_tentative: bool,
}

/// A place where a way turns, or leaves the floor.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    arrival: Place,
    departure: Place,
    hop: Option<HopKind>,
}

impl Stop {
    pub fn at(place: Place) -> Self {
        Self {
            arrival: place,
            departure: place,
            hop: None,
        }
    }

    /// `end` is where the hop was left.
    pub fn of(hop: &Hop, end: Place) -> Self {
        let (point, kind) = match hop.kind {
            HopKind::SlidingGate(ends) => (end.point, HopKind::Gate(ends)),
            kind => (hop.from.point, kind),
        };
        Self {
            arrival: Place { point, ..hop.from },
            departure: end,
            hop: Some(kind),
        }
    }
}

impl Surface {
    /// `is_rough` tells that the stops are not all corners that the way must go round.
    pub(super) fn points_of(&self, mut stops: Vec<Stop>, is_rough: bool) -> Vec<Waypoint> {
        let has_gate = |stop: &Stop| matches!(stop.hop, Some(HopKind::Gate(_)));
        if is_rough || stops.iter().any(has_gate) {
            (0..STRAIGHTENING_PASSES).for_each(|_| self.straighten(&mut stops));
        }
        let mut points = Vec::with_capacity(stops.len() + 2);
        points.push((stops[0].departure.point, None));
        let mut crossings = Vec::new();
        for pair in stops.windows(2) {
            let (from, stop) = (pair[0].departure, pair[1]);
            if !self.is_level && from.polygon != stop.arrival.polygon {
                crossings.clear();
                self.crossings(from, stop.arrival, |point| crossings.push(point));
                crossings.reverse();
                let ends = [from.point, stop.arrival.point];
                follow_heights(ends, &crossings, &mut points);
            }
            let is_start = points.len() == 1;
            match (stop.hop, points.last()) {
                (Some(HopKind::Link(id)), _) => {
                    points.extend([(stop.arrival.point, Some(id)), (stop.departure.point, None)]);
                }
                (_, Some(last)) if last.0 == stop.arrival.point && !is_start => {}
                _ => points.push((stop.arrival.point, None)),
            }
        }
        points
    }

    fn straighten(&self, stops: &mut Vec<Stop>) {
        let mut at = 1;
        while at + 1 < stops.len() {
            let (from, to) = (stops[at - 1].departure, stops[at + 1].arrival);
            match stops[at].hop {
                None if self.is_clear(from, to) => {
                    stops.remove(at);
                    continue;
                }
                Some(HopKind::Gate(ends)) => self.move_in_gate(&mut stops[at], ends, [from, to]),
                _ => {}
            }
            at += 1;
        }
    }

    fn move_in_gate(&self, stop: &mut Stop, [right, left]: [Vec3; 2], [from, to]: [Place; 2]) {
        let pull = |end: Place, point: Vec3| {
            (end.point - point).normalize_or_zero() * self.polygon(end.polygon).costs.travel
        };
        let (mut low, mut high) = (right, left);
        for _ in 0..HALVINGS {
            let middle = low.midpoint(high);
            match (pull(from, middle) + pull(to, middle)).dot(left - right) > 0.0 {
                true => low = middle,
                false => high = middle,
            }
        }
        let mut moved = *stop;
        (moved.arrival.point, moved.departure.point) = (low, low);
        if self.is_clear(from, moved.arrival) && self.is_clear(moved.departure, to) {
            *stop = moved;
        }
    }
}

/// Adds those of `crossings` without which a straight leg would leave the floor.
fn follow_heights([start, end]: [Vec3; 2], crossings: &[Vec3], points: &mut Vec<Waypoint>) {
    let flat = |point: Vec3| point.with_y(0.0);
    let error = |point: &Vec3| {
        let share = share_along(flat(start), flat(end), flat(*point));
        (start.y + (end.y - start.y) * share - point.y).abs()
    };
    let errors = crossings.iter().map(error).enumerate();
    let worst = errors.max_by(|a, b| a.1.total_cmp(&b.1));
    if let Some((at, error)) = worst
        && error > HEIGHT_TOLERANCE
        && start.xz() != end.xz()
    {
        follow_heights([start, crossings[at]], &crossings[..at], points);
        points.push((crossings[at], None));
        follow_heights([crossings[at], end], &crossings[at + 1..], points);
    }
}
