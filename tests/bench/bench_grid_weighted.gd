extends "res://lib/grid_benchmark.gd"
## Paths on weighted ground. AStarGrid2D ignores weights when it jumps, so only its A* competes.


func run():
	var maps := load_maps(16)
	for patch in [1, 16]:
		var times := []
		for map in maps:
			var theirs: AStarGrid2D = map.apply(AStarGrid2D.new())
			var ours: WitsGridPathfinder = map.apply(WitsGridPathfinder.new())
			seed(1)
			for y in range(0, map.size.y, patch):
				for x in range(0, map.size.x, patch):
					var weight := randf_range(1.0, 4.0) if randf() < 0.5 else 1.0
					theirs.fill_weight_scale_region(Rect2i(x, y, patch, patch), weight)
					ours.fill_weight_scale_region(Rect2i(x, y, patch, patch), weight)
			times.append(race_twice(theirs, ours, map, false))
		report_means("Grid, weights in patches of %d" % patch, times, 12.0)
