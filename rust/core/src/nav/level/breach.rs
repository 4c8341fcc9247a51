//! Breakable walls: solid cells that movers and flow fields route through at a cost.
//!
//! They stay walls in a map's cells, so nothing sees, slides or takes a shortcut through them. Only
//! the nodes of a [`WalkableArea`] differ. One that nothing but breakable walls takes from a body
//! is a *breach*: floor that also costs its share of those walls.

use glam::{IVec2, Vec2};

use super::WalkableArea;
use super::cells::nearest_on_outline;

impl WalkableArea {
    /// The breach whose very position `point` is.
    pub fn breach_at(&self, point: Vec2) -> Option<IVec2> {
        if !self.nodes().has_breakables() {
            return None;
        }
        let local = self.nodes().lattice().to_local(point);
        let node = local.round().as_ivec2();
        (local.abs_diff_eq(node.as_vec2(), 0.02) && self.nodes().is_breakable(node)).then_some(node)
    }

    /// The cells that must be broken for a body to stand on `node`.
    pub fn walls_at(&self, node: IVec2) -> impl Iterator<Item = IVec2> {
        let cells = self.footprint().cells_under(node);
        cells.filter(|cell| self.cells().is_breakable(*cell))
    }

    /// The distance from a point outside a cell to its edge.
    pub fn gap_to(&self, cell: IVec2, point: Vec2) -> f32 {
        let lattice = self.cells().lattice();
        let point = point - lattice.center(cell);
        nearest_on_outline(lattice.outline(), point).distance(point)
    }

    /// Whether a body at `point` is at most about a step from `node`.
    pub fn is_beside(&self, node: IVec2, point: Vec2) -> bool {
        let gap = self.nodes().lattice().cell_at(point) - node;
        gap.abs().max_element() <= 2 + self.footprint().reach() / 2
    }
}
