//! Trying one jump or drop, tick by tick, as the body would make it.

use glam::Vec2;

use super::columns::{Columns, NO_FLOOR, SpanKind, floor_of};
use super::edge::{Edge, EdgeKind};
use super::floors::{Floor, Spot};
use super::walker::{SKIN, Walker};
use crate::nav::jumper::fall;

/// No flight is longer than this many ticks, so a tiny gravity cannot hang a bake.
const MOST_TICKS: u32 = 2400;
/// A landing is at least this many columns from a ledge.
const LEAST_ROOM: f32 = 1.5;

/// How a body steers in the air.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Steering {
    /// At one speed all the way, which looks best.
    Even,
    /// At full speed whenever no wall is in the way.
    Eager,
    /// Like [`Self::Eager`], but first to this X, until it is past the ledge there.
    Around(f32),
}

#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub kind: EdgeKind,
    pub from: Spot,
    /// With [`NO_FLOOR`], any floor down to there will do.
    pub to: Spot,
    /// The upward speed of its first tick.
    pub launch: f32,
    pub steering: Steering,
}

#[derive(Clone, Copy, PartialEq)]
enum Hit {
    Nothing,
    Floor(Spot),
    Wall,
    Forbidden,
}

pub(super) struct Flights<'a> {
    pub columns: &'a Columns,
    pub floors: &'a [Floor],
    pub walker: &'a Walker,
    track: Vec<(f32, Vec2)>,
}

impl<'a> Flights<'a> {
    pub fn new(columns: &'a Columns, floors: &'a [Floor], walker: &'a Walker) -> Self {
        Self {
            columns,
            floors,
            walker,
            track: Vec::new(),
        }
    }

    /// The seconds until a body that starts upward at `launch` comes down to `rise`.
    pub fn seconds_in_air(&self, launch: f32, rise: f32) -> Option<f32> {
        let jumper = &self.walker.jumper;
        let speed = launch + jumper.gravity * jumper.delta / 2.0;
        let square = speed * speed - 2.0 * jumper.gravity * rise;
        (square >= 0.0).then(|| (speed + square.sqrt()) / jumper.gravity)
    }

    /// The edge, if the flight ends safely on the floor that it is meant for.
    pub fn fly(&mut self, attempt: &Attempt) -> Option<Edge> {
        let (jumper, Attempt { from, to, .. }) = (self.walker.jumper, *attempt);
        self.track.clear();
        let seconds = self.seconds_in_air(attempt.launch, from.at.y - to.at.y)?;
        let speed = match attempt.steering {
            Steering::Even => (to.at.x - from.at.x).abs() / seconds,
            _ => jumper.speed,
        };
        let step = speed.min(jumper.speed) * jumper.delta;
        let lowest = (self.floors.get(to.floor as usize)).map_or(to.at.y, |it| it.high.y);
        let (mut at, mut rising_speed) = (from.at, attempt.launch);
        let mut aim = match attempt.steering {
            Steering::Around(x) => x,
            _ => to.at.x,
        };
        self.track.push((0.0, at));
        for tick in 1..MOST_TICKS {
            let is_past_ledge = match attempt.kind {
                EdgeKind::Jump => at.y - rising_speed * jumper.delta < to.at.y,
                _ => at.y > from.at.y + self.walker.outline.size.y,
            };
            if is_past_ledge {
                aim = to.at.x;
            }
            let x = at.x + (aim - at.x).clamp(-step, step);
            let wanted = Vec2::new(x, at.y - rising_speed * jumper.delta);
            let (next, hit) = self.advance(attempt, at, wanted);
            if next.y != wanted.y {
                rising_speed = (at.y - next.y) / jumper.delta;
            }
            let time = tick as f32 * jumper.delta;
            match hit {
                Hit::Nothing if next.y <= lowest.max(at.y) && next != at => {}
                Hit::Nothing if next == at && tick == 1 => {}
                Hit::Floor(spot) if spot.floor == to.floor || to.floor == NO_FLOOR => {
                    let floor = &self.floors[spot.floor as usize];
                    let is_safe = floor.room_at(spot.at.x) >= self.columns.width * LEAST_ROOM
                        && jumper.allows_rise(from.at.y - spot.at.y);
                    self.track.push((time, spot.at));
                    let floors = [from.floor, spot.floor];
                    return is_safe.then(|| Edge::new(attempt.kind, floors, &self.track));
                }
                _ => return None,
            }
            self.track.push((time, next));
            (at, rising_speed) = (next, fall(rising_speed, jumper.gravity, jumper.delta));
        }
        None
    }

