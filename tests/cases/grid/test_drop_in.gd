extends "res://lib/test_case.gd"
## WitsGridPathfinder beside AStarGrid2D, given the same calls.

const DIAGONAL_LENGTHS := [sqrt(2.0), 2.0, sqrt(2.0), 1.0]
const UPHILL := """
extends AStarGrid2D
func _compute_cost(from_id, to_id):
	return from_id.distance_to(to_id) * (3.0 if to_id.y < from_id.y else 1.0)
func _estimate_cost(from_id, end_id):
	return from_id.distance_to(end_id)
"""

var _random := RandomNumberGenerator.new()


func test_random_grids_edited_between_queries_give_equal_reach_and_cost():
	for number in 240:
		var grids := _twins(number, AStarGrid2D.new(), WitsGridPathfinder.new())
		for grid in grids:
			grid.default_compute_heuristic = number / 4 % 4
			# The engine is optimal only while its estimate is never too high.
			grid.default_estimate_heuristic = number / 4 % 4
		for query in 20:
			_edit(grids, number % 3 == 0)
			_compare(grids, query % 2 == 0, "grid %d, query %d" % [number, query])


func test_overridden_costs_give_equal_reach_and_cost():
	var scripts := []
	for source in [UPHILL, UPHILL.replace("AStarGrid2D", "WitsGridPathfinder")]:
		scripts.append(GDScript.new())
		scripts[-1].source_code = source
		scripts[-1].reload()
	for number in 24:
		var grids := _twins(number, scripts[0].new(), scripts[1].new())
		for query in 8:
			_edit(grids, true)
			_compare(grids, query % 2 == 0, "grid %d, query %d" % [number, query])


func test_positions_and_point_data_are_equal_in_every_cell_shape():
	for shape in AStarGrid2D.CELL_SHAPE_MAX:
		var results := []
		for grid in [AStarGrid2D.new(), WitsGridPathfinder.new()]:
			grid.region = Rect2i(-3, -2, 6, 5)
			grid.cell_shape = shape
			grid.cell_size = Vector2(64, 31)
			grid.offset = Vector2(7.5, -9)
			grid.update()
			grid.set_point_solid(Vector2i(0, 1))
			grid.set_point_weight_scale(Vector2i(1, 1), 0.1)
			var points = grid.get_point_path(Vector2i(-3, -2), Vector2i(2, -2))
			var data = grid.get_point_data_in_region(Rect2i(-1, -9, 99, 11))
			results.append([points, data, grid.get_point_position(Vector2i(-2, 2))])
		check_equal(results[1], results[0])


func test_update_and_clear_keep_and_forget_the_same_things():
	var changes := [
		func(grid): grid.region = grid.region,
		func(grid): grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_NEVER,
		func(grid): grid.region = Rect2i(0, 0, 5, 5),
		func(grid): grid.offset = Vector2.ONE,
		func(grid): grid.cell_size = Vector2(2, 2),
		func(grid): grid.cell_shape = AStarGrid2D.CELL_SHAPE_ISOMETRIC_DOWN,
		func(grid): grid.clear(),
	]
	for change in changes:
		var results := []
		for grid in [AStarGrid2D.new(), WitsGridPathfinder.new()]:
			grid.region = Rect2i(0, 0, 4, 4)
			grid.update()
			grid.set_point_solid(Vector2i.ONE)
			change.call(grid)
			var seen := [grid.is_dirty(), grid.is_in_bounds(4, 4), grid.size]
			grid.update()
			results.append(seen + [grid.get_point_data_in_region(grid.region)])
		check_equal(results[1], results[0])


func test_jumping_gives_only_the_turns_until_the_ground_has_weights():
	var grid := WitsGridPathfinder.new()
	grid.set_cells([[0, 0, 0, 0], [-1, -1, -1, 0], [-1, -1, -1, 0]])
	grid.diagonal_mode = WitsGridPathfinder.DIAGONAL_MODE_NEVER
	grid.jumping_enabled = true
	var turns := grid.get_id_path(Vector2i.ZERO, Vector2i(3, 2))
	check_equal(turns, [Vector2i.ZERO, Vector2i(3, 0), Vector2i(3, 2)])
	grid.set_point_weight_scale(Vector2i(1, 0), 2.0)
	check_equal(grid.get_id_path(Vector2i.ZERO, Vector2i(3, 2)).size(), 6)


