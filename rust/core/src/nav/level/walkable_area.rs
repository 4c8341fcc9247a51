//! Where a round body can stand, and its ways between those places.

use std::f32::consts::SQRT_2;
use std::sync::{Arc, OnceLock};

use glam::{IVec2, Vec2};

use super::cells::{Cells, Kind, nearest_on_outline};
use super::lattice::{Block, Lattice};
use super::search::Search;
use crate::nav::grid::Diagonals;

const SIDES: [IVec2; 4] = [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X];
const HEX_SIDES: [IVec2; 2] = [IVec2::new(1, -1), IVec2::new(-1, 1)];
/// How far, in cells, a body that is off the floor looks for it.
const FARTHEST_WAY_BACK: i32 = 64;

/// A way across the floor.
#[derive(Clone, Debug, PartialEq)]
pub struct FloorPath {
    pub points: Vec<Vec2>,
    /// It gets to the goal, or as near as the body's size allows.
    pub complete: bool,
}

/// The places, one a cell, where a body of some radius fits.
///
/// They are the cells' centres for a body that is an odd number of cells wide, and their corners
/// for an even number. That way it finds every straight gap that is wide enough.
pub struct WalkableArea {
    cells: Arc<Cells>,
    nodes: Arc<Cells>,
    footprint: Footprint,
    diagonals: Diagonals,
    search: OnceLock<Search>,
}

/// The nodes that a wall in cell (0, 0) takes from a body. Bodies of about one size have the same.
#[derive(PartialEq)]
pub(super) struct Footprint {
    /// From a cell's centre to its node, in cells.
    shift: Vec2,
    nodes: Vec<IVec2>,
}

impl Footprint {
    pub fn of(lattice: &Lattice, radius: f32) -> Self {
        // A body that is exactly as wide as a gap fits through it.
        let radius = radius * 0.99;
        let even = |width: f32| if width.ceil() % 2.0 == 0.0 { 0.5 } else { 0.0 };
        let shift = match lattice.is_hex() {
            true => Vec2::ZERO,
            false => lattice.span(radius * 2.0).map(even),
        };
        let lattice = lattice.at_origin();
        let shifted = lattice.shifted(shift);
        let too_near = |node: &IVec2| {
            let at = shifted.center(*node);
            *node != IVec2::ZERO && nearest_on_outline(lattice.outline(), at).distance(at) < radius
        };
        let near = shifted.block_near(Vec2::ZERO, radius).cells();
        let nodes = near.filter(too_near).collect();
        Self { shift, nodes }
    }

    fn erode(&self, cells: &Cells) -> Cells {
        let block = cells.block();
        let mut nodes = Cells::filled(cells.lattice().shifted(self.shift), block, Kind::Floor);
        for cell in block.grown(1).cells() {
            if cells.is_floor(cell) {
                nodes.set_weight(cell, cells.weight(cell));
                continue;
            }
            nodes.set_kind(cell, Kind::Wall);
            if (Block::around([cell]).grown(1).cells()).any(|beside| cells.is_floor(beside)) {
                (self.nodes.iter()).for_each(|offset| nodes.set_kind(cell + offset, Kind::Wall));
            }
        }
        nodes
    }
}

impl WalkableArea {
    pub(super) fn new(cells: Arc<Cells>, radius: f32, diagonals: Diagonals) -> Self {
        let footprint = Footprint::of(cells.lattice(), radius);
        let nodes = match footprint.nodes.is_empty() {
            true => Arc::clone(&cells),
            false => Arc::new(footprint.erode(&cells)),
        };
        Self {
            cells,
            nodes,
            footprint,
            diagonals,
            search: OnceLock::new(),
        }
    }

    pub(super) fn footprint(&self) -> &Footprint {
        &self.footprint
    }

    /// The level itself.
    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    /// The places to stand, as floor.
    pub fn nodes(&self) -> &Cells {
        &self.nodes
    }

    pub fn position(&self, node: IVec2) -> Vec2 {
        self.nodes.lattice().center(node)
    }

