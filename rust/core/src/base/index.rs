//! Finds the points near a place.

use std::ops::{ControlFlow, Range};

use glam::{Vec2, Vec3, Vec4};

const MIN_SIDE: usize = 8;
const MAX_SIDE: usize = 512;
/// The points that are tested together, without a branch.
const BLOCK: usize = 16;
/// Up to this many points, testing them all is quicker than finding their cells.
const FEW: usize = 2 * BLOCK;

/// A ball, less what is well outside a cone.
#[derive(Clone, Copy, Debug)]
pub struct Sector {
    pub centre: Vec3,
    pub radius: f32,
    /// Within this distance the cone does not matter.
    pub close_radius: f32,
    pub forward: Vec3,
    /// Of half the cone's angle.
    pub cosine: f32,
    /// How far a point is moved forward before the cone is tested.
    pub slack: f32,
}

impl Sector {
    /// One bit for each of the points that it holds.
    #[inline(always)]
    fn test(&self, [xs, ys, zs]: [&[f32]; 3]) -> u32 {
        let mut inside = 0;
        for at in (0..BLOCK).step_by(4) {
            let x = Vec4::from_slice(&xs[at..]) - self.centre.x;
            let y = Vec4::from_slice(&ys[at..]) - self.centre.y;
            let z = Vec4::from_slice(&zs[at..]) - self.centre.z;
            let square = x * x + y * y + z * z;
            let within = |radius: f32| square.cmple(Vec4::splat(radius * radius));
            let ahead = x * self.forward.x + y * self.forward.y + z * self.forward.z + self.slack;
            // Squares that keep their signs spare a square root.
            let aside = (ahead * ahead.abs()).cmplt(square * (self.cosine * self.cosine.abs()));
            inside |= (within(self.radius) & (!aside | within(self.close_radius))).bitmask() << at;
        }
        inside
    }
}

/// A grid over the ground plane that is rebuilt in linear time, without allocating.
///
/// The grid wraps around, so a stray point far away costs nothing. Points that share a cell by
/// wrapping fail the distance test.
#[derive(Default)]
pub struct Index {
    cells_per_unit: f32,
    /// A power of two.
    side: usize,
    /// Where each cell begins in `numbers`, row by row, and then where the last one ends.
    starts: Vec<u32>,
    /// The number of each point, cell by cell, and a spare block.
    numbers: Vec<u32>,
    /// The X, Y and Z for each of `numbers`.
    axes: [Vec<f32>; 3],
}

impl Index {
    /// `reach` is the usual radius of a query. It affects speed only.
    pub fn rebuild(&mut self, points: impl ExactSizeIterator<Item = Vec3> + Clone, reach: f32) {
        match points.len() {
            ..=FEW => self.fill(points, reach, 1),
            _ => self.rebuild_in_cells(points, reach),
        }
    }

    /// Like [`Self::rebuild`], but uses cells for a few points too, so that the order in which a
    /// query visits points depends on where they are and not on how many there are.
    pub fn rebuild_in_cells(
        &mut self,
        points: impl ExactSizeIterator<Item = Vec3> + Clone,
        reach: f32,
    ) {
        let side = (points.len() * 4).isqrt().next_power_of_two();
        self.fill(points, reach, side.clamp(MIN_SIDE, MAX_SIDE));
    }

    fn fill(
        &mut self,
        points: impl ExactSizeIterator<Item = Vec3> + Clone,
        reach: f32,
        side: usize,
    ) {
        (self.cells_per_unit, self.side) = (reach.max(1e-3).recip(), side);
        self.starts.clear();
        self.starts.resize(self.side * self.side + 2, 0);
        self.numbers.resize(points.len() + BLOCK, 0);
        for axis in &mut self.axes {
            axis.resize(points.len() + BLOCK, 0.0);
        }
        // Counting two slots ahead, and filling one ahead, leaves each cell's start in its own slot.
        for point in points.clone() {
            let cell = self.cell(point);
            self.starts[cell + 2] += 1;
        }
        for cell in 1..self.starts.len() {
            self.starts[cell] += self.starts[cell - 1];
        }
        for (number, point) in (0..).zip(points) {
            let slot = self.cell(point) + 1;
            let at = self.starts[slot] as usize;
            self.numbers[at] = number;
            for (axis, coordinate) in self.axes.iter_mut().zip(point.to_array()) {
                axis[at] = coordinate;
            }
            self.starts[slot] += 1;
        }
    }

    /// Calls `visit` once with the number of each point within `radius` of `centre`.
    #[inline]
    pub fn within(&self, centre: Vec3, radius: f32, visit: impl FnMut(usize)) {
        let ball = Sector {
            centre,
            radius,
            close_radius: radius,
            forward: Vec3::ZERO,
            cosine: 0.0,
            slack: 0.0,
        };
        self.inside(&ball, visit);
    }

