//! The floors of a level and the edges between them, for one kind of walker.

use std::cell::RefCell;
use std::rc::Rc;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::bake::{Known, find_all_plunges, find_flights};
use super::columns::{Changed, Columns};
use super::edge::{Edge, EdgeKind};
use super::flight::{Attempt, Flights, Steering};
use super::floors::{self, End, Floor, Spot};
use super::ladders::find_climbs;
use super::plunges::Plunges;
use super::refuge::Danger;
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
    /// The edges that were found for a pair of floors come first.
    pub(super) near_count: usize,
    /// The long falls from each floor, which are among the edges too.
    pub(super) plunges: Vec<Plunges>,
    pub(super) stops: Stops,
    /// Each floor's group. A body gets from any floor of a group to any other, and back.
    pub(super) group_of: Vec<u32>,
    pub(super) groups: Vec<Vec<u32>>,
    pub(super) searches: RefCell<Searches>,
    /// The latest one is the first.
    pub(super) dangers: RefCell<Vec<Rc<Danger>>>,
}

impl SideGraph {
    /// With the walker's graph of an `old` terrain, it tries only the flights near what has changed.
    pub fn new(terrain: &Rc<Terrain>, walker: Walker, old: Option<&Self>) -> Self {
        let (layout, changes) = Layout::new(terrain, &walker.outline, old.map(|it| &it.layout));
        let mut edges = junctions(&layout, &walker);
        let (mut near_count, mut plunges) = (0, Vec::new());
        if walker.jumper.gravity > 0.0 && walker.jumper.speed > 0.0 {
            let mut flights = Flights::new(&layout.columns, &layout.floors, &walker);
            let known = (old.zip(changes)).map(|(old, changes)| Known::new(old, &layout, changes));
            find_flights(&mut flights, known.as_ref(), &mut edges);
            near_count = edges.len();
            plunges = find_all_plunges(&mut flights, known.as_ref(), layout.lowest);
            edges.extend(plunges.iter().flat_map(|it| it.edges.iter().cloned()));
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
            dangers: RefCell::default(),
            walker,
            layout,
            edges,
            near_count,
            plunges,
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
