//! The floors of a level and the edges between them, for one kind of walker.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use glam::Vec2;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::columns::{Changed, Columns};
use super::edge::{Edge, EdgeKind};
use super::flight::{Attempt, Flights, Steering};
use super::floors::{self, End, Floor, Spot};
use super::jumps::Pair;
use super::ladders::find_climbs;
use super::search::{Searches, Stops};
use super::terrain::Terrain;
use super::walker::{Outline, Walker};

/// Where bodies of one outline fit and stand.
pub(super) struct Layout {
    pub terrain: Rc<Terrain>,
    pub columns: Columns,
    pub floors: Vec<Floor>,
    /// The Y of the lowest floor.
    pub lowest: f32,
}

impl Layout {
    fn new(
        terrain: &Rc<Terrain>,
        outline: &Outline,
        old: Option<&Self>,
    ) -> (Self, Option<Vec<Changed>>) {
        let old = old.map(|old| (&*old.terrain, &old.columns));
        let (mut columns, changes) = Columns::new(terrain, outline, old);
        let floors = floors::trace(&mut columns, outline);
        let layout = Self {
            terrain: Rc::clone(terrain),
            lowest: floors.iter().fold(f32::MIN, |y, it| y.max(it.high.y)),
            floors,
            columns,
        };
        (layout, changes)
    }
}

pub struct SideGraph {
    pub(super) walker: Walker,
    pub(super) layout: Layout,
    pub(super) edges: Vec<Edge>,
    pub(super) stops: Stops,
    /// Each floor's group. A body gets from any floor of a group to any other, and back.
    pub(super) group_of: Vec<u32>,
    pub(super) groups: Vec<Vec<u32>>,
    pub(super) searches: RefCell<Searches>,
}

impl SideGraph {
    /// With the walker's graph of an `old` terrain, it tries only the flights near what has changed.
    pub fn new(terrain: &Rc<Terrain>, walker: Walker, old: Option<&Self>) -> Self {
        let (layout, changes) = Layout::new(terrain, &walker.outline, old.map(|it| &it.layout));
        let mut edges = junctions(&layout, &walker);
        if walker.jumper.gravity > 0.0 && walker.jumper.speed > 0.0 {
            let mut flights = Flights::new(&layout.columns, &layout.floors, &walker);
            let known = old
                .zip(changes)
                .map(|(old, changes)| Known::new(old, &layout, changes));
            find_flights(&mut flights, known.as_ref(), &mut edges);
            (terrain.ladders()).for_each(|ladder| find_climbs(&flights, ladder, &mut edges));
        }
        let groups = groups_of(layout.floors.len(), &edges);
        let mut group_of = vec![0; layout.floors.len()];
        for (group, floors) in (0..).zip(&groups) {
            floors
                .iter()
                .for_each(|floor| group_of[*floor as usize] = group);
        }
        Self {
            stops: Stops::new(&layout.floors, &edges),
            searches: RefCell::default(),
            walker,
            layout,
            edges,
            group_of,
            groups,
        }
    }

    pub fn walker(&self) -> &Walker {
        &self.walker
    }

    pub fn floors(&self) -> &[Floor] {
        &self.layout.floors
    }

    #[inline]
    pub fn floor(&self, number: u32) -> &Floor {
        &self.layout.floors[number as usize]
    }

    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// Whether a body that has taken `edge` can get back.
    pub fn has_way_back(&self, edge: &Edge) -> bool {
        self.group_of[edge.from.floor as usize] == self.group_of[edge.to.floor as usize]
    }

    /// The highest jump along one floor toward `x`, over something that is not on the map.
    pub fn hop(&self, from: Spot, x: f32) -> Option<Edge> {
        let (jumper, floor) = (self.walker.jumper, self.floor(from.floor));
        if jumper.jump_height == 0.0 || jumper.gravity <= 0.0 {
            return None;
        }
        let mut flights = Flights::new(&self.layout.columns, self.floors(), &self.walker);
        [1.0, 0.7, 0.4].into_iter().find_map(|share| {
            let launch = jumper.launch_speed(jumper.highest_peak() * share);
            let reach = flights.seconds_in_air(launch, 0.0)? * jumper.speed * 0.9;
            let width = self.walker.outline.size.x;
            let way = (x - from.at.x).abs().max(width * 2.5).min(reach);
            let at = floor.inside(from.at.x + way.copysign(x - from.at.x), width * 0.6);
            flights.fly(&Attempt {
                kind: EdgeKind::Jump,
                from,
                to: Spot { at, ..from },
                launch,
                steering: Steering::Even,
            })
        })
    }
}

