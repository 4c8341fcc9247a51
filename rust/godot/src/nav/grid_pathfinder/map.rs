//! A `WitsGridPathfinder`'s cells as a map that movers and flow fields can use.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use wits_core::nav::grid::{Diagonals, Topology};
use wits_core::nav::level::{Lattice, NavMap, Numbering, Style};

use super::GridPathfinder;

impl GridPathfinder {
    /// `None` while the grid has no cells. It is cheap until the grid changes.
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
        maps.retain(|(revision, map)| {
            *revision == grid.revision() && *map.cells().lattice() == lattice
        });
        if let Some((_, map)) = maps.iter().find(|(_, map)| map.style() == style) {
            return Some(map.clone());
        }
        if grid.region().is_empty() {
            return None;
        }
        let map = Arc::new(NavMap::of_grid(&grid, lattice, style)?);
        maps.push((grid.revision(), map.clone()));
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
