extends "level_case.gd"
## What a mover's signals promise, over random levels, gates, orders and bodies.
## test_promises_2d.gd runs the same in 2D.

const SIZE := Vector2i(15, 9)
const GATE := Rect2(7, 3, 1, 2)
const SEALED := ["#########", "#...#...#", "#...#...#", "#...#...#", "#########"]


## Two rooms with rubble in them. The gap of the gate is left open.
func random_rooms(random: RandomNumberGenerator) -> Array:
	var rows := []
	for y in SIZE.y:
		var row := ""
		for x in SIZE.x:
			var is_edge: bool = x in [0, 7, SIZE.x - 1] or y in [0, SIZE.y - 1]
			var is_rubble: bool = absi(x - 7) > 1 and random.randf() < 0.12
			row += "#" if (is_edge or is_rubble) and not GATE.has_point(Vector2(x, y)) else "."
		rows.append(row)
	return rows


## The reference: a plain flood of the squares.
func squares_joined_to(rows: Array, start: Vector2i, is_open: bool) -> Dictionary:
	var seen := {}
	var open := [start]
	while open:
		var square: Vector2i = open.pop_back()
		var is_shut := not is_open and GATE.has_point(square)
		if rows[square.y][square.x] == "." and not is_shut and not seen.has(square):
			seen[square] = true
			for step in [Vector2i.UP, Vector2i.DOWN, Vector2i.LEFT, Vector2i.RIGHT]:
				open.append(square + step)
	return seen


func free_squares(rows: Array, random: RandomNumberGenerator, count: int) -> Array:
	var squares := []
	while squares.size() < count:
		var square := Vector2i(random.randi() % SIZE.x, random.randi() % SIZE.y)
		if rows[square.y][square.x] == "." and square.x != 7 and square not in squares:
			squares.append(square)
	return squares


func send(mover: Node, kind: int, target: Node):
	match kind:
		0:
			mover.move_to(target.position)
		1:
			mover.follow(target)
		2:
			var field := WitsFlowField.new()
			field.set_goal(target.position)
			mover.follow_flow_field(field)


func check_arrival(mover: Node, goal: Node, others: int, what: String):
	var body := mover.get_parent()
	var gap := place_of(mover).distance_to(spot(goal))
	check(gap < 0.5 + others * 1.0, "%s: arrived %.1f away" % [what, gap])
	if body is CharacterBody3D:
		check(body.is_on_floor(), "%s: arrived in the air" % what)


func try_level(level_seed: int):
	var random := RandomNumberGenerator.new()
	random.seed = level_seed
	var rows := random_rooms(random)
	build(rows)
	var gate := add_box(GATE)
	await grid.baked
	var squares := free_squares(rows, random, [2, 5][level_seed % 2])
	var goal_square: Vector2i = squares.pop_back()
	var goal := add_marker(goal_square.x + 0.5, goal_square.y + 0.5, level)
	var what := "level %d" % level_seed
	var movers := []
	for square in squares:
		var body := add_marker(square.x + 0.5, square.y + 0.5)
		if random.randf() < 0.6:
			body.free()
			body = add_character(square.x + 0.5, square.y + 0.5)
			body.get_child(0).shape.radius = 0.25 * unit
			if is_3d:
				body.position.y = random.randf() * 2.0
		var mover := add_mover(body)
		mover.radius = 0.25 * unit
		mover.allow_partial_path = random.randf() < 0.5
		var results := []
		mover.set_meta("results", results)
		mover.finished.connect(results.append)
		mover.arrived.connect(check_arrival.bind(mover, goal, squares.size() - 1, what))
		send(mover, level_seed % 3, goal)
		movers.append(mover)
	await until(func(): return movers.all(func(it): return it.is_finished()), 20, what)
	var joined := squares_joined_to(rows, goal_square, false)
	for i in movers.size():
		check_equal(movers[i].get_meta("results"), [joined.has(squares[i])], what)

	gate.free()
	grid.rebake_region(region(GATE))
	joined = squares_joined_to(rows, goal_square, true)
	for i in movers.size():
		var mover: Node = movers[i]
		var ends := [mover.STATUS_ARRIVED, mover.STATUS_CROWDED]
		if joined.has(squares[i]):
			await until(func(): return mover.get_status() in ends, 20, what + ", opened")
		check_equal(mover.get_meta("results").size(), 1, what)
		check(mover.get_meta("signals").count("path_failed") <= 1, what)
	for mover in movers:
		mover.get_parent().free()
	level.free()


