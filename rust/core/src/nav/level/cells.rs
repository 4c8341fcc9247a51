//! What a bake found in each cell, and the geometry of a round body among those cells.

use glam::{IVec2, Vec2};

use super::chunks::Chunks;
use super::lattice::{Block, Lattice, floor};

/// What fills a cell. A later kind wins when a bake finds two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Floor,
    /// Stops feet, not eyes. Everything outside the grid is this too.
    Pit,
    Wall,
}

/// The cells of a level, or of the part of it that was read again.
///
/// A clone shares the cells until they change.
#[derive(Clone, Debug)]
pub struct Cells {
    lattice: Lattice,
    block: Block,
    kinds: Chunks<Kind>,
    /// `None` until some cell has weighed other than 1.
    weights: Option<Chunks<f32>>,
    /// The number of cells that weigh other than 1.
    weighted: usize,
    /// What crossing each breakable wall costs, and 0 elsewhere. `None` until there has been one.
    break_costs: Option<Chunks<f32>>,
    breakables: usize,
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        (self.lattice, self.block) == (other.lattice, other.block)
            && self.differences(other).is_empty()
    }
}

impl Cells {
    pub fn filled(lattice: Lattice, block: Block, kind: Kind) -> Self {
        Self {
            lattice,
            block,
            kinds: Chunks::filled(block, kind),
            weights: None,
            weighted: 0,
            break_costs: None,
            breakables: 0,
        }
    }

    pub fn lattice(&self) -> &Lattice {
        &self.lattice
    }

    pub fn block(&self) -> Block {
        self.block
    }

    #[inline]
    pub fn kind(&self, cell: IVec2) -> Kind {
        self.kinds.get(cell).unwrap_or(Kind::Pit)
    }

    #[inline]
    pub fn is_floor(&self, cell: IVec2) -> bool {
        self.kind(cell) == Kind::Floor
    }

    pub fn has_floor(&self) -> bool {
        let Block { start, end } = self.block;
        (start.y..end.y).any(|y| self.any_in_row(y, start.x, end.x, |kind| kind == Kind::Floor))
    }

    /// Ignores a cell outside the block.
    #[inline]
    pub fn set_kind(&mut self, cell: IVec2, kind: Kind) {
        self.kinds.set(cell, kind);
    }

    pub fn is_weighted(&self) -> bool {
        self.weighted > 0
    }

    #[inline]
    pub fn weight(&self, cell: IVec2) -> f32 {
        let weight = self.weights.as_ref().and_then(|all| all.get(cell));
        weight.unwrap_or(1.0)
    }

    /// Ignores a cell outside the block.
    #[inline]
    pub fn set_weight(&mut self, cell: IVec2, weight: f32) {
        if weight != self.weight(cell) {
            let all = (self.weights).get_or_insert_with(|| Chunks::filled(self.block, 1.0));
            if let Some(old) = all.set(cell, weight) {
                self.weighted += usize::from(old == 1.0);
                self.weighted -= usize::from(weight == 1.0);
            }
        }
    }

    #[inline]
    pub fn has_breakables(&self) -> bool {
        self.breakables > 0
    }

    /// Among the nodes of a walkable area, this tells a breach.
    #[inline]
    pub fn is_breakable(&self, cell: IVec2) -> bool {
        self.break_cost(cell).is_some()
    }

    #[inline]
    pub fn break_cost(&self, cell: IVec2) -> Option<f32> {
        (self.break_costs.as_ref()?.get(cell)).filter(|cost| *cost > 0.0)
    }

    /// How much more than plain floor a breakable wall costs. It never costs less.
    pub(super) fn extra_to_break(&self, cell: IVec2) -> f32 {
        self.break_cost(cell)
            .map_or(0.0, |cost| cost.max(1.0) - 1.0)
    }

    /// A cost is above 0, and its cell in the block.
    #[inline]
    pub(super) fn set_break_cost(&mut self, cell: IVec2, cost: Option<f32>) {
        let old = self.break_cost(cell);
        if cost != old {
            let all = (self.break_costs).get_or_insert_with(|| Chunks::filled(self.block, 0.0));
            all.set(cell, cost.unwrap_or(0.0));
            self.breakables += usize::from(cost.is_some());
            self.breakables -= usize::from(old.is_some());
        }
    }

