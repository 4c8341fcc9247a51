//! Finding the flights of a whole level, and keeping those that an edit has not touched.

use std::collections::HashMap;

use glam::Vec2;

use super::columns::Changed;
use super::edge::{Edge, EdgeKind};
use super::flight::Flights;
use super::floors::Floor;
use super::graph::{Layout, SideGraph};
use super::jumps::Pair;
use super::plunges::{Fan, Plunges};

/// Flights from one floor are aimed at the nearest so many, so a huge jump cannot hang a bake.
const MOST_NEIGHBOURS: usize = 128;

/// The flights of an older graph that still hold.
pub(super) struct Known<'a> {
    old: &'a SideGraph,
    /// The old number of each new floor that was there before, and the other way round.
    old_numbers: Vec<Option<u32>>,
    new_numbers: Vec<Option<u32>>,
    edges: HashMap<[u32; 2], Vec<&'a Edge>>,
    changes: Vec<Changed>,
}

impl<'a> Known<'a> {
    pub fn new(old: &'a SideGraph, layout: &Layout, changes: Vec<Changed>) -> Self {
        let key = |floor: &Floor| floor.points()[0].to_array().map(f32::to_bits);
        let by_start = HashMap::<_, u32>::from_iter(layout.floors.iter().map(key).zip(0..));
        let renumber = |floor: &Floor| {
            let number = by_start.get(&key(floor)).copied();
            number.filter(|it| layout.floors[*it as usize] == *floor)
        };
        let numbers = Vec::from_iter(old.floors().iter().map(renumber));
        let mut known = Self {
            old,
            old_numbers: vec![None; layout.floors.len()],
            new_numbers: numbers.clone(),
            edges: HashMap::new(),
            changes,
        };
        for (old, new) in (0..).zip(&numbers) {
            new.inspect(|new| known.old_numbers[*new as usize] = Some(old));
        }
        for edge in &old.edges[..old.near_count] {
            let ends = [edge.from, edge.to].map(|it| numbers[it.floor as usize]);
            if let [Some(from), Some(to)] = ends
                && edge.kind != EdgeKind::Walk
            {
                known.edges.entry([from, to]).or_default().push(edge);
            }
        }
        known
    }

    /// The long falls from a floor, if nothing has changed within `margin` of them.
    fn plunges_from(&self, floor: u32, margin: f32) -> Option<Plunges> {
        let old = self
            .old
            .plunges
            .get(self.old_numbers[floor as usize]? as usize)?;
        let [low, high] = old.bounds;
        let holds = self.holds_for([floor; 2], low - margin, high + margin);
        let mut plunges = holds.then(|| old.clone())?;
        for edge in &mut plunges.edges {
            (edge.from.floor, edge.to.floor) = (floor, self.new_numbers[edge.to.floor as usize]?);
        }
        Some(plunges)
    }

    /// Whether the flights between two floors, which stay inside a box, are as they were.
    fn holds_for(&self, pair: [u32; 2], low: Vec2, high: Vec2) -> bool {
        let is_apart = |it: &Changed| it.low.cmpgt(high).any() || it.high.cmplt(low).any();
        pair.iter()
            .all(|it| self.old_numbers[*it as usize].is_some())
            && self.changes.iter().all(is_apart)
    }
}

/// Down to this depth, flights are aimed at each floor.
fn near_depth(flights: &Flights) -> f32 {
    let (jumper, size) = (flights.walker.jumper, flights.walker.outline.size);
    (jumper.jump_height * 2.0)
        .max(size.y * 4.0)
        .min(jumper.deepest_drop())
}

/// `lowest` is the Y of the lowest floor.
pub(super) fn find_all_plunges(
    flights: &mut Flights,
    known: Option<&Known>,
    lowest: f32,
) -> Vec<Plunges> {
    let (depth, margin) = (
        near_depth(flights),
        flights.walker.outline.size.max_element(),
    );
    if depth >= flights.walker.jumper.deepest_drop() {
        return Vec::new();
    }
    let known = known.filter(|it| it.old.layout.lowest == lowest);
    let floors = flights.floors;
    let slices = Slices::new(floors, flights.walker.outline.size.x * 16.0);
    let mut below = Vec::new();
    let of_floor = |number| {
        if let Some(kept) = known.and_then(|it| it.plunges_from(number, margin)) {
            return kept;
        }
        let fan = Fan::new(flights, number, depth, lowest);
        let ([low, high], top) = (fan.bounds(), floors[number as usize].low.y + depth);
        let is_below = |other: &u32| {
            let to = &floors[*other as usize];
            to.high.y > top && to.low.y <= high.y && to.high.x >= low.x && to.low.x <= high.x
        };
        below.clear();
        below.extend(slices.between(low.x, high.x).filter(is_below));
        below.sort_unstable();
        below.dedup();
        if below.len() > MOST_NEIGHBOURS {
            let height = |other: &u32| floors[*other as usize].low.y;
            below.select_nth_unstable_by(MOST_NEIGHBOURS, |a, b| {
                height(a).total_cmp(&height(b)).then(a.cmp(b))
            });
            below.truncate(MOST_NEIGHBOURS);
            below.sort_unstable();
        }
        fan.find(&below)
    };
    (0..floors.len() as u32).map(of_floor).collect()
}

