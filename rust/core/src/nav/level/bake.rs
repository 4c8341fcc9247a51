//! When to bake a level, and how much of it.

use glam::{Vec2, Vec3};

use super::{Block, Cells, Lattice, NavMap, Style};

/// Tile maps, CSG and freed bodies reach the physics server a frame after they change.
const TICKS_TO_SETTLE: u8 = 2;

/// What a bake reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Whole,
    Cells(Block),
}

impl Part {
    /// The cells under the box with these opposite corners, or the whole level if it has no map
    /// yet or has grown. `extent` measures the level, and is called only for a box that sticks out.
    pub fn under_box(
        map: Option<&NavMap>,
        a: Vec3,
        b: Vec3,
        extent: impl FnOnce(&Lattice) -> Option<Block>,
    ) -> Self {
        let Some(map) = map else { return Self::Whole };
        let (lattice, whole) = (map.cells().lattice(), map.cells().block());
        let corners = [(a.x, a.z), (a.x, b.z), (b.x, a.z), (b.x, b.z)];
        let block = lattice.block_under(corners.map(Vec2::from));
        let sticks_out = |block: Block| block.intersection(whole) != block;
        match sticks_out(block) && extent(lattice).is_some_and(sticks_out) {
            true => Self::Whole,
            false => Self::Cells(block.grown(1).intersection(whole)),
        }
    }

    /// Reads this part, and returns the new map, or `None` when `old` is still right. The whole
    /// level is read if its cells lie differently now.
    pub fn bake<E>(
        self,
        old: Option<&NavMap>,
        lattice: Lattice,
        style: Style,
        extent: impl FnOnce() -> Result<Block, E>,
        read: impl FnOnce(Block) -> Result<Cells, E>,
    ) -> Result<Option<NavMap>, E> {
        let old = old.filter(|map| *map.cells().lattice() == lattice && map.style() == style);
        if let (Self::Cells(block), Some(old)) = (self, old) {
            return Ok(old.patched(&read(block)?));
        }
        let cells = read(extent()?)?;
        Ok(
            match old.filter(|old| old.cells().block() == cells.block()) {
                Some(old) => old.patched(&cells),
                None => Some(NavMap::new(cells, style)),
            },
        )
    }
}

/// The bakes that wait for physics to catch up with the scene.
pub struct BakeSchedule {
    pub auto_bake: bool,
    /// The ticks until each part is read.
    due: Vec<(u8, Part)>,
}

impl Default for BakeSchedule {
    fn default() -> Self {
        Self {
            auto_bake: true,
            due: Vec::new(),
        }
    }
}

impl BakeSchedule {
    /// Notes that the level has entered the tree or moved, or that its options have changed.
    pub fn outdate(&mut self) {
        if self.auto_bake {
            self.due = vec![(TICKS_TO_SETTLE, Part::Whole)];
        }
    }

    /// Notes a bake that a script asked for. The host reads the part at once if it can, and this
    /// has it read again when physics has caught up.
    pub fn request(&mut self, part: Part) {
        if part == Part::Whole {
            self.due.retain(|(_, due)| *due != Part::Whole);
        }
        if !self.due.contains(&(TICKS_TO_SETTLE, part)) {
            self.due.push((TICKS_TO_SETTLE, part));
        }
    }

    /// Drops every bake that waits. After a bake has failed, they would only repeat its error.
    pub fn cancel(&mut self) {
        self.due.clear();
    }

    /// The parts to read in this tick. The whole level comes alone, since it holds the others.
    pub fn tick(&mut self) -> Vec<Part> {
        self.due.iter_mut().for_each(|(ticks, _)| *ticks -= 1);
        let ready = self.due.extract_if(.., |(ticks, _)| *ticks == 0);
        let parts: Vec<_> = ready.map(|(_, part)| part).collect();
        match parts.contains(&Part::Whole) {
            true => vec![Part::Whole],
            false => parts,
        }
    }
}
