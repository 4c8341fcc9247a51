extends "res://lib/test_case.gd"
## What WitsGridPathfinder does beyond AStarGrid2D, and the cases that break other pathfinders.

const POCKET := [".....#.", ".....##", "......."]


func test_a_path_has_its_status_cost_cells_and_points():
	var grid := _grid(["..", "#."])
	grid.offset = Vector2(5, 5)
	grid.set_cells([[0, 0], PackedInt32Array([-1, 0])])
	var path := grid.find_path(Vector2i.ZERO, Vector2i.ONE)
	check_equal([path.status, path.cost, path.is_found()], [WitsPath.STATUS_FOUND, 2.0, true])
	check_equal(path.cells, [Vector2i.ZERO, Vector2i(1, 0), Vector2i.ONE])
	check_equal(path.points, PackedVector2Array([Vector2(5, 5), Vector2(6, 5), Vector2(6, 6)]))


func test_bfs_counts_steps_and_walks_back_trying_up_first():
	var grid := _grid(["...", ".#.", "..."])
	grid.diagonal_mode = WitsGridPathfinder.DIAGONAL_MODE_NEVER
	grid.algorithm = WitsGridPathfinder.ALGORITHM_BFS
	var counts := grid.get_step_counts(Vector2i.ZERO).map(func(row): return Array(row))
	check_equal(counts, [[0, 1, 2], [1, -1, 3], [2, 3, 4]])
	check_equal(grid.get_id_path(Vector2i.ZERO, Vector2i(2, 2))[2], Vector2i(2, 0))


func test_a_sealed_goal_is_refused_without_a_search_until_it_is_opened():
	var grid := _grid(POCKET)
	for is_sealed in [true, false, true]:
		grid.set_point_solid(Vector2i(6, 1), is_sealed)
		var path := grid.find_path(Vector2i.ZERO, Vector2i(6, 0))
		check_equal(path.status == WitsPath.STATUS_UNREACHABLE, is_sealed)
		check_equal(path.expanded_count == 0, is_sealed)
		check_equal(grid.is_reachable(Vector2i.ZERO, Vector2i(6, 0)), not is_sealed)
	check_equal(grid.find_path(Vector2i.ZERO, Vector2i(5, 0)).status, WitsPath.STATUS_GOAL_SOLID)


func test_a_partial_path_ends_at_the_nearest_cell_with_the_shorter_walk():
	var grid := _grid(POCKET)
	for case in [[Vector2i.ZERO, Vector2i(4, 0)], [Vector2i(5, 2), Vector2i(6, 2)]]:
		var path := grid.find_path(case[0], Vector2i(6, 0), true)
		check_equal([path.status, path.cells[-1]], [WitsPath.STATUS_PARTIAL, case[1]])
	check_equal(grid.get_id_path(Vector2i.ZERO, Vector2i(6, 1), true)[-1], Vector2i(6, 2))


func test_a_start_in_a_wall_has_its_own_status_and_can_walk_out():
	var grid := _grid(POCKET)
	var path := grid.find_path(Vector2i(5, 0), Vector2i(0, 0))
	check_equal([path.status, path.cells], [WitsPath.STATUS_START_SOLID, []])
	grid.walk_out_of_walls = true
	path = grid.find_path(Vector2i(5, 0), Vector2i(0, 0))
	check_equal([path.status, path.cost, path.cells.size()], [WitsPath.STATUS_FOUND, 5.0, 6])
	check_equal(grid.get_id_path(Vector2i(5, 0), Vector2i(6, 0)), [Vector2i(5, 0), Vector2i(6, 0)])


func test_a_road_lighter_than_one_is_taken_and_not_smoothed_away():
	var grid := _grid(["..........", "..........", ".........."])
	grid.fill_weight_scale_region(Rect2i(0, 2, 10, 1), 0.1)
	grid.jumping_enabled = true
	check(Vector2i(5, 2) in grid.get_id_path(Vector2i.ZERO, Vector2i(9, 0)))
	check_near(grid.find_path(Vector2i.ZERO, Vector2i(9, 0)).cost, 1.8 + 0.1 * sqrt(2.0) + 2.0)
	grid.smoothing_enabled = true
	var turns := grid.get_id_path(Vector2i.ZERO, Vector2i(9, 0))
	check_equal(turns.filter(func(cell): return cell.y == 2).size(), 2)


