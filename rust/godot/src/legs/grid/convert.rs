//! Cells between the engine's types and the core's.

use glam::IVec2;
use godot::prelude::*;
use wits_core::legs::grid::Region;

pub(crate) fn to_cell(cell: Vector2i) -> IVec2 {
    IVec2::new(cell.x, cell.y)
}

pub(crate) fn from_cell(cell: IVec2) -> Vector2i {
    Vector2i::new(cell.x, cell.y)
}

pub(super) fn to_region(rect: Rect2i) -> Region {
    Region::new(to_cell(rect.position), to_cell(rect.size))
}

/// An `Array[Vector2i]`.
pub(crate) fn cell_array(cells: &[IVec2]) -> Array<Vector2i> {
    cells.iter().copied().map(from_cell).collect()
}

/// Reads a list of cells, or says what is wrong with the list called `name`.
pub(super) fn read_cells(name: &str, list: &AnyArray) -> Result<Vec<IVec2>, String> {
    let read = |(index, item): (usize, Variant)| {
        item.try_to().map(to_cell).map_err(|_| {
            let found = type_name(&item);
            format!("{name}[{index}] is of type {found}. Use a Vector2i for each cell.")
        })
    };
    list.iter_shared().enumerate().map(read).collect()
}

/// An int or a float.
pub(super) fn number(value: &Variant) -> Option<f64> {
    match value.get_type() {
        VariantType::INT => value.try_to::<i64>().ok().map(|whole| whole as f64),
        VariantType::FLOAT => value.try_to().ok(),
        _ => None,
    }
}

pub(super) fn type_name(value: &Variant) -> GString {
    godot::global::type_string(value.get_type().ord().into())
}
