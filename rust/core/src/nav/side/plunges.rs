//! The long falls from a floor. Too many floors lie far below one to try each in every way, so a fan
//! of flights sees where it lands. Each floor that it has missed then gets a flight of its own, if
//! the air above that floor is free.

use glam::Vec2;

use super::columns::NO_FLOOR;
use super::edge::{Edge, EdgeKind};
use super::flight::{Attempt, Flights, Steering};
use super::floors::{End, Spot};
use super::jumps::{least_inset, places_along};

/// How many widths of the body past the ledge each flight aims. A negative one turns back under it.
const DROP_AIMS: [f32; 10] = [2.0, 1.0, 0.0, 3.5, 5.5, 8.0, 12.0, 1e4, -2.0, -5.0];
const JUMP_AIMS: [f32; 3] = [8.0, 14.0, 1e4];

#[derive(Clone)]
pub(super) struct Plunges {
    pub edges: Vec<Edge>,
    /// The corners of a box around all that a fall can reach.
    pub bounds: [Vec2; 2],
}

/// The search for the long falls from one floor.
pub(super) struct Fan<'a, 'b> {
    flights: &'b mut Flights<'a>,
    number: u32,
    least_depth: f32,
    /// The Y at which its flights end.
    lowest: f32,
    inset: f32,
    /// The upward speed of the highest jump.
    launch: f32,
    edges: Vec<Edge>,
}

impl<'a, 'b> Fan<'a, 'b> {
    /// It keeps the falls that are deeper than `least_depth`. No floor lies below `lowest`.
    pub fn new(flights: &'b mut Flights<'a>, number: u32, least_depth: f32, lowest: f32) -> Self {
        let (floor, jumper) = (&flights.floors[number as usize], flights.walker.jumper);
        Self {
            lowest: lowest.min(floor.high.y + jumper.deepest_drop()),
            inset: least_inset(flights),
            launch: jumper.launch_speed(jumper.highest_peak()),
            edges: Vec::new(),
            flights,
            number,
            least_depth,
        }
    }

    /// The corners of a box around all that a fall can reach.
    pub fn bounds(&self) -> [Vec2; 2] {
        let (floor, jumper) = (
            &self.flights.floors[self.number as usize],
            self.flights.walker.jumper,
        );
        let reach = self.reach(self.launch, self.lowest - floor.low.y);
        [
            floor.low - Vec2::new(reach, jumper.highest_peak()),
            Vec2::new(floor.high.x + reach, self.lowest),
        ]
    }

    /// `below` are the floors that it must not miss.
    pub fn find(mut self, below: &[u32]) -> Plunges {
        let (floors, walker) = (self.flights.floors, self.flights.walker);
        let (floor, width) = (&floors[self.number as usize], walker.outline.size.x);
        for side in [-1.0, 1.0] {
            if let (ledge, End::Ledge) = floor.end(side) {
                self.leave_ledge(floor.inside(ledge.x, self.inset), ledge.x, side, below);
            }
        }
        for &(left, right) in floor.one_way.iter().filter(|_| walker.drops_through) {
            for x in places_along((left, right), width) {
                self.fly(EdgeKind::DropThrough, floor.at(x), x, Steering::Even);
            }
            for &other in below {
                let under_platform = |x: f32| floor.at(x).y + walker.outline.size.y;
                if let Some(x) = self.aim_at(other, (left, right), under_platform) {
                    self.fly(EdgeKind::DropThrough, floor.at(x), x, Steering::Even);
                }
            }
        }
        Plunges {
            bounds: self.bounds(),
            edges: self.edges,
        }
    }

