//! The stretches that a body walks along without leaving the ground.

use glam::Vec2;

use super::columns::{Columns, NO_FLOOR, Span, SpanKind};
use super::walker::Outline;

/// A step that is no higher than this does not stop a body.
const SEAM: f32 = 0.12;
/// A floor's line lies within this distance of its tops.
const STRAIGHTNESS: f32 = 0.04;

/// A place on a floor, for the feet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub floor: u32,
    pub at: Vec2,
}

/// What comes after the end of a floor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum End {
    #[default]
    Wall,
    Ledge,
    /// It runs into another floor, as the ground does under a one-way slope.
    Junction,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Floor {
    points: Vec<Vec2>,
    /// The way from the first point to each.
    lengths: Vec<f32>,
    /// The left one and the right one.
    pub(super) ends: [End; 2],
    /// The stretches that are one-way platforms.
    pub(super) one_way: Vec<(f32, f32)>,
    /// The corners of the box around it.
    pub(super) low: Vec2,
    pub(super) high: Vec2,
}

impl Floor {
    /// The line of the feet, from left to right.
    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    /// Its place that is nearest to `x`.
    #[inline]
    pub fn at(&self, x: f32) -> Vec2 {
        let x = x.clamp(self.low.x, self.high.x);
        match self.points[self.leg_at(x)..] {
            [a, b, ..] => Vec2::new(x, a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x)),
            _ => self.points[0],
        }
    }

    /// The way from its left end to `x`.
    pub fn length_to(&self, x: f32) -> f32 {
        let leg = self.leg_at(x);
        self.lengths[leg] + self.points[leg].distance(self.at(x))
    }

    /// Its corners between two places, in the order in which a walk passes them.
    pub fn corners_between(&self, from: f32, to: f32) -> impl Iterator<Item = Vec2> {
        let first = self.points.partition_point(|it| it.x <= from.min(to));
        let end = self.points.partition_point(|it| it.x < from.max(to));
        let order = move |index| {
            if from < to {
                index
            } else {
                first + end - 1 - index
            }
        };
        (first..end).map(move |index| self.points[order(index)])
    }

    /// The place nearest to `x` that is `inset` from both ends, or else its middle.
    pub(super) fn inside(&self, x: f32, inset: f32) -> Vec2 {
        let inset = inset.min((self.high.x - self.low.x) / 2.0);
        self.at(x.max(self.low.x + inset).min(self.high.x - inset))
    }

    /// Its end on the left for a negative `side`, and else on the right.
    pub(super) fn end(&self, side: f32) -> (Vec2, End) {
        match side < 0.0 {
            true => (self.points[0], self.ends[0]),
            false => (self.points[self.points.len() - 1], self.ends[1]),
        }
    }

    /// How far `x` is from the nearer ledge.
    pub fn room_at(&self, x: f32) -> f32 {
        let room = |side: f32| match self.end(side) {
            (end, End::Ledge) => (end.x - x) * side,
            _ => f32::INFINITY,
        };
        room(-1.0).min(room(1.0))
    }

    #[inline]
    fn leg_at(&self, x: f32) -> usize {
        let after = self.points.partition_point(|it| it.x <= x);
        after.min(self.points.len() - 1).saturating_sub(1)
    }
}

/// Finds the floors, and writes their numbers into the spans.
pub(super) fn trace(columns: &mut Columns, outline: &Outline) -> Vec<Floor> {
    columns.spans.iter_mut().for_each(|it| it.floor = NO_FLOOR);
    let (mut floors, mut tops) = (Vec::new(), Vec::new());
    for first in columns.numbers.clone() {
        for start in columns.range(first) {
            let span = &columns.spans[start];
            if span.floor != NO_FLOOR || !can_stand_on(span, outline) {
                continue;
            }
            let mut floor = Floor::default();
            let (mut number, mut index, mut was_one_way) = (first, start, false);
            tops.clear();
            loop {
                let (x, span) = (columns.x_of(number), &mut columns.spans[index]);
                span.floor = floors.len() as u32;
                tops.push(Vec2::new(x, span.top));
                match (span.kind == SpanKind::OneWay, floor.one_way.last_mut()) {
                    (true, Some(stretch)) if was_one_way => stretch.1 = x,
                    (true, _) => floor.one_way.push((x, x)),
                    (false, _) => {}
                }
                was_one_way = span.kind == SpanKind::OneWay;
                let next = next_top(columns, outline, (number, index), 1);
                let leads_back = |next: &usize| {
                    next_top(columns, outline, (number + 1, *next), -1) == Some(index)
                };
                match next.filter(leads_back) {
                    Some(next) => (number, index) = (number + 1, next),
                    None => break,
                }
            }
            floor.ends = [
                end_after(columns, outline, (first, start), -1),
                end_after(columns, outline, (number, index), 1),
            ];
            floors.push(with_line(floor, &tops));
        }
    }
    floors
}

fn can_stand_on(span: &Span, outline: &Outline) -> bool {
    span.kind != SpanKind::Forbidden && span.slope.abs() <= outline.steepest_slope
}

/// The span in the next column onto which a body walks from this one.
fn next_top(
    columns: &Columns,
    outline: &Outline,
    (number, index): (i32, usize),
    side: i32,
) -> Option<usize> {
    let (from, run) = (&columns.spans[index], columns.width * side as f32);
    let (range, most) = (
        columns.range(number + side),
        run.abs() * outline.steepest_slope + SEAM,
    );
    let too_high = columns.spans[range.clone()].partition_point(|it| it.top < from.top - most);
    let near = (range.start + too_high..range.end).map(|next| (next, &columns.spans[next]));
    let follows = |(_, to): &(usize, &Span)| {
        // The two slopes tell a ramp from a step of the same height.
        let (a, b, step) = (from.slope * run, to.slope * run, to.top - from.top);
        can_stand_on(to, outline) && (a.min(b) - SEAM..=a.max(b) + SEAM).contains(&step)
    };
    let mut near = near.take_while(|(_, it)| it.top <= from.top + most);
    near.find(follows).map(|(next, _)| next)
}

fn end_after(columns: &Columns, outline: &Outline, from: (i32, usize), side: i32) -> End {
    let y = columns.spans[from.1].top - SEAM;
    if next_top(columns, outline, from, side).is_some() {
        End::Junction
    } else if (columns.between(from.0 + side, y, y)).any(|it| it.kind != SpanKind::OneWay) {
        End::Wall
    } else {
        End::Ledge
    }
}

/// Gives a floor the few points that stand for all its tops.
fn with_line(mut floor: Floor, tops: &[Vec2]) -> Floor {
    let (mut corner, mut slopes) = (tops[0], (f32::NEG_INFINITY, f32::INFINITY));
    floor.points.push(corner);
    for pair in tops.windows(2) {
        let slope = (pair[1].y - corner.y) / (pair[1].x - corner.x);
        if !(slopes.0..=slopes.1).contains(&slope) {
            (corner, slopes) = (pair[0], (f32::NEG_INFINITY, f32::INFINITY));
            floor.points.push(corner);
        }
        let way = pair[1] - corner;
        slopes.0 = slopes.0.max((way.y - STRAIGHTNESS) / way.x);
        slopes.1 = slopes.1.min((way.y + STRAIGHTNESS) / way.x);
    }
    floor.points.extend(tops[1..].last());
    let (mut length, mut last) = (0.0, tops[0]);
    (floor.low, floor.high) = (last, last);
    for &point in &floor.points {
        length += point.distance(std::mem::replace(&mut last, point));
        floor.lengths.push(length);
        (floor.low, floor.high) = (floor.low.min(point), floor.high.max(point));
    }
    floor
}
