extends "res://lib/test_case.gd"
## A grid in use earns landmarks, a step needs no search, and a call past its limit is refused.

const SIDE := 96


func test_a_grid_in_use_searches_less_for_the_same_paths_as_the_engine_finds():
	if lacks("pc"):
		return
	var grids := [WitsGridPathfinder.new(), AStarGrid2D.new()]
	for grid in grids:
		grid.region = Rect2i(0, 0, SIDE, SIDE)
		grid.update()
		seed(1)
		for i in 2000:
			grid.set_point_weight_scale(Vector2i(randi() % SIDE, randi() % SIDE), randi_range(1, 4))
		for i in 5:
			grid.fill_solid_region(Rect2i(15 + i * 15, 8 * (i % 2), 1, SIDE - 8))
	var ours: WitsGridPathfinder = grids[0]
	var ends := [Vector2i(2, 40), Vector2i(SIDE - 2, 50)]
	var first := ours.find_path(ends[0], ends[1])
	var deadline := Time.get_ticks_msec() + 60_000
	var later := first
	while later.expanded_count == first.expanded_count and Time.get_ticks_msec() < deadline:
		later = ours.find_path(ends[0], ends[1])
	check(
		later.expanded_count * 1.5 < first.expanded_count,
		str([later.expanded_count, first.expanded_count])
	)
	check_equal([later.cells, later.cost], [first.cells, first.cost])
	check(ours.get_memory_usage() < 56 * SIDE * SIDE, str(ours.get_memory_usage()))
	for grid in grids:
		grid.fill_solid_region(Rect2i(0, 45, SIDE, 1), false)
	check_near(ours.find_path(ends[0], ends[1]).cost, _cost(grids[1], ends[0], ends[1]))


func test_a_path_to_a_neighbour_costs_what_the_engine_finds():
	seed(2)
	for i in 400:
		var grids := [WitsGridPathfinder.new(), AStarGrid2D.new()]
		var cells := range(9).map(func(_i): return [0, 1, 1, 1, 9][randi() % 5])
		for grid in grids:
			grid.region = Rect2i(0, 0, 3, 3)
			grid.diagonal_mode = i % 4
			grid.update()
			for nth in 9:
				var cell := Vector2i(nth % 3, floori(nth / 3.0))
				grid.set_point_solid(cell, cells[nth] == 0 and nth != 4)
				grid.set_point_weight_scale(cell, maxi(cells[nth], 1))
		var goal := Vector2i(randi() % 3, randi() % 3)
		var path: WitsPath = grids[0].find_path(Vector2i.ONE, goal)
		check_equal(path.is_found(), not grids[1].get_id_path(Vector2i.ONE, goal).is_empty())
		check_near(path.cost, _cost(grids[1], Vector2i.ONE, goal))


func test_describing_too_many_cells_is_refused_at_once():
	var grid := WitsGridPathfinder.new()
	grid.region = Rect2i(0, 0, 2048, 2048)
	grid.update()
	check_equal(grid.get_point_data_in_region(Rect2i(0, 0, 1024, 1025)), [])
	check_error("cannot describe", "1024 x 1024")


func _cost(grid: AStarGrid2D, from: Vector2i, to: Vector2i) -> float:
	var cells := grid.get_id_path(from, to)
	var cost := 0.0
	for i in range(1, cells.size()):
		cost += cells[i].distance_to(cells[i - 1]) * grid.get_point_weight_scale(cells[i])
	return cost