pub(super) fn find_flights(flights: &mut Flights, known: Option<&Known>, edges: &mut Vec<Edge>) {
    let (floors, jumper, size) = (
        flights.floors,
        flights.walker.jumper,
        flights.walker.outline.size,
    );
    let launch = jumper.launch_speed(jumper.highest_peak());
    let reach = |flights: &Flights, rise: f32| {
        let seconds = flights.seconds_in_air(launch, rise.max(-jumper.deepest_drop()));
        seconds.map(|seconds| seconds * jumper.speed + size.x)
    };
    let depth = near_depth(flights) + 1.0;
    let slices = Slices::new(floors, size.x * 16.0);
    let mut near = Vec::new();
    for (number, from) in (0..).zip(floors) {
        let farthest = reach(flights, from.low.y - from.high.y - depth).unwrap_or_default();
        let is_level_with = |other: &u32| {
            let to = &floors[*other as usize];
            to.low.y - from.high.y <= depth && from.low.y - to.high.y <= jumper.highest_peak()
        };
        near.clear();
        near.extend(
            slices
                .between(from.low.x - farthest, from.high.x + farthest)
                .filter(is_level_with),
        );
        near.sort_unstable();
        near.dedup();
        if near.len() > MOST_NEIGHBOURS {
            let apart = |other: &u32| {
                let to = &floors[*other as usize];
                let gap = (to.low - from.high).max(from.low - to.high);
                gap.max(Vec2::ZERO).length_squared()
            };
            near.sort_by(|a, b| apart(a).total_cmp(&apart(b)));
            near.truncate(MOST_NEIGHBOURS);
        }
        for &other in near.iter().filter(|other| **other != number) {
            let (to, pair) = (&floors[other as usize], [number, other]);
            let gap = (to.low.x - from.high.x).max(from.low.x - to.high.x);
            let reach = reach(flights, from.low.y - to.high.y);
            let Some(reach) = reach.filter(|reach| gap <= *reach) else {
                continue;
            };
            let margin = Vec2::new(reach + size.x * 3.0, size.y + 1.0);
            let low = Vec2::new(from.low.x.max(to.low.x), from.low.y - jumper.highest_peak());
            let high = Vec2::new(from.high.x.min(to.high.x), from.high.y.max(to.high.y));
            match known.filter(|it| it.holds_for(pair, low - margin, high + margin)) {
                Some(known) => {
                    edges.extend(known.edges.get(&pair).into_iter().flatten().map(|old| {
                        let mut edge = Edge::clone(old);
                        [edge.from.floor, edge.to.floor] = pair;
                        edge
                    }))
                }
                None => Pair::new(flights, pair).find_edges(edges),
            }
        }
    }
}

/// The floors in each upright slice of the level.
struct Slices {
    left: f32,
    width: f32,
    floors: Vec<Vec<u32>>,
}

impl Slices {
    fn new(floors: &[Floor], width: f32) -> Self {
        let left = floors.iter().fold(f32::MAX, |x, it| x.min(it.low.x));
        let right = floors.iter().fold(left, |x, it| x.max(it.high.x));
        let width = width.max((right - left) / floors.len().max(1) as f32);
        let mut slices = vec![Vec::new(); ((right - left) / width) as usize + 1];
        for (number, floor) in (0..).zip(floors) {
            let [first, last] = [floor.low.x, floor.high.x].map(|x| ((x - left) / width) as usize);
            slices[first..=last]
                .iter_mut()
                .for_each(|it| it.push(number));
        }
        Self {
            left,
            width,
            floors: slices,
        }
    }

    /// A floor may come more than once.
    fn between(&self, left: f32, right: f32) -> impl Iterator<Item = u32> {
        let index = |x: f32| (((x - self.left) / self.width) as usize).min(self.floors.len() - 1);
        self.floors[index(left)..=index(right)]
            .iter()
            .flatten()
            .copied()
    }
}
