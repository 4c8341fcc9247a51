extends "../legs/level_case.gd"
## On a large map, searches and fields take some ticks. Signals stay true, and runs repeat.

const SIDE := 200

var _ground: WitsGridPathfinder


func test_many_long_orders_all_get_their_routes_on_the_same_ticks_in_every_run():
	var runs := []
	for run in 2:
		_build(true)
		var movers := []
		for i in 150:
			movers.append(_add_mover(5, 5 + i))
			movers[i].move_to(at(SIDE - 5, SIDE - 5 - i))
		var waiting := []
		while waiting.size() < 600 and (waiting.is_empty() or waiting[-1] > 0):
			await ticks()
			waiting.append(movers.filter(_is_waiting).size())
			# The second run's worker is far ahead.
			OS.delay_msec(3 * run)
		check(waiting.size() > 5 and waiting[-1] == 0, str(waiting))
		check(movers.all(func(mover): return mover.is_moving()))
		runs.append([waiting, movers.map(place_of)])
		level.free()
	check_equal(runs[1], runs[0])


func test_a_short_order_does_not_wait_behind_long_ones():
	_build(true)
	for i in 150:
		_add_mover(5, 5 + i).move_to(at(SIDE - 5, SIDE - 5))
	var mover := _add_mover(50, 50)
	await ticks(3)
	mover.move_to(at(58, 50))
	await ticks(2)
	check(mover.is_moving())


func test_a_gate_that_changes_during_a_search_is_minded():
	for is_shut in [true, false]:
		_build(true)
		_ground.fill_solid_region(Rect2i(100, 0, 1, SIDE))
		_ground.fill_solid_region(Rect2i(100, 98, 1, 4), not is_shut)
		var mover := _add_mover(2, 2)
		mover.speed = 40 * unit
		mover.allow_partial_path = false
		mover.move_to(at(SIDE - 2, SIDE - 2))
		await ticks()
		check(_is_waiting(mover))
		_ground.fill_solid_region(Rect2i(100, 98, 1, 4), is_shut)
		await until(mover.is_finished, 15)
		check_equal(mover.get_meta("signals"), ["path_failed" if is_shut else "arrived"])
		level.free()


func test_a_new_order_or_a_freed_mover_drops_the_search():
	_build(true)
	var movers := [_add_mover(2, 100), _add_mover(2, 110)]
	for mover in movers:
		mover.speed = 40 * unit
		mover.move_to(at(SIDE - 2, 2))
	await ticks()
	movers[1].get_parent().free()
	movers[0].move_to(at(SIDE - 2, SIDE - 2))
	await ticks(15)
	check_near(spot(movers[0].get_current_path()[-1]), Vector2.ONE * (SIDE - 2), 0.5)


func test_nobody_arrives_where_a_fields_goal_was():
	_build(false)
	var field := WitsFlowField.new()
	field.set_goal(at(20, 20))
	var mover := _add_mover(17, 20)
	mover.speed = 20 * unit
	mover.follow_flow_field(field)
	await until(func(): return place_of(mover).x > 19.2, 2)
	_ground.fill_solid_region(Rect2i(25, 10, 1, 20))
	field.set_goal(at(30, 20))
	await until(mover.has_arrived, 5)
	check_near(place_of(mover), Vector2(30, 20), 0.3)
	check_equal(mover.get_meta("signals"), ["arrived"])


func test_a_goal_that_moves_on_every_tick_is_caught_up_with():
	_build(false)
	var field := WitsFlowField.new()
	var mover := _add_mover(5, 20)
	mover.speed = 20 * unit
	mover.follow_flow_field(field)
	for i in 180:
		field.set_goal(at(20 + i * 0.15, 20))
		await ticks()
	check_near(place_of(mover), Vector2(47, 20), 1.0)
	check(not mover.get_meta("signals").has("path_failed"))


func test_one_who_is_shut_in_is_told_so_only_while_the_goal_is_outside():
	_build(false)
	for wall in [Rect2i(0, 30, 31, 1), Rect2i(30, 0, 1, 30)]:
		_ground.fill_solid_region(wall)
	var field := WitsFlowField.new()
	field.set_goal(at(100, 100))
	var mover := _add_mover(10, 10)
	mover.speed = 20 * unit
	mover.allow_partial_path = false
	mover.follow_flow_field(field)
	for i in 60:
		field.set_goal(at(100 + i, 100))
		await ticks()
	check_equal(mover.get_meta("signals"), ["path_failed"])
	field.set_goal(at(20, 10))
	await until(mover.has_arrived, 3)


func test_a_field_that_begins_to_flee_turns_its_movers_and_answers_a_script_at_once():
	_build(false)
	var field := WitsFlowField.new()
	field.grid = _ground
	field.agent_radius = 0.4 * unit
	field.set_goal(at(100, 100))
	var mover := _add_mover(110, 100)
	mover.follow_flow_field(field)
	await ticks(20)
	check(mover.get_velocity().x < 0)
	field.flee = true
	await ticks(20)
	check(mover.get_velocity().x > 0)
	check_equal(mover.get_meta("signals"), [])
	field.set_goal(at(150, 100))
	await ticks()
	check_near(field.get_cost(at(140, 100)), 10.0)


func _is_waiting(mover: Node) -> bool:
	return mover.get_status() == mover.STATUS_WAITING


func _build(is_weighted: bool):
	level = add(make("Node"))
	_ground = WitsGridPathfinder.new()
	_ground.region = Rect2i(0, 0, SIDE, SIDE)
	_ground.cell_size = Vector2.ONE * unit
	_ground.update()
	seed(1)
	for i in 300 if is_weighted else 0:
		var patch := Rect2i(randi() % SIDE, randi() % SIDE, 8, 8)
		_ground.fill_weight_scale_region(patch, randi_range(2, 4))


func _add_mover(x: float, y: float) -> Node:
	var mover := add_mover(add_marker(x, y, level))
	mover.pathfinder = _ground
	return mover
