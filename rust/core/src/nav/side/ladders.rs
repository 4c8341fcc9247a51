//! The climbs between the floors that a ladder passes.

use glam::Vec2;

use super::columns::{NO_FLOOR, SpanKind};
use super::edge::{Edge, EdgeKind};
use super::flight::Flights;
use super::floors::Spot;
use super::terrain::Ladder;
use super::walker::SKIN;
use crate::nav::jumper::fall;

/// One climb passes at most this many floors, so a tall ladder has few edges for each.
const MOST_FLOORS_PASSED: usize = 6;
/// The feet step on and off a ladder this far above the floor.
const LIFT: f32 = SKIN * 2.0;

pub(super) fn find_climbs(flights: &Flights, ladder: &Ladder, edges: &mut Vec<Edge>) {
    let columns = flights.columns;
    let middle = columns.nearest(ladder.x);
    // A ladder on a wall may leave a wide body no room in its middle.
    let most = (ladder.tile.x / 2.0 / columns.width) as i32;
    let shifts = (0..=most).flat_map(|shift| [shift, -shift]).skip(1);
    let mut best = Vec::new();
    for x in shifts.map(|shift| columns.x_of(middle + shift)) {
        let stops = stops_along(flights, ladder, x);
        let mut found = Vec::new();
        for (index, upper) in stops.iter().enumerate() {
            for lower in stops[index + 1..].iter().take(MOST_FLOORS_PASSED) {
                found.extend(climb(flights, ladder, x, [*lower, *upper]));
                found.extend(climb(flights, ladder, x, [*upper, *lower]));
            }
        }
        if found.len() > best.len() {
            best = found;
        }
        let ends = [ladder.top, ladder.bottom - LIFT].map(|y| Vec2::new(x, y));
        if flights.is_clear(ends[0], ends[1]) {
            break;
        }
    }
    edges.append(&mut best);
}

/// The lowest place of the feet at which the body holds on.
fn lowest_hold(flights: &Flights, ladder: &Ladder) -> f32 {
    ladder.bottom + flights.walker.outline.size.y * 0.75
}

/// The nearest place of each floor from which a body gets onto the ladder at `x`, from the top down.
fn stops_along(flights: &Flights, ladder: &Ladder, x: f32) -> Vec<Spot> {
    let (columns, walker) = (flights.columns, flights.walker);
    let (hold, middle) = (lowest_hold(flights, ladder), columns.nearest(x));
    let mut stops = Vec::<Spot>::new();
    let most = (ladder.tile.x / columns.width) as i32;
    for shift in (0..=most).flat_map(|shift| [shift, -shift]).skip(1) {
        // The platform at a ladder's top is often a tile of its own.
        let upper = ladder.top - ladder.tile.y - SKIN;
        let lower = hold
            + if shift == 0 {
                walker.jumper.deepest_drop()
            } else {
                0.0
            };
        for span in columns.between(middle + shift, upper, lower) {
            let is_new = !stops.iter().any(|it| it.floor == span.floor);
            if span.floor == NO_FLOOR || span.top < upper || !is_new {
                continue;
            }
            let floor = &flights.floors[span.floor as usize];
            let is_under = shift == 0 && floor.room_at(x) >= columns.width * 2.0;
            let inset = if is_under {
                0.0
            } else {
                walker.outline.size.x * 0.6
            };
            let at = floor.inside(x, inset);
            let is_shut = span.kind == SpanKind::Solid && span.top > hold && !is_under;
            if !is_shut && flights.is_clear(at - Vec2::Y * LIFT, Vec2::new(x, at.y - LIFT)) {
                let floor = span.floor;
                stops.push(Spot { floor, at });
            }
        }
    }
    stops.sort_by(|a, b| a.at.y.total_cmp(&b.at.y));
    stops
}

fn climb(flights: &Flights, ladder: &Ladder, x: f32, [from, to]: [Spot; 2]) -> Option<Edge> {
    let (walker, hold) = (flights.walker, lowest_hold(flights, ladder));
    let (jumper, goes_down) = (walker.jumper, to.at.y > from.at.y);
    let [start, end] = [from, to].map(|it| Vec2::new(x, it.at.y - LIFT));
    let below_the_ladder = |at: Vec2| (at.y - hold).max(0.0);
    let column = flights.columns.nearest(x);
    let passes_platform = || {
        let mut spans = flights.columns.between(column, start.y, end.y);
        spans.any(|it| it.kind == SpanKind::OneWay && it.top >= start.y)
    };
    if !flights.is_clear(start, end)
        || below_the_ladder(start) > if goes_down { 0.0 } else { jumper.jump_height }
        || (!goes_down && below_the_ladder(end) > 0.0)
        || (goes_down && !walker.drops_through && passes_platform())
    {
        return None;
    }
    let mut track = Track(vec![(0.0, from.at)]);
    track.go_to(from.at.with_y(start.y), jumper.speed);
    track.go_to(start, jumper.speed);
    if below_the_ladder(start) > 0.0 {
        let mut speed = jumper.launch_speed(below_the_ladder(start));
        while speed > jumper.speed && track.end().y > hold {
            track.go_to(track.end() - Vec2::Y * speed * jumper.delta, speed);
            speed = fall(speed, jumper.gravity, jumper.delta);
        }
    }
    track.go_to(end.with_y(end.y.min(hold)), jumper.speed);
    let mut speed = jumper.speed;
    while track.end().y < end.y {
        let y = (track.end().y + speed * jumper.delta).max(track.end().y.next_up());
        track.go_to(end.with_y(y.min(end.y)), speed);
        speed = -fall(-speed, jumper.gravity, jumper.delta);
    }
    track.go_to(to.at.with_y(end.y), jumper.speed);
    track.go_to(to.at, jumper.speed);
    Some(Edge::new(EdgeKind::Climb, [from.floor, to.floor], &track.0))
}

struct Track(Vec<(f32, Vec2)>);

impl Track {
    fn end(&self) -> Vec2 {
        self.0[self.0.len() - 1].1
    }

    fn go_to(&mut self, point: Vec2, speed: f32) {
        let (time, end) = self.0[self.0.len() - 1];
        if point != end {
            self.0.push((time + end.distance(point) / speed, point));
        }
    }
}
