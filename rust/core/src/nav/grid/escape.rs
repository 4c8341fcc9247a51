//! Walking out of a wall.

use std::collections::HashMap;

use glam::IVec2;

use super::queue::Heap;
use super::{Grid, Path, Status};

/// The shortest ways from a start to where the agent fits. A free start is its own exit.
pub(super) struct WayOut {
    /// They are all `length` away, and there is at least one.
    pub exits: Vec<IVec2>,
    pub length: f64,
    /// The length of the way to each cell, and the cell before it. The start comes after itself.
    ways: HashMap<IVec2, (f64, IVec2)>,
}

impl WayOut {
    /// The cells from the start up to an exit, without that.
    pub fn way_to(&self, exit: IVec2) -> Vec<IVec2> {
        let before = |cell: &IVec2| Some(self.ways[cell].1).filter(|before| before != cell);
        let mut cells = Vec::from_iter(std::iter::successors(before(&exit), before));
        cells.reverse();
        cells
    }

    /// Writes the path by the first exit, unless another leads to a goal for less.
    pub fn cheapest(
        &self,
        path: &mut Path,
        least: impl Fn(IVec2) -> f64,
        mut route: impl FnMut(IVec2, &mut Path) -> Status,
    ) -> Status {
        let mut by = |exit| {
            let mut path = Path {
                cells: self.way_to(exit),
                cost: self.length,
                ..Path::default()
            };
            path.status = route(exit, &mut path);
            path
        };
        *path = by(self.exits[0]);
        for &exit in &self.exits[1..] {
            if path.status == Status::Found && self.length + least(exit) < path.cost - 1e-9 {
                let other = by(exit);
                let expanded = path.expanded + other.expanded;
                if other.status == Status::Found && other.cost < path.cost - 1e-9 {
                    *path = other;
                }
                path.expanded = expanded;
            }
        }
        path.status
    }
}

impl Grid {
    /// Finds the nearest cells that are free in `grown`. The way never enters a wall from outside,
    /// nor a cell that `is_blocked`.
    pub(super) fn way_out(
        &self,
        grown: &Self,
        from: IVec2,
        is_blocked: impl Fn(IVec2) -> bool,
    ) -> Option<WayOut> {
        /// A start deeper in a wall than this many cells of searching stays there.
        const MAX_CELLS: usize = 1 << 16;
        let (plan, topology) = (self.plan(), self.topology());
        let mut ways = HashMap::from([(from, (0.0, from))]);
        let mut open = Heap::default();
        open.push(0.0, plan.slot(from) as u32);
        let mut exits: Vec<(IVec2, f64)> = Vec::new();
        while let Some((length, slot)) = open.pop().filter(|_| ways.len() < MAX_CELLS) {
            let cell = plan.cell(slot as usize);
            if exits.first().is_some_and(|exit| length > exit.1 + 1e-9) {
                break;
            }
            if !grown.is_solid(cell) {
                exits.push((cell, length));
                continue;
            }
            let legal = if self.is_solid(cell) {
                u8::MAX
            } else {
                plan.exits(cell)
            };
            for (direction, next) in topology.neighbours(cell).enumerate() {
                let length = length + self.step_length(direction);
                let is_shorter = ways.get(&next).is_none_or(|way| length < way.0 - 1e-9);
                if legal >> direction & 1 == 1
                    && plan.region.contains(next)
                    && is_shorter
                    && !is_blocked(next)
                {
                    ways.insert(next, (length, cell));
                    open.push(length, plan.slot(next) as u32);
                }
            }
        }
        Some(WayOut {
            length: exits.first()?.1,
            exits: exits.into_iter().map(|exit| exit.0).collect(),
            ways,
        })
    }
}