    /// Calls `visit` once with the number of each point in `sector`.
    #[inline]
    pub fn inside(&self, sector: &Sector, mut visit: impl FnMut(usize)) {
        if self.side <= 1 {
            return self.scan(
                0..self.numbers.len().saturating_sub(BLOCK),
                sector,
                &mut visit,
            );
        }
        let span = |from: usize, to: usize| self.starts[from] as usize..self.starts[to] as usize;
        let columns = self.lines(sector.centre.x, sector.radius);
        for row in self.lines(sector.centre.z, sector.radius) {
            let row = (row & (self.side - 1)) * self.side;
            let unwrapped = span(row + columns.start, row + columns.end.min(self.side));
            self.scan(unwrapped, sector, &mut visit);
            if columns.end > self.side {
                self.scan(span(row, row + columns.end - self.side), sector, &mut visit);
            }
        }
    }

    /// Calls `visit` once with the number of each point whose X and Z are within `radius` of
    /// `centre`, at any height, until it breaks.
    ///
    /// The row of cells that holds `centre` comes first, so that one who stops early has not looked to one side
    /// only.
    #[inline]
    pub fn around(
        &self,
        centre: Vec2,
        radius: f32,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) {
        if self.numbers.is_empty() {
            return;
        }
        let [xs, _, zs] = &self.axes;
        // Hits are collected without a branch, which would often be mispredicted in a crowd.
        let (mut found, mut count) = ([0; BLOCK], 0);
        let mut flush = |found: &[u32]| found.iter().try_for_each(|number| visit(*number as usize));
        let (columns, rows) = (self.lines(centre.x, radius), self.lines(centre.y, radius));
        let own = (self.line(centre.y) as usize).wrapping_sub(rows.start) & (self.side - 1);
        let mut row = rows.start + own;
        for _ in 0..rows.len() {
            let starts = &self.starts[(row & (self.side - 1)) * self.side..];
            let (mut column, mut end_column) = (columns.start, columns.end);
            loop {
                let (mut start, end) = (
                    starts[column] as usize,
                    starts[end_column.min(self.side)] as usize,
                );
                // Such queries are small, and a whole block would mostly test points past the end.
                while start < end {
                    let x = Vec4::from_slice(&xs[start..start + 4]) - centre.x;
                    let z = Vec4::from_slice(&zs[start..start + 4]) - centre.y;
                    let near = (x * x + z * z).cmple(Vec4::splat(radius * radius));
                    let inside = near.bitmask() & ((1 << (end - start).min(4)) - 1);
                    for (lane, number) in self.numbers[start..start + 4].iter().enumerate() {
                        found[count % BLOCK] = *number;
                        count += (inside >> lane & 1) as usize;
                    }
                    if count > BLOCK - 4 && flush(&found[..std::mem::take(&mut count)]).is_break() {
                        return;
                    }
                    start += 4;
                }
                if end_column <= self.side {
                    break;
                }
                (column, end_column) = (0, end_column - self.side);
            }
            row = if row == rows.start { rows.end } else { row } - 1;
        }
        let _ = flush(&found[..count]);
    }

    #[inline(always)]
    fn scan(&self, span: Range<usize>, sector: &Sector, visit: &mut impl FnMut(usize)) {
        let [xs, ys, zs] = &self.axes;
        let mut start = span.start;
        while start < span.end {
            let block = [
                &xs[start..][..BLOCK],
                &ys[start..][..BLOCK],
                &zs[start..][..BLOCK],
            ];
            let mut inside = sector.test(block) & ((1 << BLOCK.min(span.end - start)) - 1);
            while inside != 0 {
                visit(self.numbers[start + inside.trailing_zeros() as usize] as usize);
                inside &= inside - 1;
            }
            start += BLOCK;
        }
    }

    /// The rows or columns that a query touches. The end may lie past the side, and then wraps.
    #[inline]
    fn lines(&self, centre: f32, radius: f32) -> Range<usize> {
        // The distance test rounds too, and may accept a point a hair beyond the radius.
        let radius = radius * 1.0001;
        let (first, last) = (self.line(centre - radius), self.line(centre + radius));
        if !radius.is_finite() || last - first >= self.side as i64 {
            return 0..self.side;
        }
        let start = first as usize & (self.side - 1);
        start..start + (last - first + 1).max(0) as usize
    }

    #[inline]
    fn line(&self, coordinate: f32) -> i64 {
        // `floor` is a library call on plain x86-64.
        let scaled = coordinate * self.cells_per_unit;
        i64::from(scaled as i32) - i64::from(scaled < 0.0)
    }

    fn cell(&self, point: Vec3) -> usize {
        let wrap = |coordinate| self.line(coordinate) as usize & (self.side - 1);
        wrap(point.z) * self.side + wrap(point.x)
    }
}
