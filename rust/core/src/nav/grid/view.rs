//! Field of view by symmetric shadowcasting, on squares and hexagons.
//!
//! The view is cut into sectors, and each sector into rows of cells at one depth. An opaque cell
//! blocks its own stretch of the line through the centres of its row. A clear cell is visible when
//! light gets to its centre, and an opaque one when light gets to any of its stretch.

use std::ops::RangeInclusive;

use glam::IVec2;

use super::bundle::Bundle;
use super::hex::AROUND;
use super::topology::DIRECTIONS;
use super::{Metric, Region, Topology};

/// The farthest that a view may reach, in cells.
pub const MAX_VIEW: i32 = 512;

/// The cells of `region` within `radius` that `from` sees, nearest first. Whichever cells are
/// opaque, each of them sees `from` too. The radius is a circle's, or on hexagons counts steps.
///
/// `None` when the region has cells within `radius` that may lie beyond [`MAX_VIEW`].
pub fn visible_cells(
    (region, topology): (Region, Topology),
    from: IVec2,
    radius: f64,
    is_opaque: impl Fn(IVec2) -> bool,
) -> Option<Vec<IVec2>> {
    let (first, last) = (region.origin, region.end() - 1);
    let corners = [first, first.with_x(last.x), first.with_y(last.y), last];
    let steps = corners.map(|corner| topology.distance(from, corner, Metric::Chebyshev));
    // The cells beside the corner of a staggered map may be a step farther than it is.
    let stagger = f64::from(matches!(topology, Topology::Hex(_)));
    let depth = radius.min(steps.into_iter().fold(0.0, f64::max) + stagger) as i32;
    if depth > MAX_VIEW {
        return None;
    }
    let is_opaque = |cell| region.contains(cell) && is_opaque(cell);
    let mut cells = vec![(0.0, from)];
    let mut reveal = |cell| {
        let distance = topology.distance(from, cell, Metric::Euclidean);
        if distance <= radius && region.contains(cell) {
            cells.push((distance, cell));
        }
    };
    for sector in Sector::all(topology, from) {
        sector.cast(depth, &is_opaque, &mut reveal);
        if is_opaque(from) {
            sector.find_onlookers(depth, &is_opaque, &mut reveal);
        }
    }
    cells.sort_unstable_by_key(|(distance, cell)| (distance.to_bits(), cell.y, cell.x));
    cells.dedup();
    Some(cells.into_iter().map(|(_, cell)| cell).collect())
}

/// Columns for each row of depth, as an exact fraction. `rows` is above 0.
#[derive(Clone, Copy)]
struct Slope {
    columns: i32,
    rows: i32,
}

impl Slope {
    /// To the edge of a cell on the side of the lower columns.
    fn before(column: i32, depth: i32) -> Self {
        Self {
            columns: 2 * column - 1,
            rows: 2 * depth,
        }
    }

    fn is_below(self, other: Self) -> bool {
        self.columns * other.rows < other.columns * self.rows
    }
}

/// The light between two slopes. It always has some width.
#[derive(Clone, Copy)]
struct Beam {
    low: Slope,
    high: Slope,
}

impl Beam {
    /// The part that falls on the columns from `first` to `last` of a row.
    fn on(self, first: i32, last: i32, depth: i32) -> Self {
        let (low, high) = (Slope::before(first, depth), Slope::before(last + 1, depth));
        Self {
            low: if self.low.is_below(low) {
                low
            } else {
                self.low
            },
            high: if high.is_below(self.high) {
                high
            } else {
                self.high
            },
        }
    }

    /// The columns of a row that get some of it.
    fn columns(self, depth: i32) -> RangeInclusive<i32> {
        let round_up = |columns: i32, rows: i32| (2 * depth * columns + rows).div_euclid(2 * rows);
        round_up(self.low.columns, self.low.rows)..=-round_up(-self.high.columns, self.high.rows)
    }

    fn has_center(self, columns: i32, rows: i32) -> bool {
        let center = Slope { columns, rows };
        !center.is_below(self.low) && !self.high.is_below(center)
    }
}

/// Asks about each of `columns` in turn, and gives `pass` the ends of each stretch of clear ones.
fn each_gap(
    columns: RangeInclusive<i32>,
    mut blocks: impl FnMut(i32) -> bool,
    mut pass: impl FnMut(i32, i32),
) {
    let (mut first, last) = (*columns.start(), *columns.end());
    for wall in columns.filter(|column| blocks(*column)).chain([last + 1]) {
        if first < wall {
            pass(first, wall - 1);
        }
        first = wall + 1;
    }
}

/// A quarter of the view on squares, or a sixth on hexagons, whose steps are in doubled coordinates.
#[derive(Clone, Copy)]
struct Sector {
    topology: Topology,
    eye: IVec2,
    outward: IVec2,
    sideways: IVec2,
    /// The columns of a row go from this times its depth up to its depth.
    lowest_slope: i32,
}

impl Sector {
    fn all(topology: Topology, eye: IVec2) -> impl Iterator<Item = Self> {
        let is_hex = matches!(topology, Topology::Hex(_));
        let sides = if is_hex { &AROUND } else { &DIRECTIONS[..4] };
        (0..sides.len()).map(move |index| {
            let (outward, next) = (sides[index], sides[(index + 1) % sides.len()]);
            Self {
                topology,
                eye,
                outward,
                sideways: if is_hex { next - outward } else { next },
                lowest_slope: if is_hex { 0 } else { -1 },
            }
        })
    }

    fn cell(&self, depth: i32, column: i32) -> IVec2 {
        let offset = self.outward * depth + self.sideways * column;
        match self.topology {
            Topology::Square(_) => self.eye + offset,
            Topology::Hex(hex) => hex.shifted(self.eye, offset),
        }
    }

    fn whole_beam(&self) -> Beam {
        let [low, high] = [self.lowest_slope, 1].map(|columns| Slope { columns, rows: 1 });
        Beam { low, high }
    }

    fn cast(&self, rows: i32, is_opaque: &impl Fn(IVec2) -> bool, reveal: &mut impl FnMut(IVec2)) {
        let (mut beams, mut passed) = (vec![self.whole_beam()], Vec::new());
        for depth in 1..=rows {
            for beam in beams.drain(..) {
                let look = |column| {
                    let cell = self.cell(depth, column);
                    let blocks = is_opaque(cell);
                    if blocks || beam.has_center(column, depth) {
                        reveal(cell);
                    }
                    blocks
                };
                each_gap(beam.columns(depth), look, |first, last| {
                    passed.push(beam.on(first, last, depth))
                });
            }
            std::mem::swap(&mut beams, &mut passed);
        }
    }

    /// An opaque eye is seen by all who see an edge of it, so it must see them too.
    fn find_onlookers(
        &self,
        rows: i32,
        is_opaque: &impl Fn(IVec2) -> bool,
        reveal: &mut impl FnMut(IVec2),
    ) {
        let (mut bundles, mut passed) = (vec![Bundle::new(self.lowest_slope)], Vec::new());
        for depth in 1..=rows {
            for bundle in bundles.drain(..) {
                let [touched, centers] = bundle.columns(depth);
                centers.for_each(|column| reveal(self.cell(depth, column)));
                let blocks = |column| is_opaque(self.cell(depth, column));
                each_gap(touched, blocks, |first, last| {
                    passed.extend(bundle.on(first, last, depth))
                });
            }
            std::mem::swap(&mut bundles, &mut passed);
        }
    }
}