/// The flights of an older graph that still hold.
struct Known<'a> {
    /// Whether each new floor was there before.
    is_kept: Vec<bool>,
    edges: HashMap<[u32; 2], Vec<&'a Edge>>,
    changes: Vec<Changed>,
}

impl<'a> Known<'a> {
    fn new(old: &'a SideGraph, layout: &Layout, changes: Vec<Changed>) -> Self {
        let key = |floor: &Floor| floor.points()[0].to_array().map(f32::to_bits);
        let by_start = HashMap::<_, u32>::from_iter(layout.floors.iter().map(key).zip(0..));
        let renumber = |floor: &Floor| {
            let number = by_start.get(&key(floor)).copied();
            number.filter(|it| layout.floors[*it as usize] == *floor)
        };
        let numbers = Vec::from_iter(old.floors().iter().map(renumber));
        let mut known = Self {
            is_kept: vec![false; layout.floors.len()],
            edges: HashMap::new(),
            changes,
        };
        (numbers.iter().flatten()).for_each(|it| known.is_kept[*it as usize] = true);
        for edge in &old.edges {
            let ends = [edge.from, edge.to].map(|it| numbers[it.floor as usize]);
            if let [Some(from), Some(to)] = ends
                && !matches!(edge.kind, EdgeKind::Walk | EdgeKind::Climb)
            {
                known.edges.entry([from, to]).or_default().push(edge);
            }
        }
        known
    }

    /// Whether the flights between two floors, which stay inside a box, are as they were.
    fn holds_for(&self, pair: [u32; 2], low: Vec2, high: Vec2) -> bool {
        let is_apart = |it: &Changed| it.low.cmpgt(high).any() || it.high.cmplt(low).any();
        pair.iter().all(|it| self.is_kept[*it as usize]) && self.changes.iter().all(is_apart)
    }
}

fn find_flights(flights: &mut Flights, known: Option<&Known>, edges: &mut Vec<Edge>) {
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
    let lowest = floors.iter().fold(f32::MIN, |y, it| y.max(it.high.y));
    let slices = Slices::new(floors, size.x * 16.0);
    let mut near = Vec::new();
    for (number, from) in (0..).zip(floors) {
        let farthest = reach(flights, from.low.y - lowest).unwrap_or_default();
        slices.list(from.low.x - farthest, from.high.x + farthest, &mut near);
        for &other in near.iter().filter(|other| **other != number) {
            let (to, pair) = (&floors[other as usize], [number, other]);
            let gap = (to.low.x - from.high.x).max(from.low.x - to.high.x);
            let is_too_low = to.low.y - from.high.y > jumper.deepest_drop() + 1.0;
            let reach = reach(flights, from.low.y - to.high.y);
            let Some(reach) = reach.filter(|reach| gap <= *reach && !is_too_low) else {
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

    fn list(&self, left: f32, right: f32, found: &mut Vec<u32>) {
        let index = |x: f32| (((x - self.left) / self.width) as usize).min(self.floors.len() - 1);
        found.clear();
        found.extend(self.floors[index(left)..=index(right)].iter().flatten());
        found.sort_unstable();
        found.dedup();
    }
}

/// The edges by which one floor runs into another.
fn junctions(layout: &Layout, walker: &Walker) -> Vec<Edge> {
    let (columns, mut edges) = (&layout.columns, Vec::new());
    for (number, floor) in (0..).zip(&layout.floors) {
        for side in [-1.0, 1.0] {
            let (end, End::Junction) = floor.end(side) else {
                continue;
            };
            let (x, most) = (
                end.x + side * columns.width,
                columns.width * walker.outline.steepest_slope,
            );
            let spans = columns.between(columns.nearest(x), end.y, end.y + most + 1.0);
            let next = spans
                .filter(|it| (it.floor as usize) < layout.floors.len())
                .last();
            edges.extend(next.map(|next| {
                let to = layout.floors[next.floor as usize].at(x + side * columns.width * 2.0);
                let from = floor.at(end.x - side * walker.outline.size.x * 0.5);
                let seconds = from.distance(to) / walker.jumper.speed.max(1.0);
                Edge::new(
                    EdgeKind::Walk,
                    [number, next.floor],
                    &[(0.0, from), (seconds, to)],
                )
            }));
        }
    }
    edges
}

fn groups_of(floor_count: usize, edges: &[Edge]) -> Vec<Vec<u32>> {
    let mut graph = DiGraph::<(), ()>::with_capacity(floor_count, edges.len());
    (0..floor_count).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(edges.iter().map(|it| (it.from.floor, it.to.floor)));
    let numbers = |group: Vec<NodeIndex>| group.iter().map(|it| it.index() as u32).collect();
    kosaraju_scc(&graph).into_iter().map(numbers).collect()
}
