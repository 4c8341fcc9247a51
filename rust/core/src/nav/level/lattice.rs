//! Where cells lie on the ground.
//!
//! Every tiling is stored as a lattice: squares and isometric diamonds as sheared squares, and
//! hexagons in axial coordinates. [`Numbering`] gives them back their tile map's cell numbers.

use glam::{IVec2, Mat2, Vec2};

use crate::nav::grid::{Hex, HexLayout};

const THIRD: f32 = 1.0 / 3.0;
const SQUARE: [Vec2; 4] = [
    Vec2::new(-0.5, -0.5),
    Vec2::new(0.5, -0.5),
    Vec2::new(0.5, 0.5),
    Vec2::new(-0.5, 0.5),
];
const HEXAGON: [Vec2; 6] = [
    Vec2::new(THIRD, THIRD),
    Vec2::new(-THIRD, 2.0 * THIRD),
    Vec2::new(-2.0 * THIRD, THIRD),
    Vec2::new(-THIRD, -THIRD),
    Vec2::new(THIRD, -2.0 * THIRD),
    Vec2::new(2.0 * THIRD, -THIRD),
];

/// Cell numbers stay within this, so that sums of them cannot overflow.
const FAR: f32 = 1e8;

/// A block of cells. `end` is the first cell past it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Block {
    pub start: IVec2,
    pub end: IVec2,
}

impl Block {
    /// The smallest block that holds `cells`.
    pub fn around(cells: impl IntoIterator<Item = IVec2>) -> Self {
        let single = |start| Self {
            start,
            end: start + 1,
        };
        let blocks = cells.into_iter().map(single);
        blocks.reduce(Self::union).unwrap_or_default()
    }

    pub fn size(self) -> IVec2 {
        (self.end - self.start).max(IVec2::ZERO)
    }

    pub fn area(self) -> u64 {
        self.size().as_u64vec2().element_product()
    }

    pub fn contains(self, cell: IVec2) -> bool {
        cell.cmpge(self.start).all() && cell.cmplt(self.end).all()
    }

    pub fn union(self, other: Self) -> Self {
        match (self.area(), other.area()) {
            (0, _) => other,
            (_, 0) => self,
            _ => Self {
                start: self.start.min(other.start),
                end: self.end.max(other.end),
            },
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            start: self.start.max(other.start),
            end: self.end.min(other.end),
        }
    }

    pub fn grown(self, by: i32) -> Self {
        Self {
            start: self.start - by,
            end: self.end + by,
        }
    }

    /// The parts of this block that lie outside `other`. Some may be empty.
    pub fn without(self, other: Self) -> [Self; 4] {
        let end = self.end.max(self.start);
        let [low, high] = [other.start, other.end].map(|at| at.clamp(self.start, end));
        let high = high.max(low);
        [
            (self.start, end.with_y(low.y)),
            (self.start.with_y(high.y), end),
            (self.start.with_y(low.y), high.with_x(low.x)),
            (low.with_x(high.x), end.with_y(high.y)),
        ]
        .map(|(start, end)| Self { start, end })
    }

    /// Cuts it into squares with this `side`, or less at its far edges.
    pub fn squares(self, side: i32) -> impl Iterator<Item = Self> {
        let (start, end) = (IVec2::ZERO, (self.size() + side - 1) / side);
        Self { start, end }.cells().map(move |square| {
            let start = self.start + square * side;
            let end = (start + side).min(self.end);
            Self { start, end }
        })
    }

    /// Row by row.
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        let row = move |y| (self.start.x..self.end.x).map(move |x| IVec2::new(x, y));
        (self.start.y..self.end.y).flat_map(row)
    }

    /// Where `cell` comes in [`Self::cells`].
    pub fn index(self, cell: IVec2) -> Option<usize> {
        let at = cell - self.start;
        let width = self.end.x - self.start.x;
        self.contains(cell).then(|| (at.y * width + at.x) as usize)
    }

    /// The reverse of [`Self::index`].
    pub fn cell(self, index: usize) -> IVec2 {
        let width = self.end.x - self.start.x;
        self.start + IVec2::new(index as i32 % width, index as i32 / width)
    }
}

