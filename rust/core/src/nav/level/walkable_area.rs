//! Where a round body can stand, and its ways between those places.

use std::f32::consts::SQRT_2;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use glam::{IVec2, Vec2};

use super::cells::{Cells, Kind};
use super::footprint::Footprint;
use super::lattice::Block;
use super::search::Search;
use super::{NavMap, next_version};
use crate::base::Request;
use crate::nav::grid::Diagonals;
use crate::nav::plug::Plug;

/// The sides, and then the diagonals. Diagonal `4 + i` lies between sides `i` and `i + 1`.
pub(crate) const STEPS: [IVec2; 8] = [
    IVec2::NEG_Y,
    IVec2::X,
    IVec2::Y,
    IVec2::NEG_X,
    IVec2::new(1, -1),
    IVec2::ONE,
    IVec2::new(-1, 1),
    IVec2::NEG_ONE,
];
/// Those of [`STEPS`] that lead to a hexagon's neighbours, a bit each.
const HEX_STEPS: u8 = 0b0101_1111;
/// How far, in cells, a body that is off the floor looks for it.
const FARTHEST_WAY_BACK: i32 = 64;

/// Where a step leads among the 3 x 3 cells around a node.
pub(crate) const fn place_of_step(step: usize) -> usize {
    (4 + 3 * STEPS[step].y + STEPS[step].x) as usize
}

/// A way across the floor.
#[derive(Clone, Debug, PartialEq)]
pub struct FloorPath {
    pub points: Vec<Vec2>,
    /// It gets to the goal, or as near as the body's size allows.
    pub complete: bool,
    /// About how much work the search for it was. See [`WalkableArea::search_size`].
    pub size: u32,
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
    family: u64,
    map_family: Weak<u64>,
    /// It is made on first use. An edit moves it to the new area, and repairs it there.
    search: Mutex<Option<Search>>,
}

impl WalkableArea {
    pub(super) fn new(map: &NavMap, footprint: Footprint) -> Self {
        let cells = Arc::clone(&map.cells);
        let nodes = match footprint.changes_nothing(&cells) {
            true => Arc::clone(&cells),
            false => Arc::new(footprint.erode(&cells)),
        };
        Self {
            cells,
            nodes,
            footprint,
            diagonals: map.style.diagonals,
            family: next_version(),
            map_family: Arc::downgrade(&map.family),
            search: Mutex::default(),
        }
    }

    /// This area over `cells`, of which only the `changed` ones differ from its own.
    pub(super) fn edited(&self, cells: Arc<Cells>, changed: &[IVec2]) -> Self {
        let area = self.over(cells, changed);
        if let Some(mut search) = self.lock_search().take() {
            search.update(&area.nodes, &area.nodes.differences(&self.nodes));
            *area.lock_search() = Some(search);
        }
        area
    }

    /// Whether there would be a way between the points over `cells`, an edited clone of its own.
    pub(super) fn would_join(&self, cells: Cells, from: Vec2, to: Vec2) -> bool {
        self.suppose(cells, |area, search| {
            let nodes = area.node_at(from).zip(area.node_at(to));
            nodes.is_some_and(|(from, to)| search.is_reachable(from, to))
        })
    }

    /// The points of a whole [`Self::route`] that keeps off the cells under `plugs`.
    pub fn route_round(
        &self,
        [from, to]: [Vec2; 2],
        radius: f32,
        plugs: &[Plug],
    ) -> Option<Vec<Vec2>> {
        let (mut cells, lattice) = (Cells::clone(&self.cells), self.cells.lattice());
        for plug in plugs {
            // The least covers a small plug at the corner of four cells.
            let reach =
                (plug.radius + lattice.cell_width() * 0.25).max(lattice.cell_width() * 0.71);
            let [a, b] = plug.ends.map(|end| lattice.block_near(end, reach));
            let block = a.union(b).intersection(self.cells.block());
            for cell in block
                .cells()
                .filter(|it| plug.distance(lattice.center(*it)) < reach)
            {
                cells.set_kind(cell, Kind::Wall);
            }
        }
        if !cells.is_floor_at(from) {
            return None;
        }
        self.suppose(cells, |area, search| {
            *area.lock_search() = Some(search.clone());
            let route = area.route(from, to, radius, false)?;
            route.complete.then_some(route.points)
        })
    }

