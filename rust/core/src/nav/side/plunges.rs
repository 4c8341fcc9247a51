//! The long falls from a floor. Too many floors lie far below one to try each, so these flights go
//! out in a fan and see where they land.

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
    /// The corners of a box around all that was tried.
    pub bounds: [Vec2; 2],
}

/// Those that go down farther than `least_depth`. No floor lies below `lowest`.
pub(super) fn find_plunges(
    flights: &mut Flights,
    number: u32,
    least_depth: f32,
    lowest: f32,
) -> Plunges {
    let (floor, walker) = (&flights.floors[number as usize], flights.walker);
    let (jumper, width) = (walker.jumper, walker.outline.size.x);
    let (inset, lowest) = (
        least_inset(flights),
        lowest.min(floor.high.y + jumper.deepest_drop()),
    );
    let mut found = Plunges {
        edges: Vec::new(),
        bounds: [floor.low, floor.high],
    };
    let mut fly = |kind, from: Vec2, x: f32, launch, steering| {
        let edge = flights.fly(&Attempt {
            kind,
            from: Spot {
                floor: number,
                at: from,
            },
            to: Spot {
                floor: NO_FLOOR,
                at: Vec2::new(x, lowest),
            },
            launch,
            steering,
        });
        let grow = |[low, high]: [Vec2; 2], at: Vec2| [low.min(at), high.max(at)];
        found.bounds = flights.last_track().fold(found.bounds, grow);
        let is_new = |new: &Edge| {
            let repeats =
                |it: &Edge| it.to.floor == new.to.floor && (it.from.at.x - from.x).abs() < width;
            new.to.at.y - from.y > least_depth && !found.edges.iter().any(repeats)
        };
        found.edges.extend(edge.filter(is_new));
    };
    for side in [-1.0, 1.0] {
        let (ledge, End::Ledge) = floor.end(side) else {
            continue;
        };
        let start = floor.inside(ledge.x, inset);
        let clear = ledge.x + side * (inset + walker.outline.rounding * 0.2);
        for widths in DROP_AIMS {
            let steering = if widths > 0.0 {
                Steering::Eager
            } else {
                Steering::Around(clear)
            };
            fly(
                EdgeKind::Drop,
                start,
                clear + side * widths * width,
                0.0,
                steering,
            );
        }
        let launch = jumper.launch_speed(jumper.highest_peak());
        for widths in JUMP_AIMS.into_iter().filter(|_| jumper.jump_height > 0.0) {
            fly(
                EdgeKind::Jump,
                start,
                clear + side * widths * width,
                launch,
                Steering::Eager,
            );
        }
    }
    for stretch in floor.one_way.iter().filter(|_| walker.drops_through) {
        for x in places_along(*stretch, width) {
            fly(EdgeKind::DropThrough, floor.at(x), x, 0.0, Steering::Even);
        }
    }
    found
}