    /// The cells whose kind or costs differ in `other`, which has the same block. One may come
    /// twice. It is cheap when both stem from one clone.
    pub fn differences(&self, other: &Self) -> Vec<IVec2> {
        let mut cells = Vec::from_iter(self.kinds.differences(&other.kinds));
        for layers in [
            (&self.weights, &other.weights),
            (&self.break_costs, &other.break_costs),
        ] {
            match layers {
                (Some(ours), Some(theirs)) => cells.extend(ours.differences(theirs)),
                (Some(only), None) | (None, Some(only)) => cells.extend(only.changed()),
                (None, None) => {}
            }
        }
        cells
    }

    #[inline]
    pub(super) fn read(&self, cell: IVec2) -> (Kind, f32) {
        (self.kind(cell), self.weight(cell))
    }

    #[inline]
    pub(super) fn write(&mut self, cell: IVec2, (kind, weight): (Kind, f32)) {
        self.set_kind(cell, kind);
        self.set_weight(cell, weight);
    }

    #[inline(always)]
    fn any_in_row(&self, y: i32, start: i32, end: i32, test: impl Fn(Kind) -> bool) -> bool {
        self.kinds.any_in_row(y, start, end, Kind::Pit, test)
    }

    /// The 3 x 3 cells around `cell`, row by row.
    #[inline(always)]
    pub(super) fn kinds_around(&self, cell: IVec2) -> [Kind; 9] {
        self.kinds.around(cell, Kind::Pit)
    }

    /// Makes a wall of each cell whose shape `overlaps` something. Empty ground costs few calls.
    pub fn find_walls(&mut self, overlaps: &mut impl FnMut(&[Vec2]) -> bool) {
        let mut blocks = vec![self.block];
        while let Some(block) = blocks.pop() {
            let size = block.size();
            let known = block.cells().all(|cell| self.kind(cell) == Kind::Wall);
            // A test of a large area would meet hundreds of shapes.
            if known || (size.max_element() <= 16 && !overlaps(&self.lattice.hull(block))) {
                continue;
            }
            if size == IVec2::ONE {
                self.set_kind(block.start, Kind::Wall);
                continue;
            }
            let axis = usize::from(size.y > size.x);
            let (mut first, mut second) = (block, block);
            first.end[axis] = block.start[axis] + size[axis] / 2;
            second.start[axis] = first.end[axis];
            blocks.extend([first, second]);
        }
    }

    /// Makes a wall of the cell behind each face that a row or a column runs into, from either end.
    ///
    /// A hollow shape, such as CSG, overlaps no cell inside it. `first_face` is given a line, and
    /// returns where that first enters a shape.
    pub fn find_faces(&mut self, first_face: &mut impl FnMut(Vec2, Vec2) -> Option<Vec2>) {
        // In cells. Deeper than the margin that `Lattice::hull` leaves.
        const DEPTH: f32 = 0.03;
        let Block { start, end } = self.block;
        for (along, across) in [(0, 1), (1, 0)] {
            let ends = [start[along] as f32 - 1.0, end[along] as f32];
            for lane in start[across]..end[across] {
                let world = |lattice: &Lattice, at: f32| {
                    // Off the centres, where the edges of a mesh's triangles tend to lie.
                    let mut local = Vec2::splat(lane as f32 + 0.013);
                    local[along] = at;
                    lattice.to_world(local)
                };
                for (mut at, to, sign) in [(ends[0], ends[1], 1.0), (ends[1], ends[0], -1.0)] {
                    // The count bounds it where coordinates are too large for small steps.
                    for _ in 0..=2 * (end[along] - start[along] + 2) {
                        let line = [at, to].map(|at| world(&self.lattice, at));
                        let is_left = (to - at) * sign > DEPTH;
                        let Some(face) = is_left.then(|| first_face(line[0], line[1])).flatten()
                        else {
                            break;
                        };
                        let behind = self.lattice.to_local(face)[along] + DEPTH * sign;
                        let mut cell = IVec2::splat(lane);
                        cell[along] = behind.round() as i32;
                        self.set_kind(cell, Kind::Wall);
                        at = cell[along] as f32 + (0.5 - DEPTH / 2.0) * sign;
                    }
                }
            }
        }
    }