    /// Calls `visit` with each node one step away, and the step's length in cells.
    #[inline]
    pub fn each_step(&self, node: IVec2, mut visit: impl FnMut(IVec2, f32)) {
        let free = SIDES.map(|side| self.nodes.is_floor(node + side));
        for (side, _) in SIDES.iter().zip(free).filter(|(_, free)| *free) {
            visit(node + side, 1.0);
        }
        if self.nodes.lattice().is_hex() {
            let others = HEX_SIDES.iter().map(|side| node + side);
            (others.filter(|next| self.nodes.is_floor(*next))).for_each(|next| visit(next, 1.0));
            return;
        }
        let free_sides = match self.diagonals {
            Diagonals::Always => 0,
            Diagonals::AtLeastOneWalkable => 1,
            Diagonals::OnlyIfNoObstacles => 2,
            Diagonals::Never => return,
        };
        for (a, b) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            let next = node + SIDES[a] + SIDES[b];
            if u8::from(free[a]) + u8::from(free[b]) >= free_sides && self.nodes.is_floor(next) {
                visit(next, SQRT_2);
            }
        }
    }

    /// The node that a body at `point` can step to, with no wall between.
    pub fn node_at(&self, point: Vec2) -> Option<IVec2> {
        let own = self.nodes.lattice().cell_at(point);
        if self.nodes.is_floor(own) {
            return Some(own);
        }
        if !self.cells.is_floor_at(point) {
            return None;
        }
        let reach = self
            .footprint
            .nodes
            .iter()
            .map(|node| node.abs().max_element());
        let block = Block::around([own]).grown(reach.max().unwrap_or(0) + 1);
        self.nearest_in(block, point, |at| self.cells.has_floor_along(point, at))
    }

    /// Like [`Self::node_at`], but also from inside a wall or beside the grid.
    pub fn nearest_node(&self, point: Vec2) -> Option<IVec2> {
        self.node_at(point).or_else(|| {
            let own = Block::around([self.clamped(point)]);
            let sizes = [2, 8, FARTHEST_WAY_BACK].into_iter();
            let on_floor = self.cells.is_floor_at(point);
            // A body in a gap too narrow for it must not choose the far side of a wall.
            let open = |at| !on_floor || self.cells.has_floor_along(point, at);
            { sizes }.find_map(|size| self.nearest_in(own.grown(size), point, open))
        })
    }

    fn clamped(&self, point: Vec2) -> IVec2 {
        let block = self.nodes.block();
        let node = self.nodes.lattice().cell_at(point);
        node.min(block.end - 1).max(block.start)
    }

    fn nearest_in(&self, block: Block, point: Vec2, open: impl Fn(Vec2) -> bool) -> Option<IVec2> {
        let (mut best, mut least) = (None, f32::INFINITY);
        for node in block.intersection(self.nodes.block()).cells() {
            let at = self.position(node);
            if self.nodes.is_floor(node) && at.distance_squared(point) < least && open(at) {
                (best, least) = (Some(node), at.distance_squared(point));
            }
        }
        best
    }

    /// The place nearest `goal` that a body of `radius` can stand in, if `goal` is on the floor.
    pub fn standing_place(&self, goal: Vec2, radius: f32) -> Option<Vec2> {
        let (place, room) = self.cells.make_room(goal, radius * 0.97);
        let fits = room > radius * 0.95 && self.cells.is_floor_at(goal);
        (fits && (place == goal || self.cells.has_floor_along(goal, place))).then_some(place)
    }

    /// Whether a body of `radius` can go straight, for no more than `cost` if the ground varies.
    pub fn is_shortcut(&self, from: Vec2, to: Vec2, radius: f32, cost: impl Fn() -> f32) -> bool {
        self.cells.fits_along(from, to, radius * 0.95)
            && (!self.cells.is_weighted() || self.cells.cost_along(from, to) <= cost() * 1.001)
    }

    /// See [`super::NavMap::route`].
    pub fn route(&self, from: Vec2, to: Vec2, radius: f32, partial: bool) -> Option<FloorPath> {
        let last_place = self.standing_place(to, radius);
        if let Some(end) = last_place
            && !self.cells.is_weighted()
            && self.cells.fits_along(from, end, radius * 0.95)
        {
            let (points, complete) = (vec![from, end], true);
            return Some(FloorPath { points, complete });
        }
        let (start, goal) = (self.nearest_node(from)?, self.node_at(to));
        let search = (self.search).get_or_init(|| Search::new(&self.nodes, self.diagonals));
        let aim = goal.or_else(|| partial.then(|| self.clamped(to)))?;
        let nodes = search.path(start, aim, partial)?;
        let complete = nodes.last() == goal.as_ref();
        let mut points = vec![from];
        points.extend(nodes.iter().map(|node| self.position(*node)));
        points.extend(last_place.filter(|_| complete));
        let points = self.smooth(&points, radius);
        Some(FloorPath { points, complete })
    }

    fn smooth(&self, points: &[Vec2], radius: f32) -> Vec<Vec2> {
        let mut costs = vec![0.0_f64];
        for leg in points.windows(2).filter(|_| self.cells.is_weighted()) {
            costs.push(costs[costs.len() - 1] + f64::from(self.cells.cost_along(leg[0], leg[1])));
        }
        let (mut kept, mut at, last) = (vec![points[0]], 0, points.len() - 1);
        while at < last {
            let open = |to: usize| {
                self.is_shortcut(points[at], points[to], radius, || {
                    (costs[to] - costs[at]) as f32
                })
            };
            // Doubling, then halving, keeps a long corridor from costing its length squared.
            let (mut good, mut stride) = (at + 1, 1);
            while good < last && open((good + stride).min(last)) {
                (good, stride) = ((good + stride).min(last), stride * 2);
            }
            while stride > 1 {
                stride /= 2;
                if good + stride <= last && open(good + stride) {
                    good += stride;
                }
            }
            at = good;
            if kept.len() == 1 || kept.last() != Some(&points[at]) {
                kept.push(points[at]);
            }
        }
        kept
    }

    /// The connected areas, but for the one that holds `home`.
    pub(super) fn areas_without(&self, home: Option<IVec2>) -> Vec<Vec<IVec2>> {
        let block = self.nodes.block();
        let mut seen = vec![false; block.area() as usize];
        let mut first_visit =
            |node| (block.index(node)).is_some_and(|i| !std::mem::replace(&mut seen[i], true));
        let mut areas = Vec::new();
        for seed in home.into_iter().chain(block.cells()) {
            if !(self.nodes.is_floor(seed) && first_visit(seed)) {
                continue;
            }
            let (mut area, mut done) = (vec![seed], 0);
            while let Some(&node) = area.get(done) {
                self.each_step(node, |next, _| {
                    area.extend(first_visit(next).then_some(next))
                });
                done += 1;
            }
            if Some(seed) != home {
                areas.push(area);
            }
        }
        areas
    }
}
