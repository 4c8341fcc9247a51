extends "level_case.gd"
## Flow fields on a nav grid. test_flow_field_2d.gd runs the same in 2D.

var field := WitsFlowField.new()


func direction(x: float, y: float) -> Vector2:
	if is_3d:
		return spot(field.get_direction_3d(at(x, y)))
	return field.get_direction_2d(at(x, y))


func test_its_directions_lead_around_walls_to_the_goal():
	await bake(ROOMS)
	field.grid = grid
	field.agent_radius = 0.4 * unit
	field.set_goal(at(10, 2))
	var point := Vector2(2, 2)
	var room := INF
	for i in 110:
		point += direction(point.x, point.y) * 0.1
		room = minf(room, room_at(ROOMS, point))
	check_near(point, Vector2(10, 2), 0.4)
	check(room > 0.3, "it led within %s of a wall" % room)


func test_it_follows_a_rebake():
	await bake(ROOMS)
	field.grid = grid
	field.set_goal(at(10, 2))
	check(field.is_reachable(at(2, 2)))
	add_box(Rect2(6, 4, 1, 2))
	grid.bake()
	check_equal(field.get_cost(at(2, 2)), INF)
	check_equal(direction(2, 2), Vector2.ZERO)


func test_movers_need_only_a_goal_and_each_takes_its_nearest():
	build(ROOMS)
	var movers := [add_walker(4, 2), add_walker(8, 2)]
	for mover in movers:
		mover.follow_flow_field(field)
	await ticks(5)
	check_equal(movers[0].get_status(), movers[0].STATUS_WAITING)
	field.set_goals([at(1.6, 6.1), at(11.1, 6.1)])
	await ticks(120)
	check_near(place_of(movers[0]), Vector2(1.6, 6.1), 0.21)
	check_near(place_of(movers[1]), Vector2(11.1, 6.1), 0.21)
	field.set_goal(at(11, 2))
	movers[1].stop()
	await ticks(240)
	check_near(place_of(movers[0]), Vector2(11, 2), 0.21)
	check_equal(movers[0].get_meta("signals"), ["arrived", "arrived"])


func test_a_fleeing_mover_leaves_the_room_of_the_threat():
	await bake(ROOMS)
	field.flee = true
	field.set_goal(at(2, 2))
	var mover := add_walker(4, 4)
	mover.follow_flow_field(field)
	await until_status(mover, mover.STATUS_ARRIVED)
	check(place_of(mover).x > 11)


func test_a_mover_that_is_cut_off_fails_the_path():
	await bake(["#####", "#.#.#", "#####"])
	field.set_goal(at(3.5, 1.5))
	var mover := add_walker(1.5, 1.5)
	mover.follow_flow_field(field)
	await ticks(30)
	check_equal(mover.get_meta("signals"), ["path_failed"])
