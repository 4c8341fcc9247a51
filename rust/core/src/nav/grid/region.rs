//! Rectangles of cells.

use glam::IVec2;

/// `size` cells from `origin` on. A size of zero or less holds no cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Region {
    pub origin: IVec2,
    pub size: IVec2,
}

/// Why a region cannot be a grid's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RegionError {
    #[error("its size is negative. Use a width and a height of 0 or more")]
    Negative,
    #[error(
        "it is too large. Use at most {} cells (8192 x 8192), and {} along a side",
        Region::MAX_CELLS,
        Region::MAX_SIDE
    )]
    TooLarge,
    #[error(
        "it is too far out. Keep its position within {} cells of (0, 0)",
        Region::MAX_ORIGIN
    )]
    TooFar,
}

impl Region {
    pub const MAX_CELLS: usize = 1 << 26;
    pub const MAX_SIDE: i32 = 1 << 20;
    /// Up to here, every cell's centre is exact as an `f32`.
    pub const MAX_ORIGIN: i32 = 15_000_000;

    pub const fn new(origin: IVec2, size: IVec2) -> Self {
        Self { origin, size }
    }

    /// Whether a grid can have this region.
    pub fn check(self) -> Result<(), RegionError> {
        let reach = self.origin.as_i64vec2().abs().max_element();
        if self.size.min_element() < 0 {
            Err(RegionError::Negative)
        } else if self.size.max_element() > Self::MAX_SIDE || self.len() > Self::MAX_CELLS {
            Err(RegionError::TooLarge)
        } else if reach > Self::MAX_ORIGIN.into() {
            Err(RegionError::TooFar)
        } else {
            Ok(())
        }
    }

    /// The corner just past the last cell.
    #[inline]
    pub fn end(self) -> IVec2 {
        self.origin.saturating_add(self.size)
    }

    /// The number of cells.
    pub fn len(self) -> usize {
        (self.size.x.max(0) as usize).saturating_mul(self.size.y.max(0) as usize)
    }

    pub fn is_empty(self) -> bool {
        self.size.min_element() <= 0
    }

    #[inline]
    pub fn contains(self, cell: IVec2) -> bool {
        cell.cmpge(self.origin).all() && cell.cmplt(self.end()).all()
    }

    pub fn intersection(self, other: Self) -> Self {
        let origin = self.origin.max(other.origin);
        let size = self.end().min(other.end()).saturating_sub(origin);
        Self::new(origin, size.max(IVec2::ZERO))
    }

    /// The place of `cell` in [`cells`](Self::cells).
    #[inline]
    pub fn index(self, cell: IVec2) -> Option<usize> {
        self.contains(cell).then(|| {
            let local = cell - self.origin;
            local.y as usize * self.size.x as usize + local.x as usize
        })
    }

    /// The inverse of [`index`](Self::index).
    #[inline]
    pub fn cell(self, index: usize) -> IVec2 {
        let width = self.size.x.max(1) as usize;
        self.origin + IVec2::new((index % width) as i32, (index / width) as i32)
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        let (origin, end) = (self.origin, self.end());
        (origin.y..end.y).flat_map(move |y| (origin.x..end.x).map(move |x| IVec2::new(x, y)))
    }
}
