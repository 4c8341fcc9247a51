extends "benchmark.gd"
## Times WitsGridPathfinder beside AStarGrid2D on the same maps and queries.

const MapFile := preload("grid_map_file.gd")
const ROUNDS := 3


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


## Adds a row for the geometric mean of several results of [method race].
func report_mean(case: String, times: Array, target: float):
	var mean := Vector2.ONE
	for time in times:
		mean *= Vector2(pow(time.x, 1.0 / times.size()), pow(time.y, 1.0 / times.size()))
	report(case + ", geometric mean", mean.x, mean.y, "us", target)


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