    /// Does `work` on this area over `cells`, an edited clone of its own, with the search for that.
    fn suppose<T>(&self, cells: Cells, work: impl FnOnce(Self, &Search) -> T) -> T {
        let changed = cells.differences(&self.cells);
        let area = self.over(Arc::new(cells), &changed);
        let changed = area.nodes.differences(&self.nodes);
        self.with_search(|search| {
            search.update(&area.nodes, &changed);
            let result = work(area, search);
            search.update(&self.nodes, &changed);
            result
        })
    }

    fn over(&self, cells: Arc<Cells>, changed: &[IVec2]) -> Self {
        let nodes = if self.footprint.changes_nothing(&cells) {
            Arc::clone(&cells)
        } else {
            let mut nodes = Cells::clone(&self.nodes);
            self.footprint.erode_near(&cells, changed, &mut nodes);
            Arc::new(nodes)
        };
        Self {
            cells,
            nodes,
            footprint: self.footprint.clone(),
            diagonals: self.diagonals,
            family: self.family,
            map_family: Weak::clone(&self.map_family),
            search: Mutex::default(),
        }
    }

    fn with_search<T>(&self, work: impl FnOnce(&mut Search) -> T) -> T {
        let build = || Search::new(&self.nodes, self.diagonals);
        work(self.lock_search().get_or_insert_with(build))
    }

    fn lock_search(&self) -> MutexGuard<'_, Option<Search>> {
        self.search.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The same for all the areas that edits have made of one area.
    pub fn family(&self) -> u64 {
        self.family
    }

    /// Whether its map, or one that edits have made of it, is still in use.
    pub fn has_map(&self) -> bool {
        self.map_family.strong_count() > 0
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
        let exits = self.exits(node);
        for step in (0..STEPS.len()).filter(|step| exits >> step & 1 == 1) {
            visit(node + STEPS[step], self.step_length(step));
        }
    }

    /// Those of [`STEPS`] that can be taken from `node`, a bit each.
    #[inline(always)]
    pub(crate) fn exits(&self, node: IVec2) -> u8 {
        let kinds = self.nodes.kinds_around(node);
        let bit = |step: usize| u8::from(kinds[place_of_step(step)] == Kind::Floor) << step;
        let free = (0..STEPS.len()).fold(0, |free, step| free | bit(step));
        if self.nodes.lattice().is_hex() {
            return free & HEX_STEPS;
        }
        let mut sides = free & 0b1111;
        if self.nodes.has_breakables() {
            // No step may slip between two breakable walls without paying for one.
            let is_breach = |step: &usize| self.nodes.is_breakable(node + STEPS[*step]);
            (0..4)
                .filter(is_breach)
                .for_each(|step| sides &= !(1 << step));
        }
        let next_sides = sides >> 1 | (sides & 1) << 3;
        let corners = match self.diagonals {
            Diagonals::Always => 0b1111,
            Diagonals::AtLeastOneWalkable => sides | next_sides,
            Diagonals::OnlyIfNoObstacles => sides & next_sides,
            Diagonals::Never => 0,
        };
        free & (corners << 4 | 0b1111)
    }

    /// In cells.
    #[inline(always)]
    pub(crate) fn step_length(&self, step: usize) -> f32 {
        match step < 4 || self.nodes.lattice().is_hex() {
            true => 1.0,
            false => SQRT_2,
        }
    }

