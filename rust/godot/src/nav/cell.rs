//! Cells between the engine's types and the core's.

use glam::IVec2;
use godot::prelude::*;
use wits_core::nav::grid::Region;

use crate::engine;

#[inline]
pub fn to_cell(cell: Vector2i) -> IVec2 {
    IVec2::new(cell.x, cell.y)
}

#[inline]
pub fn from_cell(cell: IVec2) -> Vector2i {
    Vector2i::new(cell.x, cell.y)
}

pub fn to_region(rect: Rect2i) -> Region {
    Region::new(to_cell(rect.position), to_cell(rect.size))
}

pub fn cell_array(cells: &[IVec2]) -> Array<Vector2i> {
    engine::cell_array(cells.iter().copied().map(from_cell))
}
