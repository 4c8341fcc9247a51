extends "res://lib/grid_benchmark.gd"
## A wall toggled before every query.


func run():
	var times := []
	for map in load_maps(60):
		seed(1)
		var toggled: Array[Vector2i] = []
		while toggled.size() < map.starts.size():
			var cell := Vector2i(randi() % map.size.x, randi() % map.size.y)
			if map.rows[cell.y][cell.x] == 0 and cell not in map.starts + map.goals:
				# Each wall goes again before the next query, so that mazes stay passable.
				toggled.append_array([cell, cell])
		toggled.resize(map.starts.size() & ~1)
		map.thin_out(toggled.size())
		var ours: WitsGridPathfinder = map.apply(WitsGridPathfinder.new())
		times.append(race(map.apply(AStarGrid2D.new()), ours, map, toggled))
	report_mean("Grid, a wall toggled before each query", times, 20.0)
