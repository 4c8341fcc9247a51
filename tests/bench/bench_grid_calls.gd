extends "res://lib/benchmark.gd"
## The best time of calls that do almost nothing.
##
## Typed GDScript takes the quickest way into both grids. Short rounds let some pass undisturbed.

const CALLS := 4096

var _theirs := AStarGrid2D.new()
var _ours := WitsGridPathfinder.new()


func run():
	for grid in [_theirs, _ours]:
		grid.region = Rect2i(0, 0, 65, 65)
		grid.update()
	var best := [INF, INF, INF, INF, INF, INF]
	for turn in 100:
		var times := _time_calls()
		for i in best.size():
			best[i] = minf(best[i], (times[i + 1] - times[i]) * 1000.0 / CALLS)
	report("Grid, a path of one step", best[0], best[1], "ns", 1.0)
	report("Grid, set_point_solid", best[2], best[3], "ns", 0.33)
	report("Grid, is_point_solid", best[4], best[5], "ns", 0.33)


## The clock before and after each kind of call, with the engine's first.
func _time_calls() -> Array:
	var times := [Time.get_ticks_usec()]
	for i in CALLS:
		_theirs.get_id_path(Vector2i(i & 63, i >> 6), Vector2i((i & 63) + 1, i >> 6))
	times.append(Time.get_ticks_usec())
	for i in CALLS:
		_ours.get_id_path(Vector2i(i & 63, i >> 6), Vector2i((i & 63) + 1, i >> 6))
	times.append(Time.get_ticks_usec())
	for i in CALLS:
		_theirs.set_point_solid(Vector2i(i >> 1 & 63, i >> 7), i & 1 == 0)
	times.append(Time.get_ticks_usec())
	for i in CALLS:
		_ours.set_point_solid(Vector2i(i >> 1 & 63, i >> 7), i & 1 == 0)
	times.append(Time.get_ticks_usec())
	for i in CALLS:
		_theirs.is_point_solid(Vector2i(i & 63, i >> 6))
	times.append(Time.get_ticks_usec())
	for i in CALLS:
		_ours.is_point_solid(Vector2i(i & 63, i >> 6))
	times.append(Time.get_ticks_usec())
	return times
