//! Choosing the jumps and drops between two floors that are worth a try.

use glam::Vec2;
use smallvec::SmallVec;

use super::edge::{Edge, EdgeKind};
use super::flight::{Attempt, Flights, Steering};
use super::floors::{End, Floor, Spot};

/// Along a one-way platform, a way through it comes after this many widths of the body.
const WIDTHS_BETWEEN_PASSAGES: f32 = 4.0;

/// How far from a ledge a body must be to take off or to land.
pub(super) fn least_inset(flights: &Flights) -> f32 {
    flights.columns.width * 2.5 + flights.walker.outline.rounding * 0.2
}

/// The places at which a body of this `width` goes through a stretch of one-way platform.
pub(super) fn places_along((left, right): (f32, f32), width: f32) -> impl Iterator<Item = f32> {
    let inset = (width * 0.6).min((right - left) / 2.0);
    let length = right - left - inset * 2.0;
    let gaps = (length / (width * WIDTHS_BETWEEN_PASSAGES)).round();
    let place = move |index| match gaps {
        0.0 => left.midpoint(right),
        _ => left + inset + length * index as f32 / gaps,
    };
    (0..=gaps as u32).filter(move |_| left <= right).map(place)
}

/// The search for the edges from one floor to another.
pub(super) struct Pair<'a, 'b> {
    flights: &'b mut Flights<'a>,
    numbers: [u32; 2],
    from: &'a Floor,
    to: &'a Floor,
    size: Vec2,
    /// How far from a ledge the body likes to be, and the least that it needs.
    insets: [f32; 2],
}

impl<'a, 'b> Pair<'a, 'b> {
    pub fn new(flights: &'b mut Flights<'a>, numbers: [u32; 2]) -> Self {
        let outline = &flights.walker.outline;
        let least = least_inset(flights);
        Self {
            from: &flights.floors[numbers[0] as usize],
            to: &flights.floors[numbers[1] as usize],
            size: outline.size,
            insets: [outline.size.x * 0.6, least],
            numbers,
            flights,
        }
    }

    pub fn find_edges(&mut self, edges: &mut Vec<Edge>) {
        for side in [-1.0, 1.0] {
            let (exit, entry) = (self.from.end(side).0, self.to.end(-side).0);
            let is_across_a_gap = (entry.x - exit.x) * side > 0.0;
            edges.extend(self.drop_off(side).or_else(|| match is_across_a_gap {
                true => self.jump_across(side),
                false => self.jump_off(side),
            }));
            if !is_across_a_gap {
                edges.extend(self.jump_onto(side));
            }
        }
        for x in self.passages(self.to, self.from) {
            edges.extend(self.jump(self.from.at(x), self.to.at(x), None));
        }
        if self.flights.walker.drops_through {
            for x in self.passages(self.from, self.to) {
                let ends = [self.from.at(x), self.to.at(x)];
                edges.extend(self.fly(EdgeKind::DropThrough, ends, 0.0, Steering::Even));
            }
        }
    }

    /// The places at which a one-way stretch of `upper` lies above `lower`.
    fn passages(&self, upper: &Floor, lower: &Floor) -> Vec<f32> {
        let mut places = Vec::new();
        for &(left, right) in &upper.one_way {
            let stretch = (left.max(lower.low.x), right.min(lower.high.x));
            places.extend(places_along(stretch, self.size.x));
        }
        places.retain(|x| upper.at(*x).y < lower.at(*x).y);
        places
    }

    /// Walks off the end on `side`.
    fn drop_off(&mut self, side: f32) -> Option<Edge> {
        let (ledge, End::Ledge) = self.from.end(side) else {
            return None;
        };
        let jumper = self.flights.walker.jumper;
        let start = self.from.inside(ledge.x, self.insets[1]);
        let clear = ledge.x + side * (self.insets[1] + self.flights.walker.outline.rounding * 0.2);
        let below = self.to.inside(clear, self.insets[1]);
        let seconds = self.flights.seconds_in_air(0.0, ledge.y - below.y)?;
        let reach = jumper.speed * (seconds + jumper.delta);
        if (below.x - clear).abs() > reach + self.insets[1] {
            return None;
        }
        let onward = self.to.inside(
            clear + side * (reach * 0.8).min(self.size.x * 2.0),
            self.insets[0],
        );
        let mut ends =
            SmallVec::<[Vec2; 3]>::from([onward, self.to.inside(clear, self.insets[0]), below]);
        ends.dedup();
        ends.into_iter().find_map(|end| {
            let steering = match (end.x - clear) * side > 0.0 {
                true => Steering::Eager,
                false => Steering::Around(clear),
            };
            self.fly(EdgeKind::Drop, [start, end], 0.0, steering)
        })
    }