    fn leave_ledge(&mut self, start: Vec2, ledge: f32, side: f32, below: &[u32]) {
        let (jumper, outline) = (self.flights.walker.jumper, &self.flights.walker.outline);
        let (size, jumps) = (outline.size, jumper.jump_height > 0.0);
        let clear = ledge + side * (self.inset + outline.rounding * 0.2);
        let steering = |x: f32| match (x - clear) * side > 0.0 {
            true => Steering::Eager,
            false => Steering::Around(clear),
        };
        for x in DROP_AIMS.map(|widths| clear + side * widths * size.x) {
            self.fly(EdgeKind::Drop, start, x, steering(x));
        }
        for widths in JUMP_AIMS.into_iter().filter(|_| jumps) {
            let x = clear + side * widths * size.x;
            self.fly(EdgeKind::Jump, start, x, Steering::Eager);
        }
        // A drop turns back under its ledge only when its head is past it.
        let turning = (2.0 * size.y / jumper.gravity).sqrt();
        for &other in below {
            let depth = self.flights.floors[other as usize].at(clear).y - start.y;
            for (kind, launch) in [(EdgeKind::Drop, 0.0), (EdgeKind::Jump, self.launch)] {
                let (reach, is_jump) = (self.reach(launch, depth), kind == EdgeKind::Jump);
                if is_jump && !jumps {
                    continue;
                }
                let back = match is_jump {
                    true => 0.0,
                    false => (reach - turning * jumper.speed).max(0.0),
                };
                let (near, far) = (clear - side * back, start.x + side * reach);
                // From where it has come to `x`, it falls straight down.
                let height_at = |x: f32| {
                    let wait = if (x - clear) * side < 0.0 {
                        turning
                    } else {
                        0.0
                    };
                    let time = wait + (x - start.x).abs() / jumper.speed + jumper.delta;
                    start.y + (jumper.gravity * time / 2.0 - launch) * time
                };
                if let Some(x) = self.aim_at(other, (near.min(far), near.max(far)), height_at) {
                    self.fly(kind, start, x, steering(x));
                }
            }
        }
    }

    /// How far to the side a flight gets while it goes down by `depth`.
    fn reach(&self, launch: f32, depth: f32) -> f32 {
        let seconds = self.flights.seconds_in_air(launch, -depth);
        seconds.unwrap_or_default() * self.flights.walker.jumper.speed
    }

    /// An X between `left` and `right` at which a body falls freely onto a floor that has no edge
    /// yet. `height_at` tells where that fall begins.
    fn aim_at(
        &self,
        number: u32,
        (left, right): (f32, f32),
        height_at: impl Fn(f32) -> f32,
    ) -> Option<f32> {
        let (floor, columns) = (&self.flights.floors[number as usize], self.flights.columns);
        let left = left.max(floor.inside(floor.low.x, self.inset).x);
        let right = right.min(floor.inside(floor.high.x, self.inset).x);
        if left > right || self.edges.iter().any(|it| it.to.floor == number) {
            return None;
        }
        let places = [0.5, 0.25, 0.75, 0.0, 1.0].map(|share| left + (right - left) * share);
        places.into_iter().find(|&x| {
            let (upper, lower) = (height_at(x), floor.at(x).y);
            let mut spans = columns.between(columns.nearest(x), upper.min(lower), lower);
            spans.all(|it| it.floor == number || it.floor == self.number)
        })
    }

    fn fly(&mut self, kind: EdgeKind, from: Vec2, x: f32, steering: Steering) {
        let edge = self.flights.fly(&Attempt {
            kind,
            from: Spot {
                floor: self.number,
                at: from,
            },
            to: Spot {
                floor: NO_FLOOR,
                at: Vec2::new(x, self.lowest),
            },
            launch: if kind == EdgeKind::Jump {
                self.launch
            } else {
                0.0
            },
            steering,
        });
        let width = self.flights.walker.outline.size.x;
        let is_new = |new: &Edge| {
            let repeats =
                |it: &Edge| it.to.floor == new.to.floor && (it.from.at.x - from.x).abs() < width;
            new.to.at.y - from.y > self.least_depth && !self.edges.iter().any(repeats)
        };
        let edge = edge.filter(is_new);
        self.edges.extend(edge);
    }
}
