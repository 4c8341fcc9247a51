//! Changing some cells of a map, at a cost that follows the change.
//!
//! An edit gives a new map of the same *family*. It shares all that is unchanged with the old one,
//! which stays valid for the threads that are reading it.

use std::sync::{Arc, Mutex};

use glam::{IVec2, Vec2};

use super::{Block, Cells, Kind, NavMap, SharedPlacement, next_version};
use crate::nav::grid::{Grid, Region};

/// Beyond this many, the oldest changes are merged into one that covers them.
const MOST_CHANGES: usize = 32;

/// Where one edit changed a map.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    version: u64,
    /// In lattice coordinates.
    pub block: Block,
    /// Some cell has become floor or cheaper, so there may be a better way than before.
    pub opens: bool,
}

impl NavMap {
    /// This map with the baked cells of `patch` replaced, or `None` when they are the same.
    /// Overrides stay on top of them.
    pub fn patched(&self, patch: &Cells) -> Option<Self> {
        let cells = patch.block().intersection(self.cells.block()).cells();
        self.rebaked(cells.map(|cell| (cell, patch.read(cell))))
    }

    /// This map of `grid` with the cells in `areas` read again, or `None` when they are the same.
    pub fn patched_from_grid(&self, grid: &Grid, areas: &[Region]) -> Option<Self> {
        let cells = areas.iter().flat_map(|area| area.cells());
        let numbering = self.style.numbering;
        self.rebaked(cells.map(|cell| (numbering.to_lattice(cell), read_grid(grid, cell))))
    }

    /// The same for all the maps that edits have made of one map. They have the same block.
    pub fn family(&self) -> u64 {
        *self.family
    }

    /// What has changed since the map of this family that had `version`. It may cover more.
    pub fn changes_since(&self, version: u64) -> impl Iterator<Item = &Change> {
        let newest_first = self.changes.iter().rev();
        newest_first.take_while(move |change| change.version > version)
    }

    /// Whether a body of `radius` would have no way between the points if `cells` were walls.
    /// As for a mover, a way may lead through the other, breakable walls.
    pub fn would_block(&self, cells: &[IVec2], from: Vec2, to: Vec2, radius: f32) -> bool {
        let [from, to] = [from, to].map(|point| self.onto_floor(point));
        let mut walled = Cells::clone(&self.cells);
        for &cell in cells {
            let cell = self.style.numbering.to_lattice(cell);
            walled.set_kind(cell, Kind::Wall);
            walled.set_break_cost(cell, None);
        }
        !self.walkable_area(radius).would_join(walled, from, to)
    }

    fn rebaked(&self, cells: impl Iterator<Item = (IVec2, (Kind, f32))>) -> Option<Self> {
        let mut differing = cells.filter(|(cell, new)| self.baked.read(*cell) != *new);
        let first = differing.next()?;
        let (mut map, mut baked) = (self.successor(), Cells::clone(&self.baked));
        let mut changed = Vec::new();
        for (cell, new) in [first].into_iter().chain(differing) {
            baked.write(cell, new);
            changed.push(cell);
        }
        map.baked = Arc::new(baked);
        map.refresh(changed);
        Some(map)
    }

    /// The next map of the family, with no change yet.
    pub(super) fn successor(&self) -> Self {
        Self {
            cells: Arc::clone(&self.cells),
            baked: Arc::clone(&self.baked),
            overrides: Arc::clone(&self.overrides),
            style: self.style,
            version: next_version(),
            placement: SharedPlacement::new(self.placement()),
            family: Arc::clone(&self.family),
            changes: self.changes.clone(),
            walkable_areas: Mutex::new(self.lock_walkable_areas().clone()),
        }
    }

    /// Works out `changed` again from the bake and the overrides, and all that follows from them.
    pub(super) fn refresh(&mut self, mut changed: Vec<IVec2>) {
        let (mut cells, mut opens) = (Cells::clone(&self.cells), false);
        changed.retain(|&cell| {
            let (old, new) = (cells.read(cell), self.overridden(cell));
            opens |= new.0 < old.0 || new.1 < old.1;
            let costs = [cells.break_cost(cell), self.wanted_break_cost(cell)];
            let [old_cost, new_cost] = costs.map(|cost| cost.unwrap_or(f32::INFINITY));
            opens |= new_cost < old_cost && old.0 != Kind::Floor;
            cells.write(cell, new);
            cells.set_break_cost(cell, costs[1]);
            old != new || old_cost != new_cost
        });
        if changed.is_empty() {
            return;
        }
        self.cells = Arc::new(cells);
        for area in self.lock_walkable_areas().iter_mut() {
            *area = Arc::new(area.edited(Arc::clone(&self.cells), &changed));
        }
        if self.changes.len() == MOST_CHANGES {
            let oldest = self.changes.remove(0);
            self.changes[0].block = self.changes[0].block.union(oldest.block);
            self.changes[0].opens |= oldest.opens;
        }
        self.changes.push(Change {
            version: self.version,
            block: Block::around(changed),
            opens,
        });
    }
}

pub(super) fn read_grid(grid: &Grid, cell: IVec2) -> (Kind, f32) {
    match grid.is_solid(cell) {
        true => (Kind::Wall, grid.weight(cell)),
        false => (Kind::Floor, grid.weight(cell)),
    }
}
