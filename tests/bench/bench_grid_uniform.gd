extends "res://lib/grid_benchmark.gd"
## Eight-way and four-way paths on ground without weights.


func run():
	var maps := load_maps(40)
	for is_four_way in [false, true]:
		var times := []
		var worst := Vector2(INF, 1.0)
		var worst_map := ""
		for map in maps:
			var grids := [map.apply(AStarGrid2D.new()), map.apply(WitsGridPathfinder.new())]
			for grid in grids if is_four_way else []:
				grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_NEVER
				grid.default_estimate_heuristic = AStarGrid2D.HEURISTIC_MANHATTAN
			times.append(race_twice(grids[0], grids[1], map))
			if times[-1][1].aspect() < worst.aspect():
				worst = times[-1][1]
				worst_map = map.name
		var case := "Grid, four-way" if is_four_way else "Grid, eight-way"
		report_means(case, times, 30.0 if is_four_way else 80.0)
		report("%s, in use, the worst map: %s" % [case, worst_map], worst.x, worst.y, "us", 5.0)
