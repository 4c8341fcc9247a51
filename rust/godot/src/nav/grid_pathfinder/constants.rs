//! The constants of `WitsGridPathfinder`, in enums that are named as those of `AStarGrid2D` are.

use super::GridPathfinder;
use crate::scene::Declaration;

pub fn declare(class: &mut Declaration<GridPathfinder>) {
    class.help("The straight distance. A diagonal step is √2 long.");
    class.enum_constant("Heuristic", "HEURISTIC_EUCLIDEAN", 0);
    class.help("The sum of both axes. A diagonal step is 2 long.");
    class.enum_constant("Heuristic", "HEURISTIC_MANHATTAN", 1);
    class.help("The distance in straight and diagonal steps. A diagonal step is √2 long.");
    class.enum_constant("Heuristic", "HEURISTIC_OCTILE", 2);
    class.help("The longer axis. A diagonal step is 1 long.");
    class.enum_constant("Heuristic", "HEURISTIC_CHEBYSHEV", 3);
    class.help("The number of heuristics.");
    class.enum_constant("Heuristic", "HEURISTIC_MAX", 4);

    class.help("Diagonal steps are allowed, even between two walls.");
    class.enum_constant("DiagonalMode", "DIAGONAL_MODE_ALWAYS", 0);
    class.help("Only up, right, down and left.");
    class.enum_constant("DiagonalMode", "DIAGONAL_MODE_NEVER", 1);
    class.help("A diagonal step may cut the corner of one wall, but not pass between two.");
    class.enum_constant("DiagonalMode", "DIAGONAL_MODE_AT_LEAST_ONE_WALKABLE", 2);
    class.help("A diagonal step never cuts the corner of a wall.");
    class.enum_constant("DiagonalMode", "DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES", 3);
    class.help("The number of diagonal modes.");
    class.enum_constant("DiagonalMode", "DIAGONAL_MODE_MAX", 4);

    class.help("Rectangular cells.");
    class.enum_constant("CellShape", "CELL_SHAPE_SQUARE", 0);
    class.help("Diamonds, with x going up and right, and y going down and right.");
    class.enum_constant("CellShape", "CELL_SHAPE_ISOMETRIC_RIGHT", 1);
    class.help("Diamonds, with x going down and right, and y going down and left.");
    class.enum_constant("CellShape", "CELL_SHAPE_ISOMETRIC_DOWN", 2);
    class.help("The number of cell shapes.");
    class.enum_constant("CellShape", "CELL_SHAPE_MAX", 3);

    class.help("The fastest search that finds a cheapest path on this grid.");
    class.enum_constant("Algorithm", "ALGORITHM_AUTO", 0);
    class.help("Breadth-first search: the fewest steps, whatever they cost.");
    class.enum_constant("Algorithm", "ALGORITHM_BFS", 1);
    class.help("A*, cell by cell: a cheapest path.");
    class.enum_constant("Algorithm", "ALGORITHM_ASTAR", 2);

    class.help("The cells are not hexagons.");
    class.enum_constant("HexLayout", "HEX_LAYOUT_NONE", -1);
    class.help("Hexagons, numbered as with [constant TileSet.TILE_LAYOUT_STACKED].");
    class.enum_constant("HexLayout", "HEX_LAYOUT_STACKED", 0);
    class.help("Hexagons, numbered as with [constant TileSet.TILE_LAYOUT_STACKED_OFFSET].");
    class.enum_constant("HexLayout", "HEX_LAYOUT_STACKED_OFFSET", 1);
    class.help("Hexagons, numbered as with [constant TileSet.TILE_LAYOUT_STAIRS_RIGHT].");
    class.enum_constant("HexLayout", "HEX_LAYOUT_STAIRS_RIGHT", 2);
    class.help("Hexagons, numbered as with [constant TileSet.TILE_LAYOUT_STAIRS_DOWN].");
    class.enum_constant("HexLayout", "HEX_LAYOUT_STAIRS_DOWN", 3);
    class.help("Hexagons, numbered as with [constant TileSet.TILE_LAYOUT_DIAMOND_RIGHT].");
    class.enum_constant("HexLayout", "HEX_LAYOUT_DIAMOND_RIGHT", 4);
    class.help("Hexagons, numbered as with [constant TileSet.TILE_LAYOUT_DIAMOND_DOWN].");
    class.enum_constant("HexLayout", "HEX_LAYOUT_DIAMOND_DOWN", 5);
}
