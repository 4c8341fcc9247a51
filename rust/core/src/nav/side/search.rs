//! Routes over the edges. A search spreads from the goal, so that all who go there share it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use glam::Vec2;

use super::edge::Edge;
use super::floors::{Floor, Spot};
use super::graph::SideGraph;

/// The goals whose searches are kept.
const MOST_FIELDS: usize = 16;
const NO_EDGE: u32 = u32::MAX;

/// The edges to take, with a walk before each and after the last.
#[derive(Clone, Debug, PartialEq)]
pub struct SideRoute {
    /// The next one is the last.
    pub edges: Vec<u32>,
    pub end: Spot,
}

/// A place where an edge begins or ends.
pub(super) struct Stop {
    pub floor: u32,
    /// The way from the left end of the floor.
    pub along: f32,
    pub edge: u32,
    pub is_end: bool,
}

/// The stops of all floors, each floor's from left to right.
pub(super) struct Stops {
    pub all: Vec<Stop>,
    /// The stops at the start and the end of each edge.
    pub of_edge: Vec<[u32; 2]>,
}

impl Stops {
    pub fn new(floors: &[Floor], edges: &[Edge]) -> Self {
        let stop = |spot: Spot, edge, is_end| Stop {
            floor: spot.floor,
            along: floors[spot.floor as usize].length_to(spot.at.x),
            edge,
            is_end,
        };
        let ends = (0..)
            .zip(edges)
            .flat_map(|(at, it)| [stop(it.from, at, false), stop(it.to, at, true)]);
        let mut all = Vec::from_iter(ends);
        all.sort_by(|a, b| a.floor.cmp(&b.floor).then(a.along.total_cmp(&b.along)));
        let mut of_edge = vec![[0; 2]; edges.len()];
        for (index, stop) in (0..).zip(&all) {
            of_edge[stop.edge as usize][usize::from(stop.is_end)] = index;
        }
        Self { all, of_edge }
    }

    /// The stop on each side of a place, with the way to it.
    pub fn beside(&self, floor: u32, along: f32) -> impl Iterator<Item = (usize, f32)> {
        let after = self
            .all
            .partition_point(|it| (it.floor, it.along) < (floor, along));
        self.on_floor(after.saturating_sub(1)..after + 1, floor, along)
    }

    pub fn on_floor(
        &self,
        range: Range<usize>,
        floor: u32,
        along: f32,
    ) -> impl Iterator<Item = (usize, f32)> {
        range.filter_map(move |index| {
            let stop = self.all.get(index).filter(|it| it.floor == floor)?;
            Some((index, (stop.along - along).abs()))
        })
    }
}

/// A search that has gone only as far as it was asked.
struct Field {
    goal: Spot,
    /// Each stop's cost to the goal, and the first edge on its way.
    ways: Vec<(f32, u32)>,
    touched: Vec<u32>,
    /// Costs are never negative, so their bits are in order.
    open: BinaryHeap<Reverse<(u32, u32)>>,
}

/// The latest one is the last.
#[derive(Default)]
pub(super) struct Searches(Vec<Field>);

impl Field {
    fn offer(&mut self, stop: usize, cost: f32, edge: u32) {
        let known = &mut self.ways[stop];
        if cost < known.0 {
            if known.0.is_infinite() {
                self.touched.push(stop as u32);
            }
            *known = (cost, edge);
            self.open.push(Reverse((cost.to_bits(), stop as u32)));
        }
    }

    fn restart(&mut self, graph: &SideGraph, goal: Spot) {
        for stop in self.touched.drain(..) {
            self.ways[stop as usize] = (f32::INFINITY, NO_EDGE);
        }
        self.open.clear();
        self.goal = goal;
        let along = graph.floor(goal.floor).length_to(goal.at.x);
        for (stop, way) in graph.stops.beside(goal.floor, along) {
            self.offer(stop, way, NO_EDGE);
        }
    }

    /// The first edge of the best way from `from`.
    fn first_edge(&mut self, graph: &SideGraph, from: Spot) -> Option<u32> {
        let stops = &graph.stops;
        let along = graph.floor(from.floor).length_to(from.at.x);
        let beside = smallvec::SmallVec::<[_; 2]>::from_iter(stops.beside(from.floor, along));
        loop {
            let ways = beside
                .iter()
                .map(|&(stop, way)| (self.ways[stop].0 + way, self.ways[stop].1));
            let (best, first) = ways.min_by(|a, b| a.0.total_cmp(&b.0))?;
            let next = self
                .open
                .peek()
                .map(|it| (f32::from_bits(it.0.0), it.0.1 as usize));
            let Some((cost, index)) = next.filter(|(cost, _)| *cost < best) else {
                return best.is_finite().then_some(first);
            };
            self.open.pop();
            let (stop, (known, edge)) = (&stops.all[index], self.ways[index]);
            if cost > known {
                continue;
            }
            for (other, way) in
                stops.on_floor(index.saturating_sub(1)..index + 2, stop.floor, stop.along)
            {
                self.offer(other, cost + way, edge);
            }
            if stop.is_end {
                let way = graph.cost_of(&graph.edges[stop.edge as usize]);
                self.offer(
                    stops.of_edge[stop.edge as usize][0] as usize,
                    cost + way,
                    stop.edge,
                );
            }
        }
    }
}