    pub fn is_floor_at(&self, point: Vec2) -> bool {
        self.is_floor(self.lattice.cell_at(point))
    }

    /// Whether a body of `radius` can walk straight from `from` to `to`.
    pub fn fits_along(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        self.is_floor_at(from) && self.is_floor_at(to) && !self.meets(from, to, radius, Kind::Pit)
    }

    /// Whether a body of `radius` can stand at `point`.
    pub fn fits_at(&self, point: Vec2, radius: f32) -> bool {
        let (local, reach) = (
            self.lattice.to_local(point),
            self.lattice.reach(radius) + 0.01,
        );
        let (first, last) = (floor(local - reach) + 1, floor(local + reach));
        let is_open = |y| !self.any_in_row(y, first.x, last.x + 1, |kind| kind != Kind::Floor);
        // Most points have nothing but floor near them, which takes no geometry to tell.
        (first.y..=last.y).all(is_open) || self.fits_along(point, point, radius)
    }

    /// Whether there is floor all the way. `from` may lie on the very edge of a wall.
    pub fn has_floor_along(&self, from: Vec2, to: Vec2) -> bool {
        let center = self.lattice.center(self.lattice.cell_at(from));
        self.fits_along(from.lerp(center, 0.02), to, 0.0)
    }

    /// Whether no wall lies on the line.
    pub fn sees(&self, from: Vec2, to: Vec2) -> bool {
        if self.lattice.is_hex() {
            let in_wall = self.kind(self.lattice.cell_at(from)) == Kind::Wall;
            return !in_wall && !self.meets(from, to, 0.0, Kind::Wall);
        }
        let (from, to) = (self.lattice.to_local(from), self.lattice.to_local(to));
        rows(from, to, Vec2::splat(0.5), self.block)
            .all(|(y, start, end)| !self.any_in_row(y, start, end, |kind| kind == Kind::Wall))
    }

    /// Whether a cell of the kind `least`, or a later one, is within `radius` of the line.
    fn meets(&self, from: Vec2, to: Vec2, radius: f32, least: Kind) -> bool {
        // Two walls that touch at a corner leave no gap.
        let radius = radius.max(self.lattice.cell_width() * 1e-3);
        let reach = self.lattice.reach(radius);
        let within = self.block.grown(1);
        let (a, b) = (self.lattice.to_local(from), self.lattice.to_local(to));
        let may_meet = |&(y, start, end): &_| self.any_in_row(y, start, end, |kind| kind >= least);
        rows(a, b, reach, within)
            .filter(may_meet)
            .any(|(y, start, end)| {
                (start..end).map(|x| IVec2::new(x, y)).any(|cell| {
                    self.kind(cell) >= least && {
                        let center = self.lattice.center(cell);
                        let gap = line_gap(self.lattice.outline(), from - center, to - center);
                        gap < radius * radius
                    }
                })
            })
    }

    /// The cost of walking straight from `from` to `to`.
    pub fn cost_along(&self, from: Vec2, to: Vec2) -> f32 {
        let length = from.distance(to);
        if !self.is_weighted() {
            return length;
        }
        let count = (3.0 * length / self.lattice.cell_width()) as u16 as u32 + 1;
        let sample = |i| from.lerp(to, (i as f32 + 0.5) / count as f32);
        let weights = (0..count).map(|i| self.weight(self.lattice.cell_at(sample(i))));
        length * weights.sum::<f32>() / count as f32
    }

    /// The nearest point within `distance` of `point` that lies in a `wanted` cell, and that cell.
    pub fn nearest_edge(
        &self,
        point: Vec2,
        distance: f32,
        wanted: impl Fn(Kind) -> bool,
    ) -> Option<(Vec2, IVec2)> {
        let (mut best, mut least) = (None, distance * distance);
        let block = self.lattice.block_near(point, distance);
        let has_any = |y: &i32| self.any_in_row(*y, block.start.x, block.end.x, &wanted);
        for y in (block.start.y..block.end.y).filter(has_any) {
            for x in block.start.x..block.end.x {
                let cell = IVec2::new(x, y);
                if wanted(self.kind(cell)) {
                    let center = self.lattice.center(cell);
                    let edge = center + nearest_on_outline(self.lattice.outline(), point - center);
                    if edge.distance_squared(point) < least {
                        (best, least) = (Some((edge, cell)), edge.distance_squared(point));
                    }
                }
            }
        }
        best
    }

