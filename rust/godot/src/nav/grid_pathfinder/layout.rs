//! Where the cells of a grid lie in the plane.

use glam::IVec2;
use godot::prelude::*;
use wits_core::nav::grid::Hex;

/// In the order of `AStarGrid2D.CellShape`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum CellShape {
    #[default]
    Square,
    IsometricRight,
    IsometricDown,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Layout {
    pub offset: Vector2,
    pub cell_size: Vector2,
    pub shape: CellShape,
    /// Takes the place of `shape`.
    pub hex: Option<Hex>,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            offset: Vector2::ZERO,
            cell_size: Vector2::ONE,
            shape: CellShape::Square,
            hex: None,
        }
    }
}

impl Layout {
    #[inline]
    pub fn position(&self, cell: IVec2) -> Vector2 {
        let IVec2 { x, y } = cell;
        let scaled = |x: i32, y: i32, size: Vector2| Vector2::new(x as f32, y as f32) * size;
        let half = self.cell_size / 2.0;
        self.offset
            + match (self.hex, self.shape) {
                (Some(hex), _) => {
                    Vector2::from_array(hex.tile_center(cell).into()) * self.cell_size
                }
                (None, CellShape::Square) => scaled(x, y, self.cell_size),
                (None, CellShape::IsometricRight) => half + scaled(x + y, y - x, half),
                (None, CellShape::IsometricDown) => half + scaled(x - y, x + y, half),
            }
    }

    pub fn points(&self, cells: &[IVec2]) -> PackedVector2Array {
        let mut points = PackedVector2Array::new();
        points.resize(cells.len());
        for (point, &cell) in points.as_mut_slice().iter_mut().zip(cells) {
            *point = self.position(cell);
        }
        points
    }
}
