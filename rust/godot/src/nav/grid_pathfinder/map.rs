//! A `WitsGridPathfinder`'s cells as a map that movers and flow fields can use.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use wits_core::nav::grid::{Diagonals, Grid, Region, Topology};
use wits_core::nav::level::{Lattice, NavMap, Numbering, Style};

use super::GridPathfinder;

/// A map that was made of the grid.
pub(super) struct KeptMap {
    map: Arc<NavMap>,
    /// The map is that of this revision of the grid, once `edited` has been read again.
    revision: u64,
    edited: Vec<Region>,
    edited_cells: usize,
}

impl GridPathfinder {
    /// Makes a `change` that stays within `area`, so that the maps can follow it cheaply.
    #[inline]
    pub(super) fn edit(&self, area: Region, change: impl FnOnce(&mut Grid)) {
        let mut grid = self.grid.borrow_mut();
        let before = grid.revision();
        change(&mut grid);
        if grid.revision() != before {
            self.maps.borrow_mut().retain_mut(|kept| {
                kept.edited.push(area);
                kept.edited_cells += area.len();
                // The limit keeps the list from growing for a map that nobody asks for any more.
                std::mem::replace(&mut kept.revision, grid.revision()) == before
                    && kept.edited_cells <= grid.region().len()
            });
        }
    }

    /// `None` while the grid has no cells. After edits, it costs as much as they changed.
    ///
    /// A body cannot cut a wall's corner, so `for_bodies` overrides the modes that allow it.
    pub fn map(&self, for_bodies: bool) -> Option<Arc<NavMap>> {
        let (grid, layout) = (self.grid.borrow(), self.layout.get());
        let style = style_of(grid.topology(), for_bodies);
        let [origin, x, y] = [IVec2::ZERO, IVec2::X, IVec2::Y].map(|cell| {
            let position = layout.position(style.numbering.from_lattice(cell));
            Vec2::new(position.x, position.y)
        });
        let lattice = Lattice::new(origin, x - origin, y - origin, layout.hex.is_some())?;
        let mut maps = self.maps.borrow_mut();
        maps.retain(|kept| {
            kept.revision == grid.revision() && *kept.map.cells().lattice() == lattice
        });
        if let Some(kept) = maps.iter_mut().find(|kept| kept.map.style() == style) {
            if std::mem::take(&mut kept.edited_cells) > 0
                && let Some(map) =
                    (kept.map).patched_from_grid(&grid, &std::mem::take(&mut kept.edited))
            {
                kept.map = Arc::new(map);
            }
            return Some(kept.map.clone());
        }
        if grid.region().is_empty() {
            return None;
        }
        let map = Arc::new(NavMap::of_grid(&grid, lattice, style)?);
        maps.push(KeptMap {
            map: map.clone(),
            revision: grid.revision(),
            edited: Vec::new(),
            edited_cells: 0,
        });
        Some(map)
    }
}

fn style_of(topology: Topology, for_bodies: bool) -> Style {
    let mut style = Style::default();
    match topology {
        Topology::Square(Diagonals::Always | Diagonals::AtLeastOneWalkable) if for_bodies => {}
        Topology::Square(diagonals) => style.diagonals = diagonals,
        Topology::Hex(hex) => {
            style.numbering = Numbering::Staggered {
                layout: hex.layout,
                vertical: hex.vertical,
                isometric: false,
            };
        }
    }
    style
}