/// Places cells in the world. In local coordinates, their centres are the whole numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    origin: Vec2,
    basis: Mat2,
    inverse: Mat2,
    hex: bool,
    corners: [Vec2; 6],
    /// The cells along each axis that one world unit can cross.
    density: Vec2,
}

impl Lattice {
    /// `origin` is the centre of cell (0, 0), and `x` and `y` lead to the next centres. `None`
    /// when such cells have no area.
    pub fn new(origin: Vec2, x: Vec2, y: Vec2, hex: bool) -> Option<Self> {
        let basis = Mat2::from_cols(x, y);
        let area = basis.determinant().abs();
        let longest = x.length_squared().max(y.length_squared());
        if !(origin.is_finite() && area.is_normal() && area > longest * 1e-2) {
            return None;
        }
        let inverse = basis.inverse();
        let mut corners = [Vec2::ZERO; 6];
        for (corner, local) in corners.iter_mut().zip(local_outline(hex)) {
            *corner = basis * *local;
        }
        Some(Self {
            origin,
            basis,
            inverse,
            hex,
            corners,
            density: Vec2::new(inverse.row(0).length(), inverse.row(1).length()),
        })
    }

    pub fn is_hex(&self) -> bool {
        self.hex
    }

    /// The narrowest way across a cell.
    pub fn cell_width(&self) -> f32 {
        self.density.max_element().recip()
    }

    /// The cells along each axis that `distance` can cross.
    pub fn span(&self, distance: f32) -> Vec2 {
        self.density * distance
    }

    /// How far from a point, in local coordinates, lie the centres of the cells within `distance`.
    pub fn reach(&self, distance: f32) -> Vec2 {
        self.span(distance) + if self.hex { 2.0 * THIRD } else { 0.5 }
    }

    pub fn to_local(&self, point: Vec2) -> Vec2 {
        (self.inverse * (point - self.origin)).clamp(Vec2::splat(-FAR), Vec2::splat(FAR))
    }

    pub fn to_world(&self, local: Vec2) -> Vec2 {
        self.origin + self.basis * local
    }

    pub fn center(&self, cell: IVec2) -> Vec2 {
        self.to_world(cell.as_vec2())
    }

    #[inline]
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        let local = self.to_local(point);
        let mut cell = floor(local + 0.5);
        if self.hex {
            let third = -local.x - local.y;
            let rounded_third = third.round();
            let error = (cell.as_vec2() - local).abs();
            if error.max_element() > (rounded_third - third).abs() {
                let axis = usize::from(error.y > error.x);
                cell[axis] = -(rounded_third as i32) - cell[1 - axis];
            }
        }
        cell
    }

    /// The cells that may lie within `distance` of `point`.
    pub fn block_near(&self, point: Vec2, distance: f32) -> Block {
        let (local, reach) = (self.to_local(point), self.reach(distance));
        Block {
            start: floor(local - reach) + 1,
            end: floor(local + reach) + 1,
        }
    }

    /// The cells that the shape with these corners may overlap.
    pub fn block_under(&self, corners: impl IntoIterator<Item = Vec2>) -> Block {
        let locals = corners.into_iter().map(|corner| self.to_local(corner));
        let (low, high) = locals.fold((Vec2::MAX, Vec2::MIN), |(low, high), local| {
            (low.min(local), high.max(local))
        });
        if low.x > high.x {
            return Block::default();
        }
        // A shape that ends on a cell's edge is not in that cell.
        let reach = self.reach(0.0) - 0.01;
        Block {
            start: floor(low - reach) + 1,
            end: floor(high + reach) + 1,
        }
    }

    /// A cell's corners, from its centre.
    pub fn outline(&self) -> &[Vec2] {
        &self.corners[..if self.hex { 6 } else { 4 }]
    }

    /// A convex shape around the cells of `block`, a hair inside their outer edges.
    pub fn hull(&self, block: Block) -> Vec<Vec2> {
        const INSIDE: f32 = 0.96;
        if block.area() == 1 {
            let center = self.center(block.start);
            let corners = self.outline().iter();
            return corners.map(|corner| center + *corner * INSIDE).collect();
        }
        let size = (block.size() - 1).as_vec2();
        let middle = block.start.as_vec2() + size / 2.0;
        let size = size + self.reach(0.0) * 2.0 * INSIDE;
        Vec::from(SQUARE.map(|corner| self.to_world(middle + corner * size)))
    }

    /// The cells that lie under `block` of the lattice `other`.
    pub fn block_over(&self, other: &Self, block: Block) -> Block {
        match self == other || block.area() == 0 {
            true => block,
            false => self.block_under(other.hull(block)),
        }
    }

    /// A point a hair off the centre of `cell`, since the seams of tiles and the edges of meshes
    /// tend to run through centres.
    pub fn sample(&self, cell: IVec2) -> Vec2 {
        self.to_world(cell.as_vec2() + Vec2::new(0.013, 0.029))
    }

    /// Whether only rounding tells the two apart.
    pub fn is_close_to(&self, other: &Self) -> bool {
        let width = self.cell_width();
        self.hex == other.hex
            && self.origin.abs_diff_eq(other.origin, width * 0.01)
            && self.basis.abs_diff_eq(other.basis, width * 1e-5)
    }

    /// Cells of which `count` span one of these. Squares fill these exactly, and hexagons share
    /// their centres.
    pub fn subdivided(&self, count: u32) -> Self {
        let scale = (count as f32).recip();
        let first = if self.hex { 0.0 } else { (scale - 1.0) / 2.0 };
        Self {
            origin: self.to_world(Vec2::splat(first)),
            basis: self.basis * scale,
            inverse: self.inverse * count as f32,
            hex: self.hex,
            corners: self.corners.map(|corner| corner * scale),
            density: self.density * count as f32,
        }
    }

    /// The same cells, with the centre of cell (0, 0) on the world's origin.
    pub fn at_origin(&self) -> Self {
        let origin = Vec2::ZERO;
        Self { origin, ..*self }
    }

    /// The same cells, moved by `local`.
    pub fn shifted(&self, local: Vec2) -> Self {
        let origin = self.to_world(local);
        Self { origin, ..*self }
    }
}