    /// Jumps to a floor that begins after this one has ended.
    fn jump_across(&mut self, side: f32) -> Option<Edge> {
        let (exit, entry) = (self.from.end(side).0.x, self.to.end(-side).0.x);
        let ([liked, least], far) = (self.insets, self.size.x * 1.5);
        let insets = [
            (liked, liked),
            (least, least),
            (far, liked),
            (liked, far),
            (far, far),
        ];
        let ends = insets.map(|(before, after)| {
            [
                self.from.inside(exit - side * before, least),
                self.to.inside(entry + side * after, least),
            ]
        });
        self.first_jump(&ends, Some(side))
    }

    /// Jumps over what ends this floor, and down to one that goes on below.
    fn jump_off(&mut self, side: f32) -> Option<Edge> {
        let (exit, end) = self.from.end(side);
        let goes_on = (self.to.end(side).0.x - exit.x) * side > 0.0;
        if end == End::Junction || !goes_on || self.to.at(exit.x).y < exit.y {
            return None;
        }
        let start = self.from.inside(exit.x, self.insets[0]);
        let land = |widths: f32| {
            self.to
                .inside(exit.x + side * widths * self.size.x, self.insets[1])
        };
        self.first_jump(&[1.0, 3.0].map(|widths| [start, land(widths)]), None)
    }

    /// Jumps up past the end of a floor above, while moving toward `side`.
    fn jump_onto(&mut self, side: f32) -> Option<Edge> {
        let (ledge, End::Ledge) = self.to.end(-side) else {
            return None;
        };
        if self.from.at(ledge.x).y <= ledge.y {
            return None;
        }
        let ([liked, least], width) = (self.insets, self.size.x);
        let insets = [
            (width, liked),
            (least, liked),
            (least, least),
            (width * 2.5, least),
        ];
        let ends = insets.map(|(before, after)| {
            [
                self.from.inside(ledge.x - side * before, least),
                self.to.inside(ledge.x, after),
            ]
        });
        self.first_jump(&ends, Some(side))
    }

    /// With `side`, a jump may also rise beside the end of the other floor that it comes to first.
    fn first_jump(&mut self, ends: &[[Vec2; 2]], side: Option<f32>) -> Option<Edge> {
        let columns = self.flights.columns;
        let beside = side.map(|side| {
            let gap = columns.width + self.flights.walker.outline.rounding * 0.3;
            columns.x_of(columns.nearest(self.to.end(-side).0.x - side * gap))
        });
        let mut new = (ends.iter().enumerate()).filter(|(index, it)| !ends[..*index].contains(it));
        new.find_map(|(_, &[from, to])| self.jump(from, to, beside))
    }

    /// Tries low jumps before high ones.
    fn jump(&mut self, from: Vec2, to: Vec2, beside: Option<f32>) -> Option<Edge> {
        let (jumper, columns) = (self.flights.walker.jumper, self.flights.columns);
        let (rise, highest) = (from.y - to.y, jumper.highest_peak());
        if jumper.jump_height == 0.0 || !jumper.allows_rise(rise) {
            return None;
        }
        // A narrow shaft may be free in a single column.
        let from = self.from.at(columns.x_of(columns.nearest(from.x)));
        let seconds = ((to.x - from.x).abs() / jumper.speed).max(jumper.delta);
        let speed = rise / seconds + jumper.gravity * seconds / 2.0;
        let peaks_on_the_way = speed > 0.0 && speed < jumper.gravity * seconds;
        let needed = match peaks_on_the_way {
            true => speed * speed / (2.0 * jumper.gravity),
            false => rise.max(0.0),
        };
        if needed > highest {
            return None;
        }
        let liked = (needed * 1.05).max(rise.max(0.0) + self.size.y * 0.35);
        let least = needed.max(rise.max(0.0) + columns.width);
        let peaks = [liked, least, liked.midpoint(highest), highest];
        let mut peaks = SmallVec::<[f32; 4]>::from(peaks.map(|peak| peak.min(highest)));
        peaks.dedup();
        let second = match beside {
            Some(x) if rise > 0.0 => Some(Steering::Around(x)),
            _ => (to.x != from.x).then_some(Steering::Eager),
        };
        [Some(Steering::Even), second]
            .into_iter()
            .flatten()
            .find_map(|steering| {
                let mut launches = peaks.iter().map(|peak| jumper.launch_speed(*peak));
                launches.find_map(|launch| self.fly(EdgeKind::Jump, [from, to], launch, steering))
            })
    }

    fn fly(
        &mut self,
        kind: EdgeKind,
        ends: [Vec2; 2],
        launch: f32,
        steering: Steering,
    ) -> Option<Edge> {
        let [from, to] = [0, 1].map(|end| Spot {
            floor: self.numbers[end],
            at: ends[end],
        });
        let attempt = Attempt {
            kind,
            from,
            to,
            launch,
            steering,
        };
        let is_allowed = self.flights.walker.jumper.allows_rise(from.at.y - to.at.y);
        is_allowed.then(|| self.flights.fly(&attempt))?
    }
}
