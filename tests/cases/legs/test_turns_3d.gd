extends "level_case.gd"
## Walking cell by cell, and a nav grid's answers for turn-based games.


class Hills:
	extends WitsGridPathfinder
	var meddle := Callable()

	func _compute_cost(from: Vector2i, to: Vector2i) -> float:
		if meddle:
			meddle.call()
		return 9.0 if to.y == 0 and from.x != to.x else 1.0


func add_board(board := WitsGridPathfinder.new()) -> WitsGridPathfinder:
	board.diagonal_mode = WitsGridPathfinder.DIAGONAL_MODE_NEVER
	board.cell_size = Vector2.ONE * unit
	board.region = Rect2i(0, 0, 7, 5)
	board.update()
	return board


## Its meta "cells" lists the cells that it has reached.
func add_piece(board: WitsGridPathfinder, body := add_marker(0, 0)) -> Node:
	var mover := add_mover(body)
	var cells := []
	mover.cell_by_cell = true
	mover.pathfinder = board
	mover.set_meta("cells", cells)
	mover.cell_reached.connect(cells.append)
	return mover


func bake_cells(rows: Array):
	build(rows)
	grid.cell_size = unit
	await grid.baked


## Waits for the status, and checks that the mover keeps to the lines between the centres.
func walk_four_ways(mover: Node, status := WitsMover3D.STATUS_ARRIVED):
	for tick in 600:
		await ticks()
		var off := (place_of(mover) - place_of(mover).round()).abs()
		if not check(minf(off.x, off.y) < 0.001, "off the lines at %s" % place_of(mover)):
			return
		if mover.get_status() == status:
			return
	check(false, "it ends with status %d" % mover.get_status())


func test_it_walks_the_path_of_its_pathfinder_through_every_centre():
	var board := add_board(Hills.new())
	board.set_occupied_cells([Vector2i(2, 1)], [Vector2i(1, 1)])
	for body in [add_marker(0, 0), add_character(0, 0)]:
		var mover := add_piece(board, body)
		mover.set("use_gravity", false)
		mover.acceleration = 6.0 * unit if body is PhysicsBody2D or body is PhysicsBody3D else 0.0
		mover.radius = 3.0 * unit
		mover.cell_reached.connect(func(cell): check_near(place_of(mover), Vector2(cell)))
		mover.move_to(at(4.3, 0.2))
		await walk_four_ways(mover)
		var path := board.get_id_path(Vector2i.ZERO, Vector2i(4, 0))
		check_equal(mover.get_meta("cells"), Array(path.slice(1)))
		check_equal(mover.get_meta("signals"), ["arrived"])
		check_near(place_of(mover), Vector2(4, 0))


func test_it_walks_on_diagonals_diamonds_and_hexagons():
	for layout in 14:
		var board := add_board()
		board.diagonal_mode = WitsGridPathfinder.DIAGONAL_MODE_ALWAYS
		board.cell_shape = maxi(0, layout - 12)
		board.hex_layout = layout % 6 if layout < 12 else -1
		board.hex_offset_axis = int(layout >= 6)
		board.update()
		board.set_point_solid(Vector2i(3, 2))
		var start := board.get_point_position(Vector2i(1, 1)) / unit
		var goal := board.get_point_position(Vector2i(5, 3)) / unit
		var mover := add_piece(board, add_marker(start.x + 0.05, start.y))
		mover.speed *= 5
		mover.move_to(at(goal.x, goal.y))
		await until_status(mover, mover.STATUS_ARRIVED)
		var path := board.get_id_path(Vector2i(1, 1), Vector2i(5, 3))
		check_equal(mover.get_meta("cells"), Array(path.slice(1)), "layout %d" % layout)
		check_near(place_of(mover), goal)


func test_it_finishes_its_step_before_a_new_order_and_turns_back_from_a_new_wall():
	var board := add_board()
	var mover := add_piece(board)
	mover.move_to(at(6, 0))
	await until(func(): return place_of(mover).x > 1.2, 2.0)
	check_equal(mover.get_current_path().size(), 6)
	mover.move_to(at(2, 3))
	await until(func(): return place_of(mover).y > 0.2, 2.0)
	check_near(place_of(mover).x, 2.0)
	board.set_point_solid(Vector2i(2, 1))
	await walk_four_ways(mover)
	check(Vector2i(2, 1) not in mover.get_meta("cells"))
	check_near(place_of(mover), Vector2(2, 3))


func test_a_trap_stops_it_on_a_centre_and_it_goes_on_from_where_it_is_put():
	var mover := add_piece(add_board())
	mover.cell_reached.connect(func(_cell): mover.stop(), CONNECT_ONE_SHOT)
	mover.move_to(at(6, 0))
	await ticks(40)
	check_near(place_of(mover), Vector2(1, 0))
	mover.get_parent().position = at(0, 0)
	mover.move_to(at(0, 1))
	await walk_four_ways(mover)
	check_equal(mover.get_meta("cells"), [Vector2i(1, 0), Vector2i(0, 1)])


