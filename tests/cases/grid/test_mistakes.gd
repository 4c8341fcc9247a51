extends "res://lib/test_case.gd"
## A mistake gets one error and changes nothing.

const OUTSIDE := Vector2i(2147483647, -2147483648)

var _grid := WitsGridPathfinder.new()


class Scripted:
	extends WitsGridPathfinder

	var answer: Callable

	func _compute_cost(_from_id, _to_id):
		return answer.call()


func _init():
	_grid.set_cells([[0, 0, 0], [0, -1, 0]])


func test_a_cell_out_of_bounds_names_the_bounds():
	var queries := ["get_id_path", "get_point_path", "find_path", "request_path", "start_search"]
	for method in queries + ["is_reachable", "has_line_of_sight"]:
		for ends in [[OUTSIDE, OUTSIDE], [Vector2i.ZERO, Vector2i(3, 0)]]:
			_grid.callv(method, ends)
			check_error("out of bounds", "(0, 0) to (2, 1)")
	for method in ["set_point_solid", "is_point_solid", "get_point_position", "get_step_counts"]:
		_grid.call(method, OUTSIDE)
		check_error("out of bounds")
	check_equal(
		_grid.find_nearest_path(Vector2i.ZERO, [OUTSIDE]).status, WitsPath.STATUS_OUT_OF_BOUNDS
	)
	check_error("out of bounds")
	check(not _grid.is_in_bounds(1 << 32, 0))


func test_a_grid_that_is_not_ready_says_to_call_update():
	WitsGridPathfinder.new().get_id_path(Vector2i.ZERO, Vector2i.ONE)
	check_error("no cells", "update()")
	_grid.region = Rect2i(0, 0, 9, 9)
	check_equal(_grid.get_id_path(Vector2i.ZERO, Vector2i.ONE), [])
	check_error("update()")
	_grid.fill_solid_region(Rect2i(0, 0, 1, 1))
	check_error("update()")


func test_bad_property_values_are_refused():
	var mistakes := {
		"region":
		[Rect2i(0, 0, -1, 1), Rect2i(0, 0, 100_000, 100_000), Rect2i(OUTSIDE, Vector2i.ONE)],
		"offset": [Vector2(NAN, 0)],
		"cell_size": [Vector2.INF],
		"cell_shape": [3, -1],
		"diagonal_mode": [4, 1 << 40],
		"default_compute_heuristic": [4],
		"default_estimate_heuristic": [-1],
		"algorithm": [9],
		"hex_layout": [-2, 6],
		"hex_offset_axis": [2],
		"agent_radius": [-1.0, NAN, 1e9],
	}
	for property in mistakes:
		var before = _grid.get(property)
		for value in mistakes[property]:
			_grid.set(property, value)
			check_error(property + " cannot be")
			check_equal(_grid.get(property), before)
	check(not _grid.is_dirty())


func test_bad_weights_and_costs_are_refused():
	for weight in [-1.0, NAN, INF, 1e300]:
		_grid.set_point_weight_scale(Vector2i.ZERO, weight)
		check_error("weight_scale cannot be")
		_grid.fill_weight_scale_region(_grid.region, weight)
		check_error("weight_scale cannot be")
	check_equal(_grid.get_point_weight_scale(Vector2i.ZERO), 1.0)
	check_equal(_grid.get_cells_within_cost(Vector2i.ZERO, NAN), {})
	check_error("max_cost")


func test_extreme_weights_still_give_a_path():
	for weights in [[1e38, 3e38], [1e-44, 1e-43], [0.0, 1e38], [0.0, 0.0]]:
		_grid.fill_weight_scale_region(Rect2i(-9, -9, 2147483647, 2147483647), weights[0])
		_grid.set_point_weight_scale(Vector2i(1, 0), weights[1])
		check(_grid.find_path(Vector2i(0, 1), Vector2i(2, 1)).is_found())


func test_bad_rows_are_named_and_the_grid_is_kept():
	var mistakes := {
		"row 1 has 1 cells, but row 0 has 2": [[0, 0], [0]],
		"rows[0][1] is 1": [[0, 1]],
		"rows[1][0] is not a number": [[0], [null]],
		"row 0 is of type int": [0, 0],
	}
	for cause in mistakes:
		_grid.set_cells(mistakes[cause])
		check_error(cause)
	check(_grid.size == Vector2i(3, 2) and _grid.is_point_solid(Vector2i.ONE))
	_grid.set_cells(JSON.parse_string("[[0, -1]]"))
	check(_grid.is_point_solid(Vector2i(1, 0)))


func test_bad_lists_of_cells_are_named():
	check_equal(_grid.find_paths([Vector2i.ZERO], []), [])
	check_error("1 starts but 0 goals")
	check_equal(_grid.find_paths([Vector2i.ZERO], ["home"]), [])
	check_error("goals[0] is of type String")
	check_equal(_grid.find_paths([OUTSIDE, OUTSIDE], [OUTSIDE, OUTSIDE]), [])
	check_error("out of bounds")


func test_an_override_that_returns_nonsense_ends_the_search():
	var grid := Scripted.new()
	grid.set_cells([[0, 0, 0]])
	for nonsense in [NAN, -1.0]:
		grid.answer = func(): return nonsense
		check_equal(grid.get_id_path(Vector2i.ZERO, Vector2i(2, 0)), [])
		check_error("_compute_cost((0, 0), (1, 0))")


func test_an_override_may_clear_the_grid_but_not_search_it():
	var grid := Scripted.new()
	grid.set_cells([[0, 0]])
	grid.answer = func():
		var found := grid.get_id_path(Vector2i.ZERO, Vector2i(1, 0)).size()
		grid.clear()
		return found + 7
	check_equal(grid.find_path(Vector2i.ZERO, Vector2i(1, 0)).cost, 7.0)
	check_error("another search")
	grid.answer = Callable()


func test_a_range_of_millions_of_cells_is_refused():
	var wide := WitsGridPathfinder.new()
	wide.region = Rect2i(0, 0, 1200, 1200)
	wide.update()
	check_equal(wide.get_cells_within_cost(Vector2i.ZERO, INF), {})
	check_error("Lower max_cost")