func test_a_wide_agent_passes_the_narrow_gap_by_in_search_and_smoothing():
	var grid := WitsGridPathfinder.new()
	grid.region = Rect2i(0, 0, 15, 15)
	grid.update()
	grid.fill_solid_region(Rect2i(7, 0, 1, 11))
	grid.set_point_solid(Vector2i(7, 3), false)
	var ends := [Vector2i(2, 3), Vector2i(12, 3)]
	check(Vector2i(7, 3) in grid.get_id_path(ends[0], ends[1]))
	check(grid.has_line_of_sight(ends[0], ends[1]))
	grid.agent_radius = 1.2
	check(Vector2i(7, 12) in grid.get_id_path(ends[0], ends[1]))
	check(not grid.has_line_of_sight(ends[0], ends[1]))
	grid.smoothing_enabled = true
	var points := grid.get_point_path(ends[0], ends[1])
	check(points.size() in [4, 5])
	for i in range(1, points.size()):
		for corner in [Vector2(6.5, 10.5), Vector2(7.5, 10.5)]:
			var nearest := Geometry2D.get_closest_point_to_segment(corner, points[i - 1], points[i])
			check(nearest.distance_to(corner) >= 1.2)
	grid.set_point_solid(Vector2i(7, 11))
	grid.set_point_solid(Vector2i(7, 14))
	check_equal(grid.find_path(ends[0], ends[1]).status, WitsPath.STATUS_UNREACHABLE)


func test_a_line_does_not_slip_between_two_corners():
	var grid := _grid([".#.", "#..", "..."])
	check(not grid.has_line_of_sight(Vector2i.ZERO, Vector2i(2, 2)))
	check(grid.has_line_of_sight(Vector2i(0, 2), Vector2i(2, 1)))


func test_cells_within_a_cost_count_weights_and_diagonals():
	var grid := _grid(["...", "..."])
	grid.set_point_weight_scale(Vector2i(1, 0), 3.0)
	var expected := {Vector2i.ZERO: 0.0, Vector2i(0, 1): 1.0, Vector2i.ONE: sqrt(2.0)}
	check_equal(grid.get_cells_within_cost(Vector2i.ZERO, 2.0), expected)
	check_equal(grid.get_cells_within_cost(Vector2i.ZERO, INF).size(), 6)


func test_the_nearest_goal_is_the_nearest_to_walk_to():
	var grid := _grid([".#.", ".#.", "..."])
	var path := grid.find_nearest_path(
		Vector2i.ZERO, [Vector2i(2, 0), Vector2i(1, 0), Vector2i(2, 2)]
	)
	check_equal([path.cells[-1], path.cost], [Vector2i(2, 2), 4.0])
	check_equal(grid.find_nearest_path(Vector2i.ZERO, []).status, WitsPath.STATUS_UNREACHABLE)


func test_a_stepped_bfs_shows_its_frontier_and_counts():
	var grid := _grid(["...", "...", "..."])
	grid.diagonal_mode = WitsGridPathfinder.DIAGONAL_MODE_NEVER
	grid.algorithm = WitsGridPathfinder.ALGORITHM_BFS
	var search := grid.start_search(Vector2i.ONE, Vector2i.ZERO)
	check_equal(search.get_frontier(), [Vector2i.ONE])
	check(search.step())
	check_equal(search.get_visited(), [Vector2i.ONE])
	check_equal(
		search.get_frontier(), [Vector2i(1, 0), Vector2i(2, 1), Vector2i(1, 2), Vector2i(0, 1)]
	)
	check_equal(
		[search.get_step_count(Vector2i(2, 1)), search.get_step_count(Vector2i.ZERO)], [1, -1]
	)
	check(not search.step(100) and search.is_finished())
	check_equal(search.get_path().cells, grid.get_id_path(Vector2i.ONE, Vector2i.ZERO))


