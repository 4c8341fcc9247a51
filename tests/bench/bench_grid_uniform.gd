extends "res://lib/grid_benchmark.gd"
## Eight-way paths on ground without weights.


func run():
	var times := []
	for map in load_maps(100):
		var time := race(map.apply(AStarGrid2D.new()), map.apply(WitsGridPathfinder.new()), map)
		report("Grid, eight-way: " + map.name, time.x, time.y, "us", 3.0)
		times.append(time)
	report_mean("Grid, eight-way", times, 50.0)