func test_every_order_gets_one_true_result_and_goes_on_when_the_gate_opens():
	tick_limit *= 4
	for level_seed in 18:
		await try_level(level_seed)


func test_a_body_arrives_on_the_ground_or_is_told_that_it_has_fallen():
	if not is_3d:
		check(true, "nothing falls in a top-down level")
		return
	await bake(ROOMS)
	var dropped := add_mover(add_character(2, 2))
	dropped.get_parent().position.y = 4
	dropped.move_to(at(2.5, 2))
	var fallen := add_mover(add_character(2, 5))
	fallen.move_to(at(10, 5))
	await ticks(10)
	fallen.get_parent().position.y = -4
	await until(dropped.has_arrived, 3)
	check(dropped.get_parent().is_on_floor())
	await until(fallen.is_finished, 5)
	check_equal(fallen.get_status(), fallen.STATUS_NO_PATH)
	fallen.get_parent().position = at(2, 5)
	fallen.get_parent().velocity = Vector3.ZERO
	await until(fallen.has_arrived, 5)
	check_equal(fallen.get_meta("signals"), ["path_failed", "arrived"])


func test_a_goal_on_another_floor_is_not_reached_from_below():
	if not is_3d:
		check(true, "a top-down level has one floor")
		return
	await bake(ROOMS)
	for mover in [add_walker(2, 2), add_mover(add_character(2, 5))]:
		mover.move_to(mover.get_parent().position + Vector3(2, 6, 0))
		await until(mover.is_finished, 3)
		check_equal(mover.get_meta("signals"), ["path_failed"])


func test_the_remaining_distance_counts_the_way_round_and_the_queued_points():
	await bake(ROOMS)
	var mover := add_walker(2, 2)
	check_equal(mover.get_remaining_distance(), 0.0)
	mover.queue_move_to(at(10, 2))
	mover.queue_move_to(at(10, 5))
	await ticks(2)
	var way: float = mover.query_distance(mover.get_parent().position, at(10, 2)) / unit
	check(way > 9)
	check_near(mover.get_remaining_distance() / unit, way + 3, 0.2)
	await until(mover.has_arrived, 5)
	check_equal(mover.get_remaining_distance(), 0.0)
	mover.move_to(at(40, 2))
	await ticks(2)
	check_equal(mover.get_remaining_distance(), INF)


func test_a_mover_outside_the_region_of_its_pathfinder_says_so():
	var pathfinder := WitsGridPathfinder.new()
	pathfinder.region = Rect2i(0, 0, 10, 10)
	pathfinder.update()
	var mover := add_walker(200, 200)
	mover.pathfinder = pathfinder
	mover.move_to(at(210, 200))
	await ticks(30)
	check_warning("outside the region", "cell_size")


func add_machine() -> CustomStateMachine:
	var machine := CustomStateMachine.new()
	for row in [["Walk", "there", "Rest"], ["Rest", "no_way", "Sulk"], ["Sulk", "never", "Walk"]]:
		var state := Node.new()
		var transition := WitsTransition.new()
		state.name = row[0]
		transition.event = row[1]
		transition.to = row[2]
		state.add_child(transition)
		machine.add_child(state)
	return add(machine)


func test_it_keeps_a_machine_informed():
	await bake(SEALED)
	var machine := add_machine()
	var mover := add_walker(1.5, 1.5)
	mover.state_machine = machine
	mover.arrived_event = "there"
	mover.failed_event = "no_way"
	mover.distance_key = "left"
	var belief := func():
		return [
			machine.current_state.name, machine.get_value("moving"), machine.get_value("arrived")
		]
	await ticks(2)
	check_equal(belief.call(), [&"Walk", false, false])
	mover.move_to(at(3.5, 1.5))
	await ticks(15)
	check_equal(belief.call(), [&"Walk", true, false])
	check_near(machine.get_value("left") / unit, 1.0, 0.15)
	var on_the_way = machine.save_state()
	await until(mover.has_arrived, 1)
	await ticks()
	check_equal(belief.call(), [&"Rest", false, true])
	var at_rest = machine.save_state()
	machine.load_state(on_the_way)
	await ticks()
	check_equal(belief.call(), [&"Walk", false, true], "a loaded machine is told the truth:")
	machine.load_state(at_rest)
	mover.move_to(at(7, 2))
	check_equal(machine.get_value("arrived"), false, "a new order clears it at once:")
	await ticks(30)
	check_equal(belief.call(), [&"Sulk", false, false])
	machine.free()
	mover.move_to(at(2, 2))
	await until(mover.has_arrived, 2)