func test_the_result_is_an_ordinary_typed_array():
	var grid := WitsGridPathfinder.new()
	grid.set_cells([[0, 0, 0]])
	var cells := grid.get_id_path(Vector2i.ZERO, Vector2i(2, 0))
	check_equal(cells.get_typed_builtin(), TYPE_VECTOR2I)
	check_equal(cells.pop_front(), Vector2i.ZERO)
	cells.append(Vector2i(9, 9))
	check_equal(bytes_to_var(var_to_bytes(cells)), [Vector2i(1, 0), Vector2i(2, 0), Vector2i(9, 9)])


func _twins(number: int, theirs, ours) -> Array:
	_random.seed = number
	var region := Rect2i(-5, -3, _random.randi_range(1, 24), _random.randi_range(1, 24))
	for grid in [theirs, ours]:
		grid.region = region
		grid.diagonal_mode = number % 4
		grid.update()
	for i in int(region.get_area() * _random.randf() * 0.4):
		var cell := _any_cell(ours)
		theirs.set_point_solid(cell)
		ours.set_point_solid(cell)
	return [theirs, ours]


func _edit(grids: Array, with_weights: bool):
	var cell := _any_cell(grids[0])
	var patch := Rect2i(_any_cell(grids[0]), Vector2i(_random.randi() % 5, _random.randi() % 3))
	var solid := _random.randf() < 0.3
	var weight := _random.randf_range(1.0, 5.0) if with_weights else 1.0
	for grid in grids:
		grid.set_point_solid(cell, not grid.is_point_solid(cell))
		grid.fill_solid_region(patch, solid)
		grid.fill_weight_scale_region(patch.grow(1), weight)


func _compare(grids: Array, partial: bool, what: String):
	var from := _any_cell(grids[0])
	var to := _any_cell(grids[0])
	var theirs: Array[Vector2i] = grids[0].get_id_path(from, to, partial)
	var ours: Array[Vector2i] = grids[1].get_id_path(from, to, partial)
	if check_equal(ours.is_empty(), theirs.is_empty(), what) and theirs:
		check_equal([ours[0], ours[-1] == to], [from, theirs[-1] == to], what)
		var saving := _cost(grids[0], theirs) - _cost(grids[0], ours)
		# Rounding makes the engine miss some ties between equally near ends.
		check(saving > -0.001 and (saving < 0.001 or ours[-1] != theirs[-1]), what)
		check_near(_gap(grids[0], ours[-1], to), _gap(grids[0], theirs[-1], to), 0.001, what)
		check_near(grids[1].find_path(from, to, partial).cost, _cost(grids[0], ours), 0.001, what)


func _cost(grid: AStarGrid2D, cells: Array[Vector2i]) -> float:
	var cost := 0.0
	for i in range(1, cells.size()):
		var step := (cells[i] - cells[i - 1]).abs()
		if step.maxi(1) != Vector2i.ONE or grid.is_point_solid(cells[i]):
			return INF
		var length: float = (
			DIAGONAL_LENGTHS[grid.default_compute_heuristic] if step.x == step.y else 1.0
		)
		if grid.get_script():
			length = grid.call("_compute_cost", cells[i - 1], cells[i])
		cost += length * grid.get_point_weight_scale(cells[i])
	return cost


func _gap(grid: AStarGrid2D, from: Vector2i, to: Vector2i) -> float:
	var gap := (to - from).abs()
	if grid.default_estimate_heuristic == AStarGrid2D.HEURISTIC_EUCLIDEAN:
		return gap.length()
	var extra: float = DIAGONAL_LENGTHS[grid.default_estimate_heuristic] - 1.0
	return maxi(gap.x, gap.y) + extra * mini(gap.x, gap.y)


func _any_cell(grid) -> Vector2i:
	return (
		grid.region.position
		+ Vector2i(_random.randi() % grid.size.x, _random.randi() % grid.size.y)
	)