fn local_outline(hex: bool) -> &'static [Vec2] {
    if hex { &HEXAGON } else { &SQUARE }
}

/// `f32::floor` is a library call on the baseline x86-64, and this runs for every mover.
pub(super) fn floor(value: Vec2) -> IVec2 {
    // Adding this leaves the rounded number in the low bits. A cast would check its range again.
    const SHIFT: f64 = (3u64 << 51) as f64;
    let value = value.clamp(Vec2::splat(-FAR), Vec2::splat(FAR));
    let round = |it: f32| (f64::from(it) + SHIFT).to_bits() as i32;
    let cut = IVec2::new(round(value.x), round(value.y));
    cut - IVec2::from(cut.as_vec2().cmpgt(value))
}

/// Converts between the cell numbers that users see and those of a [`Lattice`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numbering {
    #[default]
    Plain,
    Staggered {
        layout: HexLayout,
        /// Columns are staggered, not rows.
        vertical: bool,
        /// The tiles are diamonds, not hexagons.
        isometric: bool,
    },
}

impl Numbering {
    pub fn to_lattice(self, tile: IVec2) -> IVec2 {
        let tile = tile.clamp(IVec2::splat(-FAR as i32), IVec2::splat(FAR as i32));
        let Self::Staggered {
            layout,
            vertical,
            isometric,
        } = self
        else {
            return tile;
        };
        // The half tiles along a row, and the row.
        let hex = Hex { layout, vertical };
        let (half, row) = (hex.doubled(tile) - hex.doubled(IVec2::ZERO)).into();
        let along = (half - row) / 2;
        match isometric {
            true => IVec2::new(along + row, -along),
            false => IVec2::new(along, row),
        }
    }

    pub fn from_lattice(self, cell: IVec2) -> IVec2 {
        let Self::Staggered {
            layout,
            vertical,
            isometric,
        } = self
        else {
            return cell;
        };
        let (half, row) = match isometric {
            true => (cell.x - cell.y, cell.x + cell.y),
            false => (2 * cell.x + cell.y, cell.y),
        };
        let hex = Hex { layout, vertical };
        hex.cell(IVec2::new(half, row) + hex.doubled(IVec2::ZERO))
    }
}
