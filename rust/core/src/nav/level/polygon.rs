//! Which cells a polygon takes up.

use glam::{IVec2, Vec2};

use super::{Block, Cells, Kind, Lattice};

/// A polygon with an area. It may be concave, and wind either way.
#[derive(Clone, Debug, PartialEq)]
pub struct Polygon(Vec<Vec2>);

impl Polygon {
    /// `None` for corners that enclose nothing.
    pub fn new(corners: impl IntoIterator<Item = Vec2>) -> Option<Self> {
        let corners = Vec::from_iter(corners);
        twice_the_area(&corners)
            .is_normal()
            .then_some(Self(corners))
    }

    pub fn corners(&self) -> &[Vec2] {
        &self.0
    }

    pub fn mapped(&self, map: impl Fn(Vec2) -> Vec2) -> Self {
        Self(self.0.iter().copied().map(map).collect())
    }

    pub fn contains(&self, point: Vec2) -> bool {
        let crosses = |&(a, b): &(Vec2, Vec2)| {
            (a.y > point.y) != (b.y > point.y)
                && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        sides(&self.0).filter(crosses).count() % 2 == 1
    }

    /// Whether it shares some area with the `convex` shape.
    pub fn overlaps(&self, convex: &[Vec2]) -> bool {
        let winding = twice_the_area(convex).signum();
        let enters = |(from, to): (Vec2, Vec2)| {
            let (mut first, mut last) = (0.0_f32, 1.0_f32);
            for (a, b) in sides(convex) {
                let [start, end] = [from, to].map(|at| (b - a).perp_dot(at - a) * winding);
                match (start > 0.0, end > 0.0) {
                    (false, false) => return false,
                    (false, true) => first = first.max(start / (start - end)),
                    (true, false) => last = last.min(start / (start - end)),
                    (true, true) => {}
                }
            }
            first < last
        };
        sides(&self.0).any(enters) || self.contains(convex[0].midpoint(convex[2]))
    }

    /// The cells of `within` that it overlaps, by the same margin as a physics query has.
    pub fn cells(&self, lattice: Lattice, within: Block) -> impl Iterator<Item = IVec2> {
        let under = lattice.block_under(self.0.iter().copied());
        let overlaps = move |cell: &IVec2| self.overlaps(&lattice.hull(Block::around([*cell])));
        under.intersection(within).cells().filter(overlaps)
    }

    /// Whether it covers a good part of `cell`, and not only its rim.
    pub fn covers_much_of(&self, lattice: &Lattice, cell: IVec2) -> bool {
        let center = lattice.center(cell);
        let mut probes = lattice.outline().iter().map(|at| center + *at * CELL_CORE);
        self.contains(center) || probes.any(|at| self.contains(at))
    }
}

/// The size, against a whole cell's, of the part that is more than its rim.
pub const CELL_CORE: f32 = 0.6;

impl Cells {
    /// Makes a wall of each cell that `polygon` overlaps.
    pub fn fill(&mut self, polygon: &Polygon) {
        let cells = polygon.cells(*self.lattice(), self.block());
        cells.for_each(|cell| self.set_kind(cell, Kind::Wall));
    }
}

/// About what share of cell (0, 0) the polygons cover.
pub fn share_covered(polygons: &[Polygon], lattice: &Lattice) -> f32 {
    let fine = lattice.subdivided(12);
    let points = (Block::around([IVec2::ZERO]).grown(24).cells()).map(|at| fine.sample(at));
    let (mut covered, mut all) = (0.0, 0.0);
    for point in points.filter(|at| lattice.cell_at(*at) == IVec2::ZERO) {
        all += 1.0;
        covered += f32::from(polygons.iter().any(|polygon| polygon.contains(point)));
    }
    covered / all
}

fn sides(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    let next = corners.iter().skip(1).chain(corners.first());
    corners.iter().copied().zip(next.copied())
}

fn twice_the_area(corners: &[Vec2]) -> f32 {
    let wedge = |(a, b): (Vec2, Vec2)| (a - corners[0]).perp_dot(b - corners[0]);
    sides(corners).map(wedge).sum()
}
