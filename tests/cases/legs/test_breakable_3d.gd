extends "level_case.gd"
## Breakable walls on a nav grid.

## The wall at (5, 1) can be walked around, in about seven more cells.
const YARD := [
	"###########",
	"#....#....#",
	"#....#....#",
	"#....#....#",
	"#....#....#",
	"#....#....#",
	"#....#....#",
	"#.........#",
	"###########",
]

var wall: Vector2i


## The gap is left out of the level, so that a character body can pass once it is cleared.
func bake_yard(cost: float):
	var rows := YARD.duplicate()
	rows[1] = "#.........#"
	build(rows)
	grid.cell_size = unit
	await grid.baked
	wall = grid.world_to_cell(at(5.5, 1.5))
	grid.set_cell_override(wall, grid.CELL_WALL, cost)


func add_attacker(body := add_marker(1.5, 1.5)) -> Node:
	var mover := add_mover(body)
	mover.path_blocked.connect(mover.get_meta("signals").append)
	return mover


func send(mover: Node, order: String):
	var field := WitsFlowField.new()
	field.set_goal(at(9.5, 1.5))
	var goals := {"move_to": at(9.5, 1.5), "follow": add_marker(9.5, 1.5)}
	mover.call(order, goals.get(order, field))


func test_every_order_stops_before_a_cheap_wall_and_goes_on_when_it_is_gone():
	await bake_yard(4.0)
	for order in ["move_to", "follow", "follow_flow_field"]:
		for kind in ["plain", "character", "cell by cell"]:
			grid.set_cell_override(wall, grid.CELL_WALL, 4.0)
			var body = add_character(1.5, 1.5) if kind == "character" else add_marker(1.5, 1.5)
			var mover := add_attacker(body)
			mover.cell_by_cell = kind == "cell by cell"
			send(mover, order)
			await until_status(mover, mover.STATUS_BLOCKED)
			await ticks(150)
			grid.set_cell_override(wall, grid.CELL_WALL, 2.0)
			await ticks(30)
			check_near(place_of(mover), Vector2(4.55, 1.5), 0.1, order + ", " + kind)
			check_equal(mover.get_blocking_cell(), wall)
			grid.clear_cell_override(wall)
			await until_status(mover, mover.STATUS_ARRIVED, 2.0)
			check_equal(mover.get_meta("signals"), [wall, "arrived"], order + ", " + kind)
			check_equal(mover.get_blocking_cell(), Vector2i.MAX)
			body.free()


func test_a_dear_wall_is_walked_around_until_the_way_around_is_shut():
	await bake_yard(30.0)
	var door: Vector2i = grid.world_to_cell(at(5.5, 7.5))
	for order in ["move_to", "follow", "follow_flow_field"]:
		grid.set_cell_override(door, grid.CELL_WALL)
		var mover := add_attacker()
		send(mover, order)
		await until_status(mover, mover.STATUS_BLOCKED)
		grid.clear_cell_override(door)
		await until_status(mover, mover.STATUS_ARRIVED)
		check_equal(mover.get_meta("signals"), [wall, "arrived"], order)
		mover.get_parent().free()


func test_a_horde_of_bodies_waits_at_the_wall_and_gets_through():
	await bake_yard(4.0)
	grid.set_cell_override(grid.world_to_cell(at(5.5, 7.5)), grid.CELL_WALL)
	var movers := []
	for index in 8:
		movers.append(add_attacker(add_character(1.5 + index % 2, 1.5 + (index >> 1))))
		movers[-1].arrived.connect(movers[-1].get_parent().set_position.bind(at(50 + index, 50)))
		movers[-1].move_to(at(9.5, 1.5))
	await ticks(400)
	var statuses := movers.map(func(mover): return mover.get_status())
	check(WitsMover3D.STATUS_BLOCKED in statuses and WitsMover3D.STATUS_CROWDED in statuses)
	check(WitsMover3D.STATUS_STUCK not in statuses)
	check(movers.all(func(mover): return "arrived" not in mover.get_meta("signals")))
	grid.clear_cell_override(wall)
	await until(func(): return movers.all(func(mover): return mover.has_arrived()), 30.0)


func test_it_is_a_wall_to_questions_and_a_cost_to_fields_also_after_a_bake():
	await bake_yard(4.0)
	grid.bake()
	await grid.baked
	var from = at(4.5, 1.5)
	var to = at(6.5, 1.5)
	check(grid.is_cell_breakable(wall) and not grid.is_cell_breakable(wall + Vector2i.DOWN))
	check_equal([grid.get_cell_type(wall), grid.get_cell_cost(wall)], [grid.CELL_WALL, 4.0])
	check(not grid.is_walkable(at(5.5, 1.5)) and not grid.has_line_of_sight(from, to))
	check(grid.get_walking_distance(from, to) > 11 * unit)
	var gap: Vector2i = grid.world_to_cell(at(5.5, 7.5))
	check(not grid.would_block([gap], from, to) and grid.would_block([gap, wall], from, to))
	check(wall + Vector2i.RIGHT not in grid.get_visible_cells(wall + Vector2i.LEFT, 5.0))
	check(wall not in grid.get_cells_within_cost(wall + Vector2i.LEFT, 9.0))
	var field := WitsFlowField.new()
	field.grid = grid
	field.set_goal(to)
	check_equal([field.get_cost(from), field.get_next_cell(wall + Vector2i.LEFT)], [5.0, wall])


func test_a_handler_may_break_the_wall_and_a_repeated_order_signals_once():
	await bake_yard(4.0)
	var mover := add_attacker()
	for tick in 120:
		mover.move_to(at(9.5, 1.5))
		await ticks()
	check_equal(mover.get_meta("signals"), [wall])
	mover.path_blocked.connect(grid.clear_cell_override)
	mover.stop()
	mover.move_to(at(9.5, 1.5))
	await until_status(mover, mover.STATUS_ARRIVED, 2.0)
	check_equal(mover.get_meta("signals"), [wall, wall, "arrived"])


func test_a_wall_that_is_no_longer_breakable_fails_the_path():
	await bake_yard(4.0)
	grid.set_cell_override(grid.world_to_cell(at(5.5, 7.5)), grid.CELL_WALL)
	var mover := add_attacker()
	mover.stop_distance = 3 * unit
	mover.move_to(at(6.5, 1.5))
	await until_status(mover, mover.STATUS_BLOCKED)
	grid.set_cell_override(wall, grid.CELL_WALL, -1.0)
	check_error("cost")
	check(grid.is_cell_breakable(wall))
	grid.set_cell_override(wall, grid.CELL_WALL)
	await until_status(mover, mover.STATUS_NO_PATH)
	check_equal(mover.get_meta("signals"), [wall, "path_failed"])
