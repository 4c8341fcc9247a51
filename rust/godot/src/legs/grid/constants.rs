//! The constants of `WitsGridPathfinder`.
//!
//! Scripts written for `AStarGrid2D` name its enums as types, but `#[constant]` makes only loose
//! integers. So each constant is declared for its help text alone, and registered in its enum.

use godot::prelude::*;
use godot::register::private::constant::{ConstantKind, ExportConstant, IntegerConstant};

use super::WitsGridPathfinder;

macro_rules! enums {
    ($($name:ident { $($(#[doc = $doc:tt])* $constant:ident = $value:expr,)* })*) => {
        #[godot_api(secondary)]
        impl WitsGridPathfinder {
            $($(
                $(#[doc = $doc])*
                #[constant]
                #[cfg(false)]
                const $constant: i64 = $value;
            )*)*
        }

        pub(crate) fn register_enums() {
            $(
                let kind = ConstantKind::Enum {
                    name: stringify!($name).into(),
                    enumerators: vec![$(IntegerConstant::new(stringify!($constant), $value)),*],
                };
                ExportConstant::new(WitsGridPathfinder::class_id(), kind).register();
            )*
        }
    };
}

enums! {
    Heuristic {
        /// The straight distance. A diagonal step is √2 long.
        HEURISTIC_EUCLIDEAN = 0,
        /// The sum of both axes. A diagonal step is 2 long.
        HEURISTIC_MANHATTAN = 1,
        /// The distance in straight and diagonal steps. A diagonal step is √2 long.
        HEURISTIC_OCTILE = 2,
        /// The longer axis. A diagonal step is 1 long.
        HEURISTIC_CHEBYSHEV = 3,
        /// The number of heuristics.
        HEURISTIC_MAX = 4,
    }
    DiagonalMode {
        /// Diagonal steps are allowed, even between two walls.
        DIAGONAL_MODE_ALWAYS = 0,
        /// Only up, right, down and left.
        DIAGONAL_MODE_NEVER = 1,
        /// A diagonal step may cut the corner of one wall, but not pass between two.
        DIAGONAL_MODE_AT_LEAST_ONE_WALKABLE = 2,
        /// A diagonal step never cuts the corner of a wall.
        DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES = 3,
        /// The number of diagonal modes.
        DIAGONAL_MODE_MAX = 4,
    }
    CellShape {
        /// Rectangular cells.
        CELL_SHAPE_SQUARE = 0,
        /// Diamonds, with x going up and right, and y going down and right.
        CELL_SHAPE_ISOMETRIC_RIGHT = 1,
        /// Diamonds, with x going down and right, and y going down and left.
        CELL_SHAPE_ISOMETRIC_DOWN = 2,
        /// The number of cell shapes.
        CELL_SHAPE_MAX = 3,
    }
    Algorithm {
        /// The fastest search that finds a cheapest path on this grid.
        ALGORITHM_AUTO = 0,
        /// Breadth-first search: the fewest steps, whatever they cost.
        ALGORITHM_BFS = 1,
        /// A*, cell by cell: a cheapest path.
        ALGORITHM_ASTAR = 2,
    }
    HexLayout {
        /// The cells are not hexagons.
        HEX_LAYOUT_NONE = -1,
        /// Hexagons, numbered as with [constant TileSet.TILE_LAYOUT_STACKED].
        HEX_LAYOUT_STACKED = 0,
        /// Hexagons, numbered as with [constant TileSet.TILE_LAYOUT_STACKED_OFFSET].
        HEX_LAYOUT_STACKED_OFFSET = 1,
        /// Hexagons, numbered as with [constant TileSet.TILE_LAYOUT_STAIRS_RIGHT].
        HEX_LAYOUT_STAIRS_RIGHT = 2,
        /// Hexagons, numbered as with [constant TileSet.TILE_LAYOUT_STAIRS_DOWN].
        HEX_LAYOUT_STAIRS_DOWN = 3,
        /// Hexagons, numbered as with [constant TileSet.TILE_LAYOUT_DIAMOND_RIGHT].
        HEX_LAYOUT_DIAMOND_RIGHT = 4,
        /// Hexagons, numbered as with [constant TileSet.TILE_LAYOUT_DIAMOND_DOWN].
        HEX_LAYOUT_DIAMOND_DOWN = 5,
    }
}
