//! Finds the points near a place.

use std::ops::Range;

use glam::Vec3;

const MAX_SIDE: usize = 512;

/// A grid over the ground plane that is rebuilt in linear time, without allocating.
///
/// The grid wraps around, so a stray point far away costs nothing. Points that share a cell by
/// wrapping fail the distance test.
#[derive(Default)]
pub struct Index {
    cells_per_unit: f32,
    /// A power of two.
    side: usize,
    /// Where each cell begins in `entries`, row by row, and then where the last one ends.
    starts: Vec<u32>,
    entries: Vec<(Vec3, u32)>,
}

impl Index {
    /// `reach` is the usual radius of a query. It affects speed only.
    pub fn rebuild(&mut self, points: impl ExactSizeIterator<Item = Vec3> + Clone, reach: f32) {
        self.cells_per_unit = reach.max(1e-3).recip();
        self.side = (points.len() * 4).isqrt().next_power_of_two().min(MAX_SIDE);
        self.starts.clear();
        self.starts.resize(self.side * self.side + 2, 0);
        self.entries.resize(points.len(), (Vec3::ZERO, 0));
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
            self.entries[self.starts[slot] as usize] = (point, number);
            self.starts[slot] += 1;
        }
    }

    /// Calls `visit` once with the number of each point within `radius` of `centre`.
    #[inline]
    pub fn within(&self, centre: Vec3, radius: f32, mut visit: impl FnMut(usize)) {
        if self.entries.is_empty() {
            return;
        }
        let limit = radius * radius;
        let (mut near, mut count) = ([0_u32; 32], 0);
        let mut scan = |cells: Range<usize>| {
            let span = self.starts[cells.start] as usize..self.starts[cells.end] as usize;
            for &(point, number) in &self.entries[span] {
                // Whether a point is near cannot be predicted, so it is counted and not branched on.
                near[count] = number;
                count += usize::from(point.distance_squared(centre) <= limit);
                if count == near.len() {
                    near.iter().for_each(|&number| visit(number as usize));
                    count = 0;
                }
            }
        };
        let columns = self.lines(centre.x, radius);
        for row in self.lines(centre.z, radius) {
            let row = (row & (self.side - 1)) * self.side;
            scan(row + columns.start..row + columns.end.min(self.side));
            if columns.end > self.side {
                scan(row..row + columns.end - self.side);
            }
        }
        near[..count]
            .iter()
            .for_each(|&number| visit(number as usize));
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