func test_it_stops_beside_a_blocked_way_and_stays_until_its_next_order():
	var board := add_board()
	board.fill_solid_region(Rect2i(3, 1, 1, 4))
	board.set_occupied_cells([Vector2i(3, 0)])
	var mover := add_piece(board)
	mover.move_to(at(5, 0))
	await walk_four_ways(mover, mover.STATUS_NO_PATH)
	check_near(place_of(mover), Vector2(2, 0))
	board.set_occupied_cells([])
	await ticks(30)
	check_near(place_of(mover), Vector2(2, 0))
	mover.move_to(at(5, 0))
	await walk_four_ways(mover)
	check_equal(mover.get_meta("signals"), ["path_failed", "arrived"])


func test_a_body_that_is_stuck_between_cells_takes_another_way():
	var board := add_board()
	add_box(Rect2(1.6, -0.4, 0.8, 0.8), self)
	var mover := add_piece(board, add_character(0, 0))
	mover.set("use_gravity", false)
	mover.stuck.connect(func(): board.set_occupied_cells([Vector2i(2, 0)]))
	mover.move_to(at(4, 0))
	await until_status(mover, mover.STATUS_ARRIVED)
	check_equal(mover.get_meta("signals"), ["stuck", "arrived"])


func test_it_follows_a_node_and_a_flow_field_by_cells():
	var board := add_board()
	var mover := add_piece(board)
	var target := add_marker(4, 3)
	mover.stop_distance = 1.1 * unit
	mover.follow(target)
	await walk_four_ways(mover)
	check_near(place_of(mover).distance_to(Vector2(4, 3)), 1.0)
	target.position = at(0, 4)
	await walk_four_ways(mover)
	check_near(place_of(mover).distance_to(Vector2(0, 4)), 1.0)
	var field := WitsFlowField.new()
	field.set_goal(Vector2i(6, 1))
	mover.follow_flow_field(field)
	await walk_four_ways(mover)
	check_near(place_of(mover), Vector2(6, 1))
	check_equal(mover.get_meta("signals"), ["arrived", "arrived", "arrived"])


func test_more_movers_than_searches_in_a_tick_all_arrive():
	var board := add_board()
	var movers := range(80).map(func(_index): return add_piece(board))
	for mover in movers:
		mover.move_to(at(2, 2))
	for tick in 120:
		board.set_occupied_cells([Vector2i(6, tick % 2)])
		await ticks()
	check(movers.all(func(mover): return mover.has_arrived()))


func test_a_cost_may_free_the_mover_that_asks_for_it():
	var mover := add_piece(add_board(Hills.new()))
	var id := mover.get_parent().get_instance_id()
	mover.pathfinder.meddle = func():
		if is_instance_id_valid(id):
			instance_from_id(id).free()
	mover.move_to(at(3, 3))
	await ticks(3)
	check(not is_instance_id_valid(id))


func test_a_nav_grid_gives_a_range_a_path_and_a_walk_that_agree():
	await bake_cells(ROOMS)
	var from: Vector2i = grid.world_to_cell(at(4.5, 2.5))
	var to := from + Vector2i(4, 0)
	check_near(grid.get_cells_within_cost(from, 9.0)[to], 4.0 + 2.0 * sqrt(2.0))
	grid.diagonal_steps = false
	grid.set_occupied_cells([from + Vector2i(2, 2)], [from + Vector2i(2, 3)])
	grid.bake()
	var moves: Dictionary = grid.get_cells_within_cost(from, 10.0)
	check_equal([moves[to], from + Vector2i(2, 3) in moves], [10.0, false])
	var path: Array = grid.get_cell_path(from, to)
	check(path.size() == 11 and from + Vector2i(2, 3) in path)
	var mover := add_piece(null, add_marker(4.5, 2.5))
	mover.move_to(grid.cell_to_world(to))
	await until_status(mover, mover.STATUS_ARRIVED)
	check_equal(mover.get_meta("cells"), Array(path.slice(1)))


func test_a_nav_grid_sees_its_walls_and_through_windows():
	await bake_cells(["#######", "#._.#.#", "#######"])
	var from: Vector2i = grid.world_to_cell(at(1.5, 1.5))
	var wall := from + Vector2i(3, 0)
	check_equal(grid.get_visible_cells(from, 20.0).size(), 15)
	grid.set_cell_opaque(wall, false)
	check(wall + Vector2i.RIGHT in grid.get_visible_cells(from, 20.0))
	check(not grid.is_cell_opaque(wall) and grid.get_cell_type(wall) == grid.CELL_WALL)
	grid.reset_cell_opaque(wall)
	check(grid.is_cell_opaque(wall))


func test_a_nav_grid_refuses_cells_that_it_does_not_have():
	build(ROOMS)
	check_equal(grid.get_visible_cells(Vector2i.ZERO, 3.0), [])
	check_error("not baked")
	await grid.baked
	grid.set_occupied_cells([Vector2i(3, 3), Vector2i(900, 0)])
	check_error("(900, 0)", "outside")
	check(not grid.is_cell_occupied(Vector2i(3, 3)))
	check_equal(grid.get_cell_path(Vector2i(3, 3), Vector2i.MAX), [])
	check_error("outside")
