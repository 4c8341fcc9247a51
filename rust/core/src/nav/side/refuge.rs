//! Where to flee to: the place farthest from all threats that a body gets to before they do.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use glam::Vec2;
use rustc_hash::FxHashSet;

use super::floors::Spot;
use super::graph::SideGraph;

/// A body whose best refuge is within this many of its sizes of a threat runs past the threat.
const SIZES_WHEN_CORNERED: f32 = 3.0;
/// One choice looks at this many stops. The body chooses again as it runs.
const MOST_STOPS: usize = 512;
/// Of the threats that stand where the body cannot go, only the nearest so many count.
const MOST_OUTSIDERS: usize = 8;
const MOST_DANGERS: usize = 4;

/// How far the threats must go to each stop. All who flee from them share it.
pub(super) struct Danger {
    /// Where each begins, and the way that it has to there.
    sources: Vec<(Spot, f32)>,
    ways: Vec<f32>,
}

impl Danger {
    fn way_to(&self, graph: &SideGraph, to: Spot) -> f32 {
        let floor = graph.floor(to.floor);
        let along = floor.length_to(to.at.x);
        let on_floor = self.sources.iter().filter(|it| it.0.floor == to.floor);
        let direct = on_floor.map(|(from, way)| way + (floor.length_to(from.at.x) - along).abs());
        let by_stop = (graph.stops.beside(to.floor, along)).map(|(at, way)| self.ways[at] + way);
        direct.chain(by_stop).fold(f32::INFINITY, f32::min)
    }
}

impl SideGraph {
    /// Where to flee to. It is a place from which the body can come back, so never a pit.
    pub fn refuge(&self, feet: Vec2, threats: &[Vec2]) -> Vec2 {
        let from = self.spot_of_feet(feet).or_else(|| self.spot_below(feet));
        let Some(from) = from.filter(|_| !threats.is_empty()) else {
            return feet;
        };
        let danger = self.danger(self.sources(from, threats));
        let (safety, place) = self.safest(from, &danger, false);
        match safety < self.walker.outline.size.max_element() * SIZES_WHEN_CORNERED {
            true => self.safest(from, &danger, true).1,
            false => place,
        }
    }

    /// A threat may move in ways that the body cannot, so one that stands out of the body's reach
    /// is taken to come in a straight line.
    fn sources(&self, from: Spot, threats: &[Vec2]) -> Vec<(Spot, f32)> {
        let group = self.group_of[from.floor as usize];
        let (mut sources, mut outsiders) = (Vec::new(), Vec::new());
        for &threat in threats {
            match self.spot_below(threat) {
                Some(spot) if self.group_of[spot.floor as usize] == group => {
                    sources.push((spot, 0.0));
                }
                _ => outsiders.push(threat),
            }
        }
        let apart = |at: &Vec2| at.distance_squared(from.at);
        outsiders.sort_by(|a, b| apart(a).total_cmp(&apart(b)));
        sources.extend(outsiders.into_iter().take(MOST_OUTSIDERS).map(|threat| {
            let spot = self.nearest_in_reach(from.floor, threat);
            (spot, spot.at.distance(threat))
        }));
        sources
    }

    fn danger(&self, sources: Vec<(Spot, f32)>) -> Rc<Danger> {
        let (mut known, near) = (self.dangers.borrow_mut(), self.walker.outline.size.x * 0.5);
        let is_same = |(a, b): (&(Spot, f32), &(Spot, f32))| {
            a.0.floor == b.0.floor && (a.0.at.x - b.0.at.x).abs() + (a.1 - b.1).abs() <= near
        };
        let serves = |it: &&Rc<Danger>| {
            it.sources.len() == sources.len() && it.sources.iter().zip(&sources).all(is_same)
        };
        if let Some(danger) = known.iter().find(serves) {
            return Rc::clone(danger);
        }
        let mut ways = vec![f32::INFINITY; self.stops.all.len()];
        self.spread(&sources, |stop, way| {
            let is_new = ways[stop].is_infinite();
            ways[stop] = ways[stop].min(way);
            is_new
        });
        let danger = Rc::new(Danger { sources, ways });
        known.truncate(MOST_DANGERS - 1);
        known.insert(0, Rc::clone(&danger));
        danger
    }

    /// The best of the body's own place and the ends of floors, with the threats' way to there.
    fn safest(&self, from: Spot, danger: &Danger, passes_threats: bool) -> (f32, Vec2) {
        let mut best = (danger.way_to(self, from), from.at);
        let mut try_ends = |number: u32, along: f32, way: f32| {
            let floor = self.floor(number);
            for end in [floor.low.x, floor.high.x].map(|x| self.standing_spot(number, x)) {
                let safety = danger.way_to(self, end);
                let is_first = way + (floor.length_to(end.at.x) - along).abs() < safety;
                if safety > best.0 && (is_first || passes_threats) {
                    best = (safety, end.at);
                }
            }
        };
        try_ends(from.floor, self.floor(from.floor).length_to(from.at.x), 0.0);
        let mut seen = FxHashSet::default();
        self.spread(&[(from, 0.0)], |index, way| {
            let is_first = way < danger.ways[index];
            let goes_on = (is_first || passes_threats) && seen.len() < MOST_STOPS;
            let (goes_on, stop) = (goes_on && seen.insert(index), &self.stops.all[index]);
            if goes_on && stop.is_end {
                try_ends(stop.floor, stop.along, way);
            }
            goes_on
        });
        best
    }

    /// Offers `visit` the stops that `sources` lead to, nearest first and some more than once, and
    /// goes on from those that it accepts. It takes no edge without a way back.
    fn spread(&self, sources: &[(Spot, f32)], mut visit: impl FnMut(usize, f32) -> bool) {
        // Ways are never negative, so their bits are in order.
        let entry = |stop: usize, way: f32| Reverse((way.to_bits(), stop));
        let (stops, mut open) = (&self.stops, BinaryHeap::new());
        for (spot, way) in sources {
            let beside = stops.beside(spot.floor, self.floor(spot.floor).length_to(spot.at.x));
            open.extend(beside.map(|(stop, more)| entry(stop, way + more)));
        }
        while let Some(Reverse((bits, index))) = open.pop() {
            let (way, stop) = (f32::from_bits(bits), &stops.all[index]);
            if !visit(index, way) {
                continue;
            }
            let beside = stops.on_floor(index.saturating_sub(1)..index + 2, stop.floor, stop.along);
            let others = beside.filter(|it| it.0 != index);
            open.extend(others.map(|(other, more)| entry(other, way + more)));
            let edge = &self.edges[stop.edge as usize];
            if !stop.is_end && self.has_way_back(edge) {
                let end = stops.of_edge[stop.edge as usize][1];
                open.push(entry(end as usize, way + self.cost_of(edge)));
            }
        }
    }
}
