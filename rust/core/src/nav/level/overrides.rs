//! Cells that the game has set, whatever a bake finds there.

use std::sync::Arc;

use glam::IVec2;

use super::chunks::Chunks;
use super::{Block, Kind, NavMap};

/// What the game has made of a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Override {
    pub kind: Kind,
    /// `None` keeps the baked cost. A wall with a cost is breakable.
    pub cost: Option<f32>,
}

#[derive(Clone)]
pub(super) struct Overrides {
    /// In lattice coordinates.
    inside: Chunks<Option<Override>>,
    /// Those that a smaller bake has left outside, by the map's own cell numbers.
    outside: Vec<(IVec2, Override)>,
}

impl Overrides {
    pub fn none(block: Block) -> Self {
        Self {
            inside: Chunks::filled(block, None),
            outside: Vec::new(),
        }
    }
}

impl NavMap {
    /// Whether `cell` is one of the map's.
    pub fn has_cell(&self, cell: IVec2) -> bool {
        // Farther out, the conversion could overflow.
        let is_near = cell.as_i64vec2().abs().max_element() < 1 << 28;
        is_near && (self.cells.block()).contains(self.style.numbering.to_lattice(cell))
    }

    pub fn override_at(&self, cell: IVec2) -> Option<Override> {
        if self.has_cell(cell) {
            return (self.overrides.inside).get(self.style.numbering.to_lattice(cell))?;
        }
        let mut outside = self.overrides.outside.iter();
        outside.find(|(at, _)| *at == cell).map(|(_, it)| *it)
    }

    /// The overrides inside the map, in lattice coordinates.
    pub fn overridden_cells(&self) -> impl Iterator<Item = (IVec2, Override)> {
        let inside = &self.overrides.inside;
        (inside.changed()).filter_map(|cell| Some((cell, inside.get(cell)??)))
    }

    /// This map with the override of `cell` set or cleared, or `None` when it is so already.
    pub fn with_override(&self, cell: IVec2, wanted: Option<Override>) -> Option<Self> {
        (self.override_at(cell) != wanted).then(|| {
            let mut map = self.successor();
            let outside = &mut Arc::make_mut(&mut map.overrides).outside;
            outside.retain(|(at, _)| *at != cell);
            map.add_overrides([(cell, wanted)]);
            map
        })
    }

    /// A new bake, with the overrides of the map that it replaces.
    pub fn with_overrides_of(mut self, old: Option<&Self>) -> Self {
        let Some(old) = old.filter(|old| old.family() != self.family()) else {
            return self;
        };
        let overrides = &old.overrides;
        let inside = overrides.inside.changed().map(|cell| {
            let wanted = overrides.inside.get(cell).flatten();
            (old.style.numbering.from_lattice(cell), wanted)
        });
        let outside = overrides.outside.iter();
        self.add_overrides(inside.chain(outside.map(|(cell, it)| (*cell, Some(*it)))));
        self
    }

    /// The kind and the weight that a cell of the lattice should have.
    pub(super) fn overridden(&self, cell: IVec2) -> (Kind, f32) {
        let (kind, weight) = self.baked.read(cell);
        let wanted = self.overrides.inside.get(cell).flatten();
        match wanted {
            Some(Override {
                kind: Kind::Wall,
                cost: Some(_),
            }) => (Kind::Wall, 1.0),
            Some(it) => (it.kind, it.cost.unwrap_or(weight)),
            None => (kind, weight),
        }
    }

    /// The cost of crossing a cell of the lattice, if it should be a breakable wall.
    pub(super) fn wanted_break_cost(&self, cell: IVec2) -> Option<f32> {
        let wanted = self.overrides.inside.get(cell).flatten()?;
        wanted
            .cost
            .filter(|cost| wanted.kind == Kind::Wall && *cost > 0.0)
    }

    fn add_overrides(&mut self, list: impl IntoIterator<Item = (IVec2, Option<Override>)>) {
        let mut changed = Vec::new();
        for (cell, wanted) in list {
            let at = (self.has_cell(cell)).then(|| self.style.numbering.to_lattice(cell));
            let overrides = Arc::make_mut(&mut self.overrides);
            match at {
                Some(at) => _ = overrides.inside.set(at, wanted),
                None => overrides.outside.extend(wanted.map(|it| (cell, it))),
            }
            changed.extend(at);
        }
        self.refresh(changed);
    }
}
