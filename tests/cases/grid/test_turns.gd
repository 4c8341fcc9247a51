extends "res://lib/test_case.gd"
## Movement range, occupied cells and field of view on a pathfinder.


class Hills:
	extends WitsGridPathfinder
	var mistake := ""

	func _compute_cost(from: Vector2i, to: Vector2i) -> float:
		if mistake == "nested":
			mistake = ""
			get_cells_within_cost(from, 1.0)
		return -1.0 if mistake == "negative" else 4.0 if to.y < from.y else 1.0


func _grid(rows: Array, grid := WitsGridPathfinder.new()) -> WitsGridPathfinder:
	grid.diagonal_mode = WitsGridPathfinder.DIAGONAL_MODE_NEVER
	var numbers := func(row): return Array(row.split()).map(func(it): return -int(it == "#"))
	grid.set_cells(rows.map(numbers))
	return grid


func test_a_range_has_the_costs_of_the_paths_of_a_script_from_inside_a_wall():
	var grid := _grid([".....", ".#.#.", "..#..", "....."], Hills.new())
	grid.walk_out_of_walls = true
	grid.set_point_weight_scale(Vector2i(1, 3), 2.0)
	for occupied in [[], [Vector2i(3, 2)]]:
		grid.set_occupied_cells(occupied)
		var expected := {}
		for index in 20:
			var path := grid.find_path(Vector2i(2, 2), Vector2i(index % 5, floori(index / 5.0)))
			if path.is_found() and path.cost <= 6.0:
				expected[path.cells[-1]] = path.cost
		check(expected.size() > 8 and expected.size() < 17)
		check_equal(grid.get_cells_within_cost(Vector2i(2, 2), 6.0), expected)


func test_a_mistake_in_a_cost_gets_one_error():
	var grid := _grid(["...", "..."], Hills.new())
	grid.mistake = "negative"
	check_equal(grid.get_cells_within_cost(Vector2i.ZERO, 5.0), {})
	check_error("_compute_cost", "0 or more")
	grid.mistake = "nested"
	check_equal(grid.get_cells_within_cost(Vector2i.ZERO, 5.0).size(), 6)
	check_error("another search")


func test_every_kind_of_path_passes_allies_and_goes_around_enemies():
	var grid := _grid(["....", "#.#.", "#..."])
	var from := Vector2i.ZERO
	var to := Vector2i(3, 0)
	grid.set_occupied_cells([Vector2i(2, 0), from], [Vector2i(1, 0)])
	check_equal(grid.get_cells_within_cost(from, 2.0), {from: 0.0, Vector2i(1, 1): 2.0})
	check_equal(grid.get_id_path(from, to).size(), 8)
	check_equal(grid.find_nearest_path(from, [Vector2i(1, 0), to]).cost, 7.0)
	check_equal(grid.find_paths([from], [to])[0].cost, 7.0)
	check_equal(grid.find_path(from, Vector2i(1, 0)).status, WitsPath.STATUS_GOAL_SOLID)
	check_equal(grid.get_id_path(from, Vector2i(2, 0), true)[-1], to, "the free side of an enemy")
	var request := grid.request_path(from, to)
	grid.set_occupied_cells([])
	check_equal((await request.completed).cost, 7.0)
	check_equal(grid.find_path(from, to).cost, 3.0)


func test_opacity_follows_the_walls_until_it_is_set():
	var grid := _grid(["..#..."])
	var seen := func(): return grid.get_visible_cells(Vector2i.ZERO, INF).size()
	check_equal(grid.get_visible_cells(Vector2i(1, 0), 0.0), [Vector2i(1, 0)])
	check_equal(seen.call(), 3)
	grid.set_point_opaque(Vector2i(2, 0), false)
	grid.set_point_opaque(Vector2i(4, 0))
	check_equal(seen.call(), 5)
	check(grid.is_point_solid(Vector2i(2, 0)) and not grid.is_point_opaque(Vector2i(2, 0)))
	check(grid.find_path(Vector2i(3, 0), Vector2i(5, 0)).is_found())
	grid.reset_point_opaque(Vector2i(2, 0))
	check_equal(seen.call(), 3)
	grid.set_occupied_cells([Vector2i.ZERO])
	_grid(["......"], grid)
	check_equal([seen.call(), grid.is_point_occupied(Vector2i.ZERO)], [6, false])


func test_a_bad_cell_or_radius_gets_one_error_and_changes_nothing():
	var grid := _grid(["...", "..."])
	grid.set_occupied_cells([Vector2i.ONE])
	grid.set_occupied_cells([Vector2i.ZERO], [Vector2i(9, 9)])
	check_error("(9, 9)", "out of bounds")
	grid.set_occupied_cells([Vector2.ZERO])
	check_error("blocking_cells[0]", "Vector2i")
	check(grid.is_point_occupied(Vector2i.ONE) and not grid.is_point_occupied(Vector2i.ZERO))
	grid.set_point_opaque(Vector2i(-1, 0))
	check_error("out of bounds")
	for radius in [-1.0, NAN]:
		check_equal(grid.get_visible_cells(Vector2i.ZERO, radius), [])
		check_error("radius")
	_grid([".".repeat(600)], grid)
	check_equal(grid.get_visible_cells(Vector2i.ZERO, 512.0).size(), 513)
	check_equal(grid.get_visible_cells(Vector2i.ZERO, 513.0), [])
	check_error("radius", "at most 512")
