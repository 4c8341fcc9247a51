//! When to bake a level, and how much of it.

use glam::{Vec3, Vec3Swizzles};

use super::{Block, Cells, Kind, Lattice, NavMap, Style};

/// Tile maps, CSG and freed bodies reach the physics server a frame after they change.
const TICKS_TO_SETTLE: usize = 2;

impl Block {
    /// The cells under the box with these corners.
    pub fn under_box(lattice: &Lattice, corners: [Vec3; 8]) -> Self {
        lattice.block_under(corners.map(Vec3::xz))
    }
}

impl NavMap {
    /// The map of a whole bake, or `None` when `old` is still right. Cells that lie as they did
    /// only patch `old`, so that what was worked out for it is kept.
    pub fn of_bake(cells: Cells, style: Style, old: Option<&Self>) -> Option<Self> {
        let layout = |cells: &Cells, style| (*cells.lattice(), cells.block(), style);
        match old.filter(|old| layout(old.cells(), old.style()) == layout(&cells, style)) {
            Some(old) => old.patched(&cells),
            None => Some(Self::new(cells, style).with_overrides_of(old)),
        }
    }
}

/// A whole bake that reads a number of cells in each tick. It counts cells and not time, so that a
/// replay gets its map in the same tick.
pub struct SpreadBake {
    cells: Cells,
    unread: Box<dyn Iterator<Item = Block>>,
    cells_per_tick: u64,
    cells_read: u64,
    ticks: u64,
}

impl SpreadBake {
    pub fn new(lattice: Lattice, block: Block, cells_per_tick: u32) -> Self {
        let cells_per_tick = cells_per_tick.max(1);
        Self {
            cells: Cells::filled(lattice, block, Kind::Pit),
            unread: Box::new(block.squares(cells_per_tick.isqrt() as i32)),
            cells_per_tick: cells_per_tick.into(),
            cells_read: 0,
            ticks: 0,
        }
    }

    /// The blocks to read in this tick. Hand each to [`Self::store`].
    pub fn tick(&mut self) -> Vec<Block> {
        self.ticks += 1;
        let mut blocks = Vec::new();
        while self.cells_read < self.ticks * self.cells_per_tick
            && let Some(block) = self.unread.next()
        {
            self.cells_read += block.area();
            blocks.push(block);
        }
        blocks
    }

    /// Takes cells that were read for the first time, or again after an edit.
    pub fn store(&mut self, patch: &Cells) {
        self.cells.paste(patch);
    }

    /// From 0 to exactly 1.
    pub fn progress(&self) -> f64 {
        self.cells_read as f64 / self.cells.block().area().max(1) as f64
    }

    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    pub fn into_cells(self) -> Cells {
        self.cells
    }
}

impl Cells {
    /// Takes the kinds and the weights of `patch`.
    pub fn paste(&mut self, patch: &Self) {
        for cell in patch.block().intersection(self.block()).cells() {
            self.set_kind(cell, patch.kind(cell));
            self.set_weight(cell, patch.weight(cell));
        }
    }
}

/// The bakes that wait for physics to catch up with the scene. `R` is the host's form of a region.
pub struct BakeSchedule<R> {
    pub auto_bake: bool,
    /// What each of the next ticks reads.
    due: [Due<R>; TICKS_TO_SETTLE],
}

/// What to read in one tick.
#[derive(Debug, PartialEq)]
pub struct Due<R> {
    pub whole: bool,
    pub regions: Vec<R>,
}

impl<R> Default for Due<R> {
    fn default() -> Self {
        let (whole, regions) = Default::default();
        Self { whole, regions }
    }
}

impl<R> Default for BakeSchedule<R> {
    fn default() -> Self {
        Self {
            auto_bake: true,
            due: Default::default(),
        }
    }
}

impl<R: PartialEq> BakeSchedule<R> {
    /// Notes that the level has entered the tree or was scaled, or that its options have changed.
    pub fn outdate(&mut self) {
        if self.auto_bake {
            self.cancel();
            self.request_whole();
        }
    }

    /// Notes a bake that a script asked for. The host reads at once if it can, and looks again when
    /// physics has caught up.
    pub fn request_whole(&mut self) {
        self.due.iter_mut().for_each(|due| due.whole = false);
        self.add_whole();
    }

    /// Like [`Self::request_whole`], but it does not put off a bake that waits. It is for a host
    /// that reads nothing at once, and would never read if it were asked in every tick.
    pub fn add_whole(&mut self) {
        self.due[TICKS_TO_SETTLE - 1].whole = true;
    }

    /// Like [`Self::request_whole`], for a region.
    pub fn request(&mut self, region: R) {
        let newest = &mut self.due[TICKS_TO_SETTLE - 1].regions;
        if newest.last() != Some(&region) {
            newest.push(region);
        }
    }

    pub fn is_whole_bake_waiting(&self) -> bool {
        self.due.iter().any(|due| due.whole)
    }

    /// Drops every bake that waits. After a bake has failed, they would only repeat its error.
    pub fn cancel(&mut self) {
        self.due = Default::default();
    }

    pub fn tick(&mut self) -> Due<R> {
        let due = std::mem::take(&mut self.due[0]);
        self.due.rotate_left(1);
        due
    }
}