    /// Whether a body passes from one place to another that is beside, above or below it.
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let [first, last] = [from.x.min(to.x), from.x.max(to.x)].map(|x| self.columns.nearest(x));
        let (upper, lower) = (from.y.min(to.y), from.y.max(to.y) - SKIN / 2.0);
        let mut spans = (first..=last).flat_map(|it| self.columns.between(it, upper, lower));
        spans.all(|it| it.kind == SpanKind::OneWay)
    }

    /// One tick's move. It keeps off a wall, and a drop slides off what is too steep to stand on.
    fn advance(&self, attempt: &Attempt, at: Vec2, wanted: Vec2) -> (Vec2, Hit) {
        let attempt_to = |to: Vec2| (to, self.sweep(attempt, at, to));
        let whole = attempt_to(wanted);
        if !matches!(whole.1, Hit::Wall | Hit::Forbidden) || attempt.steering == Steering::Even {
            return whole;
        }
        let mut best = attempt_to(wanted.with_x(at.x));
        let side = if wanted.x < at.x { -1 } else { 1 };
        if best.1 == Hit::Wall && attempt.kind == EdgeKind::Drop {
            let slides =
                [0.5, 0.25, 0.0].map(|share| wanted.with_y(at.y + (wanted.y - at.y) * share));
            let slide = slides
                .into_iter()
                .map(attempt_to)
                .find(|it| it.1 != Hit::Wall);
            if let Some(slide) = slide {
                return slide;
            }
            best = attempt_to(at);
        }
        let mut number = self.columns.nearest(at.x);
        while best.1 == Hit::Nothing {
            number += side;
            let x = self.columns.x_of(number);
            let nearer = attempt_to(best.0.with_x(x));
            if (wanted.x - x) * side as f32 <= 0.0 || nearer.1 != Hit::Nothing {
                break;
            }
            best = nearer;
        }
        best
    }

    /// The first thing that the feet meet on a straight line.
    fn sweep(&self, attempt: &Attempt, from: Vec2, to: Vec2) -> Hit {
        let parts = ((to.x - from.x).abs() / self.columns.width) as u32 + 1;
        let (mut at, step) = (from, (to - from) / parts as f32);
        for _ in 0..parts {
            let (next, place) = (at + step, (at.x + step.x) / self.columns.width);
            // Between two columns, both must be free.
            let (left, right) = (floor_of(place + 0.02), floor_of(place + 0.98));
            let mut hit = self.hit_in(attempt, left, at, next);
            if right != left && !matches!(hit, Hit::Wall | Hit::Forbidden) {
                hit = Some(self.hit_in(attempt, right, at, next))
                    .filter(|it| *it != Hit::Nothing)
                    .unwrap_or(hit);
            }
            if hit != Hit::Nothing {
                return hit;
            }
            at = next;
        }
        Hit::Nothing
    }

    #[inline]
    fn hit_in(&self, attempt: &Attempt, column: i32, from: Vec2, to: Vec2) -> Hit {
        let (upper, lower, is_rising) = (from.y.min(to.y), from.y.max(to.y), to.y < from.y);
        let mut hit = Hit::Nothing;
        for span in self.columns.between(column, upper - SKIN, lower) {
            let is_floor = span.floor != NO_FLOOR;
            // The next column of a slope is higher than the feet that stand on it.
            let is_above =
                is_floor && from.y <= span.top + span.slope.abs() * self.columns.width + SKIN / 2.0;
            let is_start = span.floor == attempt.from.floor;
            hit = match span.kind {
                SpanKind::Forbidden => Hit::Forbidden,
                SpanKind::OneWay if is_rising => continue,
                SpanKind::OneWay if is_start && attempt.kind == EdgeKind::DropThrough => continue,
                _ if is_above && (is_rising || (is_start && from.y == to.y)) => continue,
                _ if is_above && !(is_start && attempt.kind == EdgeKind::Drop) => {
                    Hit::Floor(Spot {
                        floor: span.floor,
                        at: self.floors[span.floor as usize].at(to.x),
                    })
                }
                _ => Hit::Wall,
            };
        }
        hit
    }
}