    /// Moves a body that stands on the floor out of the walls, and tells how much room it has then.
    pub fn make_room(&self, mut point: Vec2, radius: f32) -> (Vec2, f32) {
        const PUSHES: usize = 3;
        for push in 0..=PUSHES {
            let Some((edge, cell)) = self.nearest_edge(point, radius, |kind| kind != Kind::Floor)
            else {
                break;
            };
            if push == PUSHES {
                return (point, edge.distance(point));
            }
            let outward = || (point - self.lattice.center(cell)).normalize_or_zero();
            point = edge + (point - edge).try_normalize().unwrap_or_else(outward) * radius * 1.005;
        }
        (point, radius)
    }

    /// Where a body on the floor ends up when it tries `motion`, sliding along walls.
    pub fn slide(&self, from: Vec2, motion: Vec2, radius: f32) -> Vec2 {
        const MOST_STEPS: u32 = 64;
        let length = motion.length();
        let count = ((length / (radius * 0.8)) as u32).saturating_add(1);
        let step = motion / count as f32;
        let mut at = from;
        for _ in 0..count.min(MOST_STEPS) {
            let (next, room) = self.make_room(at + step, radius);
            let pinched = room < radius * 0.9 && room < self.make_room(at, radius).1;
            if pinched || !self.is_floor_at(next) {
                break;
            }
            at = next;
        }
        at
    }
}

/// For each row of `within` that the line comes within `reach` of, the columns where it does.
fn rows(a: Vec2, b: Vec2, reach: Vec2, within: Block) -> impl Iterator<Item = (i32, i32, i32)> {
    let (a, b) = if a.y <= b.y { (a, b) } else { (b, a) };
    let level = b.y - a.y < 1e-6;
    let slope = if level {
        0.0
    } else {
        (b.x - a.x) / (b.y - a.y)
    };
    let ends = floor(Vec2::new(reach.y - a.y, b.y + reach.y));
    ((-ends.x).max(within.start.y)..(ends.y + 1).min(within.end.y)).map(move |y| {
        let x_at = |y: f32| a.x + (y.max(a.y).min(b.y) - a.y) * slope;
        let (enter, leave) = match level {
            true => (a.x, b.x),
            false => (x_at(y as f32 - reach.y), x_at(y as f32 + reach.y)),
        };
        let ends = floor(Vec2::new(-enter.min(leave), enter.max(leave)) + reach.x);
        let (start, end) = (-ends.x, ends.y + 1);
        (y, start.max(within.start.x), end.min(within.end.x))
    })
}

fn edges(outline: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    let previous = |i: usize| outline[i.checked_sub(1).unwrap_or(outline.len() - 1)];
    (0..outline.len()).map(move |i| (previous(i), outline[i]))
}

fn nearest_on_line(a: Vec2, b: Vec2, point: Vec2) -> Vec2 {
    let along = (point - a).dot(b - a) / (b - a).length_squared().max(f32::MIN_POSITIVE);
    a + (b - a) * along.clamp(0.0, 1.0)
}

pub(super) fn nearest_on_outline(outline: &[Vec2], point: Vec2) -> Vec2 {
    let nearer = |best: Vec2, next: Vec2| {
        let better = next.distance_squared(point) < best.distance_squared(point);
        if better { next } else { best }
    };
    let candidates = edges(outline).map(|(a, b)| nearest_on_line(a, b, point));
    candidates.fold(outline[0], nearer)
}

/// The squared distance between an outline and a line.
fn line_gap(outline: &[Vec2], from: Vec2, to: Vec2) -> f32 {
    let splits = |a: Vec2, b: Vec2, p: Vec2, q: Vec2| {
        (b - a).perp_dot(p - a) * (b - a).perp_dot(q - a) < 0.0
    };
    if edges(outline).any(|(a, b)| splits(a, b, from, to) && splits(from, to, a, b)) {
        return 0.0;
    }
    let corners = outline.iter();
    let corners = corners.map(|c| nearest_on_line(from, to, *c).distance_squared(*c));
    let ends = [from, to].map(|end| nearest_on_outline(outline, end).distance_squared(end));
    corners.chain(ends).fold(f32::MAX, f32::min)
}
