extends "benchmark.gd"
## Times WitsGridPathfinder beside AStarGrid2D on the same maps and queries.

const MapFile := preload("grid_map_file.gd")
const ROUNDS := 3
## The most queries that a grid in use has answered.
const USES := 5000


## The maps, each with [param count] queries.
func load_maps(count: int) -> Array:
	var maps := MapFile.load_all()
	for map in maps:
		map.thin_out(count)
	return maps


## The microseconds a query, best of some rounds, for AStarGrid2D's better mode and for ours.
##
## Ours returns every cell. [param toggled] holds a cell to flip before each query, or nothing.
func race(
	theirs: AStarGrid2D, ours, map, toggled: Array[Vector2i] = [], may_jump := true
) -> Vector2:
	var best := Vector2.INF
	var modes := [false, true] if may_jump else [false]
	for i in ROUNDS:
		var times := []
		for jumping in modes:
			theirs.jumping_enabled = jumping
			times.append(_time_theirs(theirs, map, toggled))
		best = best.min(Vector2(times.min(), _time_ours(ours, map, toggled)))
		# A mode that is far behind would only make the run longer.
		if times.max() > 1.5 * times.min():
			modes = [modes[times.find(times.min())]]
	return best


## Races on a new grid, and on one that is in use: it has answered other queries, until that earned
## it landmarks. Returns the results of both.
func race_twice(theirs: AStarGrid2D, ours: WitsGridPathfinder, map, may_jump := true) -> Array:
	ours.get_id_path(map.starts[-1], map.goals[-1])
	var when_new := _time_ours(ours, map, [])
	_use(ours, map)
	var in_use := race(theirs, ours, map, [], may_jump)
	return [Vector2(in_use.x, when_new), in_use]


## Adds a row for each half of several results of [method race_twice].
func report_means(case: String, times: Array, target: float):
	report_mean(case + ", new grid", times.map(func(pair): return pair[0]), target)
	report_mean(case + ", in use", times.map(func(pair): return pair[1]), target)


## Adds a row for the geometric mean of several results of [method race].
func report_mean(case: String, times: Array, target: float):
	var mean := Vector2.ONE
	for time in times:
		mean *= Vector2(pow(time.x, 1.0 / times.size()), pow(time.y, 1.0 / times.size()))
	report(case + ", geometric mean", mean.x, mean.y, "us", target)


func _use(grid: WitsGridPathfinder, map: MapFile):
	var cells := map.size.x * map.size.y
	var expanded := 0
	for i in USES:
		expanded += (
			grid
			. find_path(map.starts.pick_random(), _near(grid, map.goals.pick_random()))
			. expanded_count
		)
		if expanded > 4 * cells:
			break
	# A worker builds them, and they are most of the grid's memory.
	for i in 1000 if expanded > 4 * cells and cells >= 64 * 64 else 0:
		if grid.get_memory_usage() < 32 * cells:
			OS.delay_msec(10)


func _near(grid: WitsGridPathfinder, cell: Vector2i) -> Vector2i:
	var other := cell + Vector2i(randi_range(-20, 20), randi_range(-20, 20))
	return other if grid.is_in_boundsv(other) and not grid.is_point_solid(other) else cell


# The two loops are the same but for the type, which lets GDScript make its fastest calls.
func _time_theirs(grid: AStarGrid2D, map: MapFile, toggled: Array[Vector2i]) -> float:
	var began := Time.get_ticks_usec()
	for i in map.starts.size():
		if toggled:
			grid.set_point_solid(toggled[i], not grid.is_point_solid(toggled[i]))
		grid.get_id_path(map.starts[i], map.goals[i])
	return float(Time.get_ticks_usec() - began) / map.starts.size()


func _time_ours(grid: WitsGridPathfinder, map: MapFile, toggled: Array[Vector2i]) -> float:
	var began := Time.get_ticks_usec()
	for i in map.starts.size():
		if toggled:
			grid.set_point_solid(toggled[i], not grid.is_point_solid(toggled[i]))
		grid.get_id_path(map.starts[i], map.goals[i])
	return float(Time.get_ticks_usec() - began) / map.starts.size()
