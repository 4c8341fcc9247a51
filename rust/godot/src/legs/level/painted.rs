//! A `WitsGridPathfinder`'s cells as a map that movers and flow fields can use.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

use glam::{IVec2, Vec2};
use godot::prelude::*;
use wits_core::nav::grid::{Diagonals, Topology};
use wits_core::nav::level::{Lattice, NavMap, Numbering, Style};

use crate::legs::grid::WitsGridPathfinder;

thread_local! {
    /// By the grid's revision and the rule for diagonals.
    static MAPS: RefCell<HashMap<(u64, u8), Weak<NavMap>>> = RefCell::default();
}

/// `None` while the grid has no cells. Hold the answer, and the next call is cheap.
///
/// A body cannot cut a wall's corner, so `for_bodies` overrides the modes that allow it.
pub fn map_of(pathfinder: &Gd<WitsGridPathfinder>, for_bodies: bool) -> Option<Arc<NavMap>> {
    let pathfinder = pathfinder.bind();
    let grid = Some(pathfinder.grid()).filter(|grid| !grid.region().is_empty())?;
    let mut style = Style::default();
    match grid.topology() {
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
    let [origin, x, y] = [IVec2::ZERO, IVec2::X, IVec2::Y].map(|cell| {
        let position = pathfinder.position(style.numbering.from_lattice(cell));
        Vec2::new(position.x, position.y)
    });
    let hex = style.numbering != Numbering::Plain;
    let lattice = Lattice::new(origin, x - origin, y - origin, hex)?;
    let key = (grid.revision(), style.diagonals as u8);
    MAPS.with_borrow_mut(|maps| {
        let kept = maps.get(&key).and_then(Weak::upgrade);
        let kept = kept.filter(|map| *map.cells().lattice() == lattice && map.style() == style);
        kept.or_else(|| {
            let map = Arc::new(NavMap::of_grid(grid, lattice, style)?);
            maps.retain(|_, map| map.strong_count() > 0);
            maps.insert(key, Arc::downgrade(&map));
            Some(map)
        })
    })
}
