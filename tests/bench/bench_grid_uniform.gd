extends "res://lib/grid_benchmark.gd"
## Eight-way paths on ground without weights.


func run():
	var times := []
	for map in load_maps(100):
		var time := race(map.apply(AStarGrid2D.new()), map.apply(WitsGridPathfinder.new()), map)
		report("Grid, eight-way: " + map.name, time.x, time.y, "us", 3.0)
		times.append(time)
	# 50 is the target for the Moving AI maps.
	report_mean("Grid, eight-way", times, 50.0 if OS.get_environment("WITS_MAPS") else 25.0)
