extends "res://lib/grid_benchmark.gd"
## The batch call, the time to the first path, and memory.

const ENGINE_BYTES_A_CELL := 56.0


func run():
	var batches := []
	var firsts := []
	var most_bytes := [0.0, 0.0]
	for map in load_maps(160):
		var ours: WitsGridPathfinder = map.apply(WitsGridPathfinder.new())
		firsts.append(Vector2(_first_path(AStarGrid2D, map), _first_path(WitsGridPathfinder, map)))
		batches.append(_batch(ours, map))
		for is_weighted in 2:
			most_bytes[is_weighted] = maxf(most_bytes[is_weighted], _bytes_a_cell(map, is_weighted))
	report_mean("Grid, a batch against our single thread", batches, 1.6)
	report_mean("Grid, first path after loading", firsts, 0.0)
	report("Grid, memory on the worst map", ENGINE_BYTES_A_CELL, most_bytes[0], "B/cell", 2.0)
	report("Grid, the same with weights", ENGINE_BYTES_A_CELL, most_bytes[1], "B/cell", 2.0)


## A query of middling length on a new grid, which pays for all that is built on first use.
func _first_path(type, map: MapFile) -> float:
	var best := INF
	for i in 4:
		var grid = map.apply(type.new())
		grid.jumping_enabled = type == AStarGrid2D and i % 2 == 0
		var began := Time.get_ticks_usec()
		grid.get_id_path(map.starts[map.starts.size() >> 1], map.goals[map.goals.size() >> 1])
		best = minf(best, Time.get_ticks_usec() - began)
	return best


func _batch(grid: WitsGridPathfinder, map: MapFile) -> Vector2:
	var best := Vector2.INF
	# A batch needs every core free at once, which takes many tries on a busy machine.
	var deadline := Time.get_ticks_msec() + 3000
	while Time.get_ticks_msec() < deadline:
		var began := Time.get_ticks_usec()
		var paths: Array[WitsPath] = []
		for i in map.starts.size():
			paths.append(grid.find_path(map.starts[i], map.goals[i]))
		paths.clear()
		var between := Time.get_ticks_usec()
		grid.find_paths(map.starts, map.goals).clear()
		best = best.min(Vector2(between - began, Time.get_ticks_usec() - between))
	return best / map.starts.size()


## With the scratch as the longest queries leave it.
func _bytes_a_cell(map: MapFile, is_weighted: bool) -> float:
	var grid: WitsGridPathfinder = map.apply(WitsGridPathfinder.new())
	if is_weighted:
		grid.fill_weight_scale_region(Rect2i(Vector2i.ZERO, map.size / 2), 2.0)
	for i in mini(10, map.starts.size()):
		grid.get_id_path(map.starts[-1 - i], map.goals[-1 - i])
	return float(grid.get_memory_usage()) / (map.size.x * map.size.y)
