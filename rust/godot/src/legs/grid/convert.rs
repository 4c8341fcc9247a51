//! Cells between the engine's types and the core's.

use std::sync::OnceLock;

use glam::IVec2;
use godot::prelude::*;
use godot::sys::{self, GodotFfi};
use wits_core::nav::grid::Region;

pub(crate) fn to_cell(cell: Vector2i) -> IVec2 {
    IVec2::new(cell.x, cell.y)
}

pub(crate) fn from_cell(cell: IVec2) -> Vector2i {
    Vector2i::new(cell.x, cell.y)
}

pub(super) fn to_region(rect: Rect2i) -> Region {
    Region::new(to_cell(rect.position), to_cell(rect.size))
}

/// An `Array[Vector2i]`, written in place: a call into the engine for each cell would take longer
/// than most searches do.
pub(crate) fn cell_array(cells: &[IVec2]) -> Array<Vector2i> {
    /// A variant is a type tag, padded to this many bytes, and then its value.
    const VALUE_OFFSET: usize = 8;
    let mut array = Array::new();
    let (size, mut error) = (cells.len() as i64, 0_i64);
    if size == 0 {
        return array;
    }
    // SAFETY: `resize` takes one integer and returns one. On success it leaves `size` variants side
    // by side, each a `Vector2i` because the array is typed, and nothing else refers to the array.
    unsafe {
        let arguments = [(&raw const size).cast()];
        array_resize()(
            array.sys_mut(),
            arguments.as_ptr(),
            (&raw mut error).cast(),
            1,
        );
        if error == 0 {
            let first =
                sys::interface_fn!(array_operator_index)(array.sys_mut(), 0).cast::<Variant>();
            for (index, cell) in cells.iter().enumerate() {
                first
                    .add(index)
                    .byte_add(VALUE_OFFSET)
                    .cast::<[i32; 2]>()
                    .write(cell.to_array());
            }
        }
    }
    array
}

/// The engine's own `Array.resize`. That of gdext then sets each element through the engine.
fn array_resize() -> sys::BuiltinMethodBind {
    /// The hash of the method's signature in the extension API.
    const HASH: i64 = 848_867_239;
    static RESIZE: OnceLock<sys::BuiltinMethodBind> = OnceLock::new();
    *RESIZE.get_or_init(|| {
        let (array, name) = (
            sys::GDEXTENSION_VARIANT_TYPE_ARRAY,
            StringName::from("resize"),
        );
        // SAFETY: the name outlives the call.
        let method = unsafe {
            sys::interface_fn!(variant_get_ptr_builtin_method)(array, name.string_sys(), HASH)
        };
        method.expect("gdext has loaded this same method")
    })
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