    /// The node that a body at `point` can step to, with no wall between. It is a breach only if
    /// no other is near.
    pub fn node_at(&self, point: Vec2) -> Option<IVec2> {
        let own = self.nodes.lattice().cell_at(point);
        if self.is_free(own) {
            return Some(own);
        }
        if !self.cells.is_floor_at(point) {
            return None;
        }
        let block = Block::around([own]).grown(self.footprint.reach() + 1);
        let free = self.nearest_in(block, point, |at| self.cells.has_floor_along(point, at));
        free.or_else(|| self.nodes.is_floor(own).then_some(own))
    }

    /// Whether a body can stand on `node` without breaking a wall.
    #[inline]
    fn is_free(&self, node: IVec2) -> bool {
        self.nodes.is_floor(node) && !self.nodes.is_breakable(node)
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
            if self.is_free(node) && at.distance_squared(point) < least && open(at) {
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

    /// Whether [`Self::route`] would get to `to`. It makes no search.
    pub fn joins(&self, from: Vec2, to: Vec2) -> bool {
        let nodes = self.nearest_node(from).zip(self.node_at(to));
        nodes.is_some_and(|(from, to)| self.with_search(|search| search.is_reachable(from, to)))
    }

    /// About how many cells the search for a way of this many steps and turns looks at. It goes by
    /// the way alone, so that it is the same in every run, with landmarks or without.
    pub fn search_size(&self, steps: usize, turns: usize) -> u32 {
        let (steps, cells) = (steps as u64, self.nodes.block().area());
        let can_jump = !(self.nodes.is_weighted()
            || self.nodes.has_breakables()
            || self.nodes.lattice().is_hex());
        let searched = match can_jump {
            true => (steps * turns as u64 / 4).min(cells / 16),
            false => (steps * steps / 3).min(cells * 2 / 3),
        };
        // Smoothing walks the way a few times.
        (searched + steps * 4) as u32
    }

    /// See [`super::NavMap::route`].
    pub fn route(&self, from: Vec2, to: Vec2, radius: f32, partial: bool) -> Option<FloorPath> {
        self.route_by(
            || self.with_search(|search| search.clone()),
            [from, to],
            radius,
            partial,
        )
    }

    /// Starts [`Self::route`] on a worker.
    pub fn request_route(
        self: &Arc<Self>,
        ends: [Vec2; 2],
        radius: f32,
        partial: bool,
    ) -> Request<Option<FloorPath>> {
        let (area, search) = (Arc::clone(self), self.with_search(|search| search.clone()));
        Request::start(move || area.route_by(|| search, ends, radius, partial))
    }

    fn route_by(
        &self,
        search: impl FnOnce() -> Search,
        [from, to]: [Vec2; 2],
        radius: f32,
        partial: bool,
    ) -> Option<FloorPath> {
        let last_place = self.standing_place(to, radius);
        if let Some(end) = last_place
            && !self.cells.is_weighted()
            && self.cells.fits_along(from, end, radius * 0.95)
        {
            return Some(FloorPath {
                points: vec![from, end],
                complete: true,
                size: 0,
            });
        }
        let (start, goal) = (self.nearest_node(from)?, self.node_at(to));
        let aim = goal.or_else(|| partial.then(|| self.clamped(to)))?;
        let nodes = search().path(start, aim, partial)?;
        let complete = nodes.last() == goal.as_ref();
        let mut points = vec![from];
        // One who stands against the wall that it must break does not step back first.
        let is_at_wall = self.cells.is_floor_at(from)
            && (nodes.get(1))
                .is_some_and(|&next| self.nodes.is_breakable(next) && self.is_beside(next, from));
        points.extend(
            nodes[usize::from(is_at_wall)..]
                .iter()
                .map(|node| self.position(*node)),
        );
        points.extend(last_place.filter(|_| complete));
        let points = self.smooth(&points, radius);
        let size = self.search_size(nodes.len(), points.len());
        Some(FloorPath {
            points,
            complete,
            size,
        })
    }

    pub(super) fn smooth(&self, points: &[Vec2], radius: f32) -> Vec<Vec2> {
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