func test_a_stepped_astar_visits_fewer_cells_than_bfs():
	var grid := _grid([".......", ".......", "......."])
	var visited := []
	for algorithm in [WitsGridPathfinder.ALGORITHM_ASTAR, WitsGridPathfinder.ALGORITHM_BFS]:
		grid.algorithm = algorithm
		var search := grid.start_search(Vector2i(0, 1), Vector2i(6, 1))
		search.step(100)
		check_equal(search.get_cost(Vector2i(6, 1)), 6.0)
		visited.append(search.get_visited_count())
	check(visited[0] == 7 and visited[1] > 15)


func test_hexagons_have_the_neighbours_and_centres_of_a_tile_map_in_every_layout():
	var layer: TileMapLayer = add(TileMapLayer.new())
	layer.tile_set = TileSet.new()
	layer.tile_set.tile_shape = TileSet.TILE_SHAPE_HEXAGON
	layer.tile_set.tile_size = Vector2i(56, 64)
	var grid := WitsGridPathfinder.new()
	grid.region = Rect2i(-6, -6, 12, 12)
	grid.cell_size = layer.tile_set.tile_size
	grid.update()
	for choice in 12:
		layer.tile_set.tile_layout = choice % 6
		layer.tile_set.tile_offset_axis = choice / 6
		grid.hex_layout = layer.tile_set.tile_layout
		grid.hex_offset_axis = layer.tile_set.tile_offset_axis
		for index in 16:
			var cell := Vector2i(index % 4 - 2, index / 4 - 2)
			var expected := {cell: 0.0}
			for neighbour in layer.get_surrounding_cells(cell):
				expected[neighbour] = 1.0
			check_equal(grid.get_cells_within_cost(cell, 1.0), expected)
			check_near(grid.get_point_position(cell), layer.map_to_local(cell))


func test_a_corridor_of_100_000_steps_gives_a_path():
	var straight := WitsGridPathfinder.new()
	straight.region = Rect2i(0, 0, 100_001, 1)
	straight.update()
	var winding := _grid(["."])
	winding.region = Rect2i(0, 0, 2, 100_001)
	winding.update()
	for y in range(1, 100_000, 2):
		winding.set_point_solid(Vector2i(y / 2 % 2, y))
	for algorithm in 3:
		straight.algorithm = algorithm
		winding.algorithm = algorithm
		check_equal(straight.get_id_path(Vector2i.ZERO, Vector2i(100_000, 0)).size(), 100_001)
		check_equal(winding.find_path(Vector2i.ZERO, Vector2i(0, 100_000)).cost, 150_000)
	straight.smoothing_enabled = true
	check_equal(straight.get_id_path(Vector2i.ZERO, Vector2i(100_000, 0)).size(), 2)


func test_a_grid_of_4096_by_4096_works_in_half_the_memory_of_the_engine():
	var grid := _grid(["."])
	grid.region = Rect2i(0, 0, 4096, 4096)
	grid.update()
	grid.fill_solid_region(Rect2i(2048, 0, 1, 4095))
	var cost := grid.find_path(Vector2i.ZERO, Vector2i(4095, 0)).cost
	check_near(cost, 4093 * sqrt(2.0) + 4099)
	check(grid.get_memory_usage() < 28 * 4096 * 4096)
	grid.set_point_solid(Vector2i(2048, 4095))
	check_equal(grid.find_path(Vector2i.ZERO, Vector2i(4095, 0)).expanded_count, 0)
	check_equal(grid.get_id_path(Vector2i.ZERO, Vector2i(4095, 9), true)[-1], Vector2i(2047, 9))


func _grid(picture: Array) -> WitsGridPathfinder:
	var grid := WitsGridPathfinder.new()
	grid.diagonal_mode = WitsGridPathfinder.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	var to_number := func(letter): return -1 if letter == "#" else 0
	grid.set_cells(picture.map(func(row): return Array(row.split()).map(to_number)))
	return grid
