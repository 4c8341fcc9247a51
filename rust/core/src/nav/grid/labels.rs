//! A number for each cell that a jump point search touches.

use glam::IVec2;

use super::walls::Plan;

/// Blocks of 4 x 4 cells get their memory on first use, side by side.
///
/// Jump points are few and far apart. In one array for all cells, nearly each would cost a page
/// fault when first touched, and a cache miss after that.
#[derive(Debug, Default)]
pub(super) struct Labels {
    /// For each block, where its labels end. 0 until it has some.
    ends: Vec<u32>,
    width: usize,
    values: Vec<u64>,
}

const SIDE: usize = 4;
const BLOCK: usize = SIDE * SIDE;

impl Labels {
    /// Every label starts as high as can be.
    pub fn new(plan: &Plan) -> Self {
        let blocks = (plan.region.size + 2)
            .to_array()
            .map(|side| (side as usize).div_ceil(SIDE));
        Self {
            ends: vec![0; blocks[0] * blocks[1]],
            width: blocks[0],
            values: Vec::new(),
        }
    }

    /// Where the label of a local cell is. It stays there.
    #[inline(always)]
    pub fn place(&mut self, cell: IVec2) -> u32 {
        let (x, y) = (cell.x as u32 as usize, cell.y as u32 as usize);
        let block = y / SIDE * self.width + x / SIDE;
        let end = match self.ends[block] {
            0 => self.add(block),
            end => end,
        };
        end - 1 - (y % SIDE * SIDE + x % SIDE) as u32
    }

    #[inline(always)]
    pub fn at(&mut self, place: u32) -> &mut u64 {
        &mut self.values[place as usize]
    }

    pub fn bytes(&self) -> usize {
        self.ends.len() * 4 + self.values.capacity() * 8
    }

    #[cold]
    fn add(&mut self, block: usize) -> u32 {
        let len = self.values.len();
        if len == self.values.capacity() {
            self.values
                .reserve_exact(len.max(BLOCK).min(self.ends.len() * BLOCK - len));
        }
        self.values.resize(len + BLOCK, u64::MAX);
        self.ends[block] = (len + BLOCK) as u32;
        self.ends[block]
    }
}
