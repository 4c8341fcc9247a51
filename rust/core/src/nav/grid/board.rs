//! The cells that a turn-based game asks about, and what it has marked on them.

use std::collections::HashMap;
use std::sync::Arc;

use glam::IVec2;

use super::{Grid, Metric, Region, Topology};

/// Cells to step between and to look across: those of a [`Grid`], or of a baked level.
pub trait Board {
    fn region(&self) -> Region;

    fn topology(&self) -> Topology;

    /// What gives a diagonal step its length.
    fn metric(&self) -> Metric;

    /// Cells outside the region are solid.
    fn is_solid(&self, cell: IVec2) -> bool;

    /// Whether a cell that can be entered is still a wall for the diagonal steps past it.
    fn is_fenced(&self, _cell: IVec2) -> bool {
        false
    }

    fn weight(&self, cell: IVec2) -> f32;

    /// No cell weighs less than this.
    fn lightest_weight(&self) -> f32;
}

impl Board for Grid {
    fn region(&self) -> Region {
        self.region()
    }

    fn topology(&self) -> Topology {
        self.topology()
    }

    fn metric(&self) -> Metric {
        self.metric()
    }

    fn is_solid(&self, cell: IVec2) -> bool {
        self.is_solid(cell)
    }

    fn weight(&self, cell: IVec2) -> f32 {
        self.weight(cell)
    }

    fn lightest_weight(&self) -> f32 {
        self.weight_range().0
    }
}

/// Who stands on a cell, as the unit that moves sees it. No move ends on either.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Occupant {
    /// A move may pass through, as it may through an ally.
    Passable,
    /// It counts as a wall.
    Blocking,
}

/// The occupied cells, and those whose opacity is not that of their kind. A clone is a snapshot.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    occupants: Arc<HashMap<IVec2, Occupant>>,
    opacity: Arc<HashMap<IVec2, bool>>,
    moves: u64,
}

impl Marks {
    /// Replaces all occupants. A cell that is in both lists blocks.
    pub fn set_occupied(&mut self, blocking: &[IVec2], passable: &[IVec2]) {
        let passable = passable.iter().map(|&cell| (cell, Occupant::Passable));
        let blocking = blocking.iter().map(|&cell| (cell, Occupant::Blocking));
        let occupants = passable.chain(blocking).collect();
        if *self.occupants != occupants {
            self.occupants = Arc::new(occupants);
            self.moves += 1;
        }
    }

    pub fn occupant(&self, cell: IVec2) -> Option<Occupant> {
        self.occupants.get(&cell).copied()
    }

    pub fn has_occupants(&self) -> bool {
        !self.occupants.is_empty()
    }

    /// In no order. The unit on `from` is the one that moves, so it is not in its own way.
    pub fn occupants_around(&self, from: IVec2) -> impl Iterator<Item = (IVec2, Occupant)> {
        let all = self.occupants.iter().map(|(&cell, &who)| (cell, who));
        all.filter(move |(cell, _)| *cell != from)
    }

    /// Grows whenever the occupants change.
    pub fn revision(&self) -> u64 {
        self.moves
    }

    /// `None` lets the cell's kind decide again.
    pub fn set_opacity(&mut self, cell: IVec2, is_opaque: Option<bool>) {
        let opacity = Arc::make_mut(&mut self.opacity);
        match is_opaque {
            Some(is_opaque) => opacity.insert(cell, is_opaque),
            None => opacity.remove(&cell),
        };
    }

    pub fn opacity(&self, cell: IVec2) -> Option<bool> {
        self.opacity.get(&cell).copied()
    }

    pub fn clear(&mut self) {
        self.set_occupied(&[], &[]);
        self.opacity = Arc::default();
    }
}
