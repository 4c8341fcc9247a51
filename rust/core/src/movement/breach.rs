//! Stopping before a breakable wall.

use glam::{IVec2, Vec2, Vec3Swizzles};

use super::{Ground, Tick};

/// A body touches a wall within this share of its radius, plus as much of a cell.
const TOUCH: f32 = 0.05;

/// The wall that a mover has last told of.
#[derive(Default)]
pub(super) struct WallWatch {
    /// By the map's own cell numbers.
    told: Option<IVec2>,
}

/// The next stretch of a mover's way.
pub(super) struct Approach {
    pub aim: Vec2,
    pub radius: f32,
    /// The way was planned through the walls that are on it now.
    pub is_planned: bool,
    pub is_held: bool,
}

impl WallWatch {
    pub fn cell(&self) -> Option<IVec2> {
        self.told
    }

    /// Returns whether this wall is news.
    pub fn stop_before(&mut self, cell: IVec2) -> bool {
        self.told.replace(cell) != Some(cell)
    }

    /// The breakable wall that keeps the body from its aim, once it has got to that wall.
    #[inline]
    pub fn look(&mut self, approach: &Approach, tick: &Tick) -> Option<IVec2> {
        let Ground::Grid(map, area) = tick.ground else {
            return None;
        };
        let breach = area.breach_at(approach.aim);
        if breach.is_none() && self.told.is_none() {
            return None;
        }
        let (numbering, width) = (map.style().numbering, map.cell_width());
        let radius = map.fit(approach.radius);
        let gap = |cell| area.gap_to(cell, tick.position.xz()) - radius;
        // One who is jostled beside its wall has not got to it twice.
        let known = (self.told.map(|cell| numbering.to_lattice(cell)))
            .filter(|&cell| area.cells().is_breakable(cell) && gap(cell) <= 2.0 * width);
        self.told = self.told.filter(|_| known.is_some());
        let breach = breach.filter(|_| map.is_walkable(tick.position))?;
        // A wall's own shape, or the body's, may reach farther than the grid knows.
        let reach = |is_loose| {
            if is_loose {
                width
            } else {
                TOUCH * (radius + width)
            }
        };
        if known.is_some_and(|cell| {
            area.walls_at(breach).any(|wall| wall == cell) && gap(cell) <= reach(true)
        }) {
            return self.told;
        }
        let nearest = (area.walls_at(breach)).min_by(|a, b| gap(*a).total_cmp(&gap(*b)))?;
        (approach.is_planned && gap(nearest) <= reach(approach.is_held))
            .then(|| numbering.from_lattice(nearest))
    }
}
