extends "res://cases/legs/level_case.gd"
## Cells that a script sets on a nav grid.

## The cells of the doorway of ROOMS, from one jamb to the other. A unit holds 2 x 2 cells.
var doorway: Array[Vector2i] = []


func bake_rooms():
	await bake(ROOMS)
	for y in [4.25, 4.75, 5.25, 5.75]:
		doorway.append(grid.world_to_cell(at(6.25, y)))


func set_doorway(type: int):
	for cell in doorway:
		grid.set_cell_override(cell, type)


func test_an_override_acts_at_once_and_outlives_bakes():
	await bake_rooms()
	set_doorway(grid.CELL_WALL)
	check(not grid.is_reachable(at(2, 5), at(10, 5)))
	check(not grid.has_line_of_sight(at(2, 5), at(10, 5)))
	grid.rebake_region(region(Rect2(5, 3, 3, 3)))
	await grid.baked
	check(not grid.is_reachable(at(2, 5), at(10, 5)))
	add_box(Rect2(20, 20, 1, 1))
	grid.bake()
	await grid.baked
	check(grid.has_cell_override(doorway[1]))
	check_equal(grid.get_cell_type(doorway[1]), grid.CELL_WALL)
	grid.clear_cell_override(doorway[1])
	check(not grid.has_cell_override(doorway[1]))
	check(grid.is_reachable(at(2, 5), at(10, 5)))


func test_clearing_shows_what_was_baked_meanwhile():
	await bake_rooms()
	set_doorway(grid.CELL_FLOOR)
	add_box(Rect2(6, 4, 1, 2))
	grid.bake()
	await grid.baked
	check_equal(grid.get_cell_type(doorway[0]), grid.CELL_FLOOR)
	grid.clear_cell_override(doorway[0])
	check_equal(grid.get_cell_type(doorway[0]), grid.CELL_WALL)


func test_a_cost_counts_in_a_flow_field():
	await bake_rooms()
	var field := WitsFlowField.new()
	field.grid = grid
	field.set_goal(at(10, 5))
	var plain := field.get_cost(at(2, 5))
	for cell in doorway:
		grid.set_cell_override(cell, grid.CELL_FLOOR, 5)
	check_equal(grid.get_cell_cost(doorway[0]), 5.0)
	check_near(field.get_cost(at(2, 5)), plain + 4)
	set_doorway(grid.CELL_FLOOR)
	check_equal(field.get_cost(at(2, 5)), plain)


func test_would_block_asks_without_building():
	await bake_rooms()
	var goal: Vector2i = grid.world_to_cell(at(10, 2))
	check(grid.would_block(doorway, at(2, 2), goal))
	check(not grid.would_block(doorway.slice(1), at(2, 2), goal))
	check(grid.would_block(doorway.slice(1), at(2, 2), goal, 0.4 * unit))
	check(not grid.would_block([], at(2, 2), goal))
	check(grid.would_block([goal], at(2, 2), goal))
	check(grid.is_reachable(at(2, 2), at(10, 2), 0.4 * unit))


func test_movers_stop_for_a_shut_doorway_and_go_on_when_it_opens():
	await bake_rooms()
	var field := WitsFlowField.new()
	field.set_goal(at(10, 2))
	var movers := [add_walker(2, 2), add_walker(2, 6)]
	movers[0].follow_flow_field(field)
	movers[1].allow_partial_path = true
	movers[1].move_to(at(10, 6))
	await until_status(movers[0], movers[0].STATUS_MOVING)
	set_doorway(grid.CELL_PIT)
	for mover in movers:
		await until_status(mover, mover.STATUS_NO_PATH)
		check(place_of(mover).x < 6)
	doorway.map(grid.clear_cell_override)
	await until(func(): return movers.all(func(it): return place_of(it).x > 9.5), 10, "arrival")


func test_an_order_during_a_long_repair_waits_for_it_and_replays_the_same():
	var runs := []
	for turn in 2:
		var cells := WitsGridPathfinder.new()
		cells.region = Rect2i(0, 0, 400, 400)
		cells.cell_size = Vector2.ONE * unit
		cells.update()
		cells.fill_solid_region(Rect2i(3, 0, 1, 400))
		var field := WitsFlowField.new()
		field.grid = cells
		field.set_goal(Vector2i(1, 1))
		var first := add_walker(1, 9)
		first.follow_flow_field(field)
		for i in 3:
			await get_tree().physics_frame
		cells.set_point_solid(Vector2i(3, 1), false)
		var mover := add_walker(6, 1)
		mover.follow_flow_field(field)
		var places := []
		for i in 90:
			await get_tree().physics_frame
			OS.delay_msec(20 * turn if i < 5 else 0)
			places.append(place_of(mover))
		check(places[1] == places[0] and places[-1].x < 3, "it ended at %s" % places[-1])
		check("path_failed" not in mover.get_meta("signals"))
		runs.append(places)
		mover.get_parent().free()
		first.get_parent().free()
	check_equal(runs[0], runs[1])


func test_bad_input_gets_one_error_and_changes_nothing():
	build(ROOMS)
	grid.set_cell_override(Vector2i(4, 4), grid.CELL_WALL)
	check_error("not baked")
	await grid.baked
	var cell: Vector2i = grid.world_to_cell(at(2, 2))
	for far in [Vector2i(999, 0), Vector2i.MAX, Vector2i.MIN]:
		grid.set_cell_override(far, grid.CELL_WALL)
		check_error("outside the grid")
		grid.clear_cell_override(far)
		check_error("outside the grid")
		check(grid.would_block([cell, far], cell, cell) and not grid.has_cell(far))
		check_error("cells[1]", "outside the grid")
		check(not grid.has_cell_override(far))
	grid.set_cell_override(cell, 7)
	check_error("type", "CELL_")
	for cost in [-1, NAN, INF]:
		grid.set_cell_override(cell, grid.CELL_WALL, cost)
		check_error("cost")
	grid.would_block(cell, cell, cell)
	check_error("cells")
	grid.would_block([Vector2.ONE], cell, cell)
	check_error("cells[0]", "Vector2i")
	grid.would_block([], "here", cell)
	check_error("from", "position")
	grid.would_block([], cell, at(NAN, 0))
	check_error("to", "finite")
	grid.would_block([], cell, cell, -1)
	check_error("radius")
	check(not grid.has_cell_override(cell))
	check_equal(grid.get_cell_type(cell), grid.CELL_FLOOR)
