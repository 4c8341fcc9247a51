extends "res://lib/grid_benchmark.gd"
## The diagonal modes that cut corners.

const MODES := {
	"diagonals always": AStarGrid2D.DIAGONAL_MODE_ALWAYS,
	"diagonals past one wall": AStarGrid2D.DIAGONAL_MODE_AT_LEAST_ONE_WALKABLE,
}


func run():
	var maps := load_maps(30)
	for mode in MODES:
		var times := []
		for map in maps:
			var grids := [map.apply(AStarGrid2D.new()), map.apply(WitsGridPathfinder.new())]
			for grid in grids:
				grid.diagonal_mode = MODES[mode]
			times.append(race(grids[0], grids[1], map))
		report_mean("Grid, " + mode, times, 5.0)
