extends "res://lib/benchmark.gd"
## Calls at their stated limits, each against the same call on a grid with a sixteenth of the cells.
##
## Times are for one cell, so a ratio near 1 means that the cost grows with the job.


func run():
	_compare("get_point_data_in_region", 1024, _describe)
	_compare("a flow field", 8192, _flood)


func _compare(case: String, side: int, call: Callable):
	var seconds := []
	for size in [side >> 2, side]:
		var grid := WitsGridPathfinder.new()
		grid.region = Rect2i(0, 0, size, size)
		grid.update()
		var start := Time.get_ticks_usec()
		call.call(grid)
		seconds.append((Time.get_ticks_usec() - start) / 1e6)
	var label := "Limit: %s on %d x %d, %.1f s" % [case, side, side, seconds[1]]
	report(label, seconds[0] * 16e9 / (side * side), seconds[1] * 1e9 / (side * side), "ns", 0.5)


func _describe(grid: WitsGridPathfinder):
	if grid.get_point_data_in_region(grid.region).size() != grid.region.get_area():
		push_error("Some cells were not described.")


func _flood(grid: WitsGridPathfinder):
	var field := WitsFlowField.new()
	field.grid = grid
	field.set_goal(Vector2i.ZERO)
	if not field.is_reachable(grid.region.end - Vector2i.ONE):
		push_error("The field is not whole.")
