//! A value for each cell, stored so that a changed copy shares nearly all of it.

use std::sync::Arc;

use glam::{IVec2, UVec2};

use super::lattice::Block;

const SIDE: usize = 64;

type Chunk<T> = [T; SIDE * SIDE];

/// Square chunks of cells. A clone shares them, and a change copies only the chunk that it is in.
#[derive(Clone, Debug)]
pub(crate) struct Chunks<T> {
    block: Block,
    size: UVec2,
    across: usize,
    chunks: Vec<Arc<Chunk<T>>>,
    /// What every chunk was at first.
    blank: Arc<Chunk<T>>,
}

impl<T: Copy + PartialEq> Chunks<T> {
    pub fn filled(block: Block, value: T) -> Self {
        let [across, down] = (block.size().to_array()).map(|side| (side as usize).div_ceil(SIDE));
        let blank = Arc::new([value; SIDE * SIDE]);
        Self {
            block,
            size: block.size().as_uvec2(),
            across,
            chunks: vec![Arc::clone(&blank); across * down],
            blank,
        }
    }

    /// `None` outside the block.
    #[inline(always)]
    pub fn get(&self, cell: IVec2) -> Option<T> {
        let (chunk, index) = self.place(cell)?;
        Some(self.chunks[chunk][index])
    }

    /// Returns the value that was there. Ignores a cell outside the block.
    #[inline(always)]
    pub fn set(&mut self, cell: IVec2, value: T) -> Option<T> {
        let (chunk, index) = self.place(cell)?;
        let chunk = &mut self.chunks[chunk];
        let old = chunk[index];
        if old != value {
            Arc::make_mut(chunk)[index] = value;
        }
        Some(old)
    }

    /// The 3 x 3 cells around `cell`, row by row.
    #[inline(always)]
    pub fn around(&self, cell: IVec2, outside: T) -> [T; 9] {
        let corner = self.place(cell - 1).filter(|(_, index)| {
            index % SIDE < SIDE - 2 && index / SIDE < SIDE - 2 && self.block.contains(cell + 1)
        });
        match corner {
            Some((chunk, index)) => {
                let rows = &self.chunks[chunk][index..index + 2 * SIDE + 3];
                std::array::from_fn(|i| rows[i / 3 * SIDE + i % 3])
            }
            None => self.around_an_edge(cell, outside),
        }
    }

    #[cold]
    fn around_an_edge(&self, cell: IVec2, outside: T) -> [T; 9] {
        let offset = |i: usize| IVec2::new(i as i32 % 3, i as i32 / 3) - 1;
        std::array::from_fn(|i| self.get(cell + offset(i)).unwrap_or(outside))
    }

    /// Whether `test` holds for a cell of row `y`, from `start` up to `end`.
    #[inline(always)]
    pub fn any_in_row(
        &self,
        y: i32,
        mut start: i32,
        end: i32,
        outside: T,
        test: impl Fn(T) -> bool,
    ) -> bool {
        while start < end {
            let Some((chunk, index)) = self.place(IVec2::new(start, y)) else {
                if test(outside) {
                    return true;
                }
                start += 1;
                continue;
            };
            let count = (SIDE - index % SIDE).min((end.min(self.block.end.x) - start) as usize);
            if self.chunks[chunk][index..index + count]
                .iter()
                .any(|value| test(*value))
            {
                return true;
            }
            start += count as i32;
        }
        false
    }

    /// The cells in which `other`, of the same block, differs. Shared chunks are not read.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = IVec2> + 'a {
        self.differences_from(other.chunks.iter())
    }

    /// The cells that do not have the value with which it was filled.
    pub fn changed(&self) -> impl Iterator<Item = IVec2> {
        self.differences_from(std::iter::repeat(&self.blank))
    }

    fn differences_from<'a>(
        &'a self,
        others: impl Iterator<Item = &'a Arc<Chunk<T>>> + 'a,
    ) -> impl Iterator<Item = IVec2> + 'a {
        let pairs = self.chunks.iter().zip(others).enumerate();
        let unshared = pairs.filter(|(_, (ours, theirs))| !Arc::ptr_eq(ours, theirs));
        let cells = unshared.flat_map(move |(chunk, (ours, theirs))| {
            let corner = [chunk % self.across, chunk / self.across].map(|at| (at * SIDE) as i32);
            let corner = self.block.start + IVec2::from(corner);
            let rows = ours.chunks_exact(SIDE).zip(theirs.chunks_exact(SIDE));
            let rows = rows.zip(0..).filter(|((ours, theirs), _)| ours != theirs);
            rows.flat_map(move |((ours, theirs), y)| {
                let columns = (0..SIDE).filter(move |&x| ours[x] != theirs[x]);
                columns.map(move |x| corner + IVec2::new(x as i32, y))
            })
        });
        cells.filter(|cell| self.block.contains(*cell))
    }

    #[inline(always)]
    fn place(&self, cell: IVec2) -> Option<(usize, usize)> {
        // Below the start, the difference wraps round to a large number.
        let at = cell.wrapping_sub(self.block.start).as_uvec2();
        (at.x < self.size.x && at.y < self.size.y).then(|| {
            let at = at.as_usizevec2();
            let chunk = at.y / SIDE * self.across + at.x / SIDE;
            (chunk, at.y % SIDE * SIDE + at.x % SIDE)
        })
    }
}
