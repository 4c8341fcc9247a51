//! The rays that leave any point of a cell's width, for shadows that a whole cell casts.
//!
//! A ray starts `offset` columns beside the cell's centre and moves `slope` columns in each row.
//! The rays that pass through the same gaps form a convex polygon of such pairs. All of it is in
//! whole numbers, so a ray that grazes a cell is judged exactly as the ray back is.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

/// The rays for which `offset` and `slope`, times these factors, add up to at most `limit`.
#[derive(Clone, Copy)]
struct Edge {
    offset: i64,
    slope: i64,
    limit: i64,
}

impl Edge {
    fn new(offset: i32, slope: i32, limit: i32) -> Self {
        let [offset, slope, limit] = [offset, slope, limit].map(i64::from);
        Self {
            offset,
            slope,
            limit,
        }
    }

    /// The ray on both edges: its offset and its slope over a denominator above 0.
    fn corner(self, next: Self) -> [i64; 3] {
        [
            self.limit * next.slope - next.limit * self.slope,
            self.offset * next.limit - next.offset * self.limit,
            self.offset * next.slope - next.offset * self.slope,
        ]
    }
}

/// The edges of a polygon that has an area, counterclockwise.
#[derive(Clone)]
pub(super) struct Bundle(SmallVec<[Edge; 6]>);

impl Bundle {
    /// All rays with a slope from `lowest_slope` to 1.
    pub fn new(lowest_slope: i32) -> Self {
        let edges = [(2, 0, 1), (0, 1, 1), (-2, 0, 1), (0, -1, -lowest_slope)];
        Self(
            edges
                .iter()
                .map(|&(a, b, limit)| Edge::new(a, b, limit))
                .collect(),
        )
    }

    /// The columns of a row that get some of it, and those whose centre does.
    pub fn columns(&self, depth: i32) -> [RangeInclusive<i32>; 2] {
        // In half columns, rounded outwards.
        let (mut low, mut high) = (i32::MAX, i32::MIN);
        for [offset, slope, over] in self.corners() {
            let halves = 2 * (offset + slope * i64::from(depth));
            low = low.min(halves.div_euclid(over) as i32);
            high = high.max(-(-halves).div_euclid(over) as i32);
        }
        [(low + 1) >> 1..=high >> 1, (low >> 1) + 1..=(high - 1) >> 1]
    }

    /// The part that falls on the columns from `first` to `last` of a row.
    pub fn on(&self, first: i32, last: i32, depth: i32) -> Option<Self> {
        (self.cut(Edge::new(-2, -2 * depth, 1 - 2 * first))?).cut(Edge::new(
            2,
            2 * depth,
            2 * last + 1,
        ))
    }

    fn cut(&self, by: Edge) -> Option<Self> {
        let excess = |[offset, slope, over]: [i64; 3]| {
            by.offset * offset + by.slope * slope - by.limit * over
        };
        let ends: SmallVec<[i64; 8]> = self.corners().map(excess).collect();
        if ends.iter().all(|excess| *excess <= 0) {
            return Some(self.clone());
        }
        let (mut edges, mut starts_inside) = (SmallVec::new(), *ends.last()? < 0);
        for (&edge, ends_inside) in self.0.iter().zip(ends.iter().map(|excess| *excess < 0)) {
            edges.extend((starts_inside || ends_inside).then_some(edge));
            edges.extend((starts_inside && !ends_inside).then_some(by));
            starts_inside = ends_inside;
        }
        (!edges.is_empty()).then_some(Self(edges))
    }

    /// Where each edge ends.
    fn corners(&self) -> impl Iterator<Item = [i64; 3]> {
        let next = self.0.iter().skip(1).chain(self.0.first());
        self.0
            .iter()
            .zip(next)
            .map(|(edge, next)| edge.corner(*next))
    }
}