impl SideGraph {
    /// The width stands for the risk, and keeps a body from jumping where it can walk.
    pub(super) fn cost_of(&self, edge: &Edge) -> f32 {
        edge.seconds() * self.walker.jumper.speed + self.walker.outline.size.x
    }

    /// Whether [`Self::route`] would have to begin a search.
    pub fn needs_search(&self, from: Spot, to: Spot) -> bool {
        from.floor != to.floor && self.field_for(self.source_for(from, to)).is_none()
    }

    /// The quickest way, if there is one.
    pub fn route(&self, from: Spot, to: Spot) -> Option<SideRoute> {
        let mut route = SideRoute {
            edges: Vec::new(),
            end: to,
        };
        if from.floor == to.floor {
            return Some(route);
        }
        let source = self.source_for(from, to);
        let known = self.field_for(source);
        let fields = &mut self.searches.borrow_mut().0;
        let reused = known.or((fields.len() == MOST_FIELDS).then_some(0));
        let mut field = reused
            .map(|index| fields.remove(index))
            .unwrap_or_else(|| Field {
                goal: source,
                ways: vec![(f32::INFINITY, NO_EDGE); self.stops.all.len()],
                touched: Vec::new(),
                open: BinaryHeap::new(),
            });
        if known.is_none() {
            field.restart(self, source);
        }
        let first = field.first_edge(self, from);
        let mut next = first.unwrap_or(NO_EDGE);
        while next != NO_EDGE {
            route.edges.push(next);
            next = field.ways[self.stops.of_edge[next as usize][1] as usize].1;
        }
        fields.push(field);
        route.edges.reverse();
        first.map(|_| route)
    }

    /// The length of the way from `from` along `route`.
    pub fn length_of(&self, mut from: Spot, route: &SideRoute) -> f32 {
        let walk = |from: Spot, to: Spot| {
            let floor = self.floor(to.floor);
            (floor.length_to(to.at.x) - floor.length_to(from.at.x)).abs()
        };
        let mut length = 0.0;
        for edge in route.edges.iter().rev().map(|it| &self.edges[*it as usize]) {
            length += walk(std::mem::replace(&mut from, edge.to), edge.from) + edge.length;
        }
        length + walk(from, route.end)
    }

    /// The points that the feet pass after `from` along `route`.
    pub fn points_of(&self, mut from: Spot, route: &SideRoute) -> Vec<Vec2> {
        let mut points = Vec::new();
        let walk = |from: Spot, to: Spot| {
            let corners = self.floor(to.floor).corners_between(from.at.x, to.at.x);
            corners.chain([to.at])
        };
        for edge in route.edges.iter().rev().map(|it| &self.edges[*it as usize]) {
            points.extend(walk(std::mem::replace(&mut from, edge.to), edge.from));
            points.extend(edge.points_after(0.0));
        }
        points.extend(walk(from, route.end));
        points
    }

    /// The start and the route of the way between the floors below two points.
    pub fn route_between(&self, from: Vec2, to: Vec2) -> Option<(Spot, SideRoute)> {
        let from = self.spot_of_feet(from).or_else(|| self.spot_below(from))?;
        Some((from, self.route(from, self.spot_below(to)?)?))
    }

    /// The length of [`Self::route_between`].
    pub fn distance(&self, from: Vec2, to: Vec2) -> Option<f32> {
        let (from, route) = self.route_between(from, to)?;
        Some(self.length_of(from, &route))
    }

    /// The place from which the search for `goal` spreads. Nearby goals round to the same one and
    /// share a search, which makes a trip at most a twentieth slower. It does not depend on the
    /// searches that are kept, so a body takes the route that a question was told.
    fn source_for(&self, from: Spot, goal: Spot) -> Spot {
        let near = (self.walker.outline.size.x * 2.0).min(from.at.distance(goal.at) / 40.0);
        let step = 4_f32.powi((near * 2.0).max(0.25).log(4.0).floor() as i32);
        self.spot(goal.floor, (goal.at.x / step).round() * step)
    }

    fn field_for(&self, source: Spot) -> Option<usize> {
        (self.searches.borrow().0.iter()).rposition(|it| it.goal == source)
    }
}
