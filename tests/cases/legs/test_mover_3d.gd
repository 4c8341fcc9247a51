extends "level_case.gd"
## Orders and signals. test_mover_2d.gd runs the same in 2D.


func test_an_order_given_before_the_bake_leads_around_the_wall():
	build(ROOMS)
	var mover := add_walker(2, 2)
	mover.move_to(at(10, 2))
	await ticks()
	check_equal(mover.get_status(), mover.STATUS_WAITING)
	var room := INF
	var count := 0
	while not mover.has_arrived() and count < 400:
		await ticks()
		room = minf(room, room_at(ROOMS, place_of(mover)))
		count += 1
	check(room > 0.37, "it came within %s of a wall" % room)
	check(count < 165, "the way is about 10 long, and took %d ticks" % count)
	check_near(place_of(mover), Vector2(10, 2), 0.201)
	await ticks(10)
	check_equal(mover.get_meta("signals"), ["arrived"])


func test_a_character_body_walks_and_is_left_standing():
	build(ROOMS)
	var body := add_character(2, 2)
	var mover := add_mover(body)
	mover.move_to(at(10, 2))
	await until_status(mover, mover.STATUS_ARRIVED, 4)
	check_near(spot(body), Vector2(10, 2), 0.201)
	check_near(spot(body.velocity), Vector2.ZERO)


func test_stop_leaves_the_velocity_that_the_game_sets_next():
	await bake(ROOMS)
	var body := add_character(2, 2)
	var mover := add_mover(body)
	mover.move_to(at(5, 2))
	await ticks(5)
	mover.stop()
	check_near(spot(body.velocity), Vector2.ZERO)
	body.velocity = at(0, 3)
	var stopped_at := spot(body)
	await ticks(5)
	check_equal(body.velocity, at(0, 3))
	check_equal(spot(body), stopped_at)
	check_equal(mover.get_status(), mover.STATUS_IDLE)


func test_without_a_grid_or_a_navmesh_it_walks_straight_at_its_speed():
	var mover := add_walker(0, 0)
	mover.move_to(at(30, 40))
	await ticks(61)
	check_near(place_of(mover), Vector2(2.4, 3.2), 0.01)
	check_near(spot(mover.get_velocity()), Vector2(2.4, 3.2), 0.01)


func test_it_can_offer_a_velocity_and_move_nothing():
	await bake(ROOMS)
	var mover := add_walker(2, 2)
	mover.move_parent = false
	mover.move_to(at(10, 2))
	await ticks(3)
	check_equal(place_of(mover), Vector2(2, 2))
	for i in 200:
		mover.get_parent().position += mover.get_velocity() / 60.0
		await ticks()
	check_equal(mover.get_meta("signals"), ["arrived"])
	check_near(place_of(mover), Vector2(10, 2), 0.201)


func test_acceleration_starts_and_ends_gently():
	var mover := add_walker(0, 0)
	mover.acceleration = 4.0 * unit
	mover.move_to(at(10, 0))
	await ticks(31)
	check_near(spot(mover.get_velocity()).x, 2.0, 0.01)
	await until(func(): return place_of(mover).x > 9.6, 5)
	check(spot(mover.get_velocity()).x < 1.6)
	await until_status(mover, mover.STATUS_ARRIVED, 1)


func test_it_turns_its_front_to_the_way_at_its_turn_speed():
	var mover := add_walker(0, 0)
	var body := mover.get_parent()
	body.scale *= 2.0
	var front := func(): return spot(-body.basis.z if is_3d else body.transform.x).normalized()
	var start: Vector2 = front.call()
	var way := start.rotated(2.0) * 100
	mover.turn_speed = 60.0
	mover.move_to(at(way.x, way.y))
	await ticks(31)
	check_near(rad_to_deg(start.angle_to(front.call())), 30.0, 0.1)
	await ticks(120)
	check_near(front.call(), way.normalized(), 0.01)
	check_near(body.scale.x, 2.0)
	mover.turn_speed = 720.0
	mover.facing_offset = -90.0
	await ticks(30)
	check_near(
		spot(body.basis.x if is_3d else -body.transform.y).normalized(), way.normalized(), 0.01
	)


func test_it_follows_a_node_and_arrives_again_after_it_moves_off():
	await bake(ROOMS)
	var mover := add_walker(2, 2)
	var target := add_marker(10, 2)
	mover.stop_distance = 1.5 * unit
	mover.follow(target)
	check_equal(mover.get_target(), target)
	await until_status(mover, mover.STATUS_ARRIVED)
	check_near(place_of(mover).distance_to(spot(target)), 1.46, 0.05)
	target.position = at(2, 2)
	await ticks(2)
	check(mover.is_moving())
	await until_status(mover, mover.STATUS_ARRIVED)
	check_equal(mover.get_meta("signals"), ["arrived", "arrived"])


func test_it_does_not_arrive_through_a_wall():
	await bake(ROOMS)
	var mover := add_walker(5.5, 1.5)
	mover.stop_distance = 2.5 * unit
	mover.move_to(at(7.5, 1.5))
	await until_status(mover, mover.STATUS_ARRIVED)
	check(place_of(mover).x > 6.9)


func test_a_target_that_leaves_or_is_freed_is_lost_once():
	var mover := add_walker(0, 0)
	var target := add_marker(50, 0)
	mover.follow(target)
	await ticks(2)
	remove_child(target)
	await ticks(3)
	check_equal(mover.get_status(), mover.STATUS_TARGET_LOST)
	add_child(target)
	await ticks(2)
	check(mover.is_moving())
	target.free()
	await ticks(3)
	check_equal(mover.get_meta("signals"), ["target_lost", "target_lost"])
	check_equal(mover.get_target(), null)
	check_equal(mover.get_velocity(), at(0, 0))


func test_a_shut_door_fails_the_path_and_an_opened_one_resumes_it():
	await bake(ROOMS)
	var mover := add_walker(2, 2)
	mover.move_to(at(10, 2))
	await ticks(10)
	var door := add_box(Rect2(6, 4, 1, 2))
	grid.rebake_region(region(Rect2(6, 4, 1, 2)))
	await until_status(mover, mover.STATUS_NO_PATH)
	check_near(place_of(mover), Vector2(5.5, 2), 0.6, "as near as it can:")
	await ticks(60)
	door.queue_free()
	grid.rebake_region(region(Rect2(6, 4, 1, 2)))
	await until_status(mover, mover.STATUS_ARRIVED)
	check_equal(mover.get_meta("signals"), ["path_failed", "arrived"])


func test_without_partial_paths_it_stays_where_it_is():
	await bake(ROOMS)
	var mover := add_walker(2, 2)
	mover.allow_partial_path = false
	mover.move_to(at(40, 2))
	await ticks(2)
	check_equal(mover.get_meta("signals"), ["path_failed"])
	check_equal(place_of(mover), Vector2(2, 2))


func test_one_with_no_path_goes_on_when_it_is_put_where_there_is_one():
	await bake(["#######", "#.#...#", "#.#.#.#", "#######"])
	var mover := add_walker(1.5, 1.5)
	mover.allow_partial_path = false
	mover.move_to(at(5.5, 2.5))
	await until_status(mover, mover.STATUS_NO_PATH)
	mover.get_parent().position = at(3.5, 2.5)
	await until_status(mover, mover.STATUS_ARRIVED)


func test_a_body_held_back_is_stuck_once_though_its_order_is_repeated():
	await bake(ROOMS)
	var unbaked := add_box(Rect2(6, 4, 1, 2))
	var mover := add_mover(add_character(5, 5))
	for i in 200:
		mover.move_to(at(9 + i * 0.01, 5))
		await ticks()
	check_equal(mover.get_status(), mover.STATUS_STUCK)
	unbaked.free()
	await until_status(mover, mover.STATUS_ARRIVED)
	check_equal(mover.get_meta("signals"), ["stuck", "arrived"])


func test_an_order_repeated_on_every_tick_arrives_once():
	await bake(ROOMS)
	var mover := add_walker(2, 2)
	for i in 240:
		mover.move_to(at(10, 2))
		await ticks()
	check_equal(mover.get_meta("signals"), ["arrived"])
	mover.move_to(at(10, 2.9))
	check(not mover.has_arrived(), "a new point is not reached yet")


func test_awaiting_arrival_twice_at_one_place_does_not_hang():
	var mover := add_walker(0, 0)
	for i in 3:
		mover.move_to(at(1, 0))
		await mover.arrived
	check_equal(mover.get_meta("signals").size(), 3)


func test_awaiting_an_order_that_looks_like_a_repeat_does_not_hang():
	await bake(ROOMS)
	var mover := add_walker(2, 2)
	for x in [2.0, 2.0, 2.2, 2.4]:
		mover.move_to(at(x, 2))
		await mover.arrived
		await ticks()
	var target := add_marker(2.3, 2)
	for i in 3:
		mover.follow(target)
		await mover.arrived
		await ticks()
	mover.allow_partial_path = false
	for x in [40.0, 40.0, 41.0]:
		mover.move_to(at(x, 2))
		await mover.path_failed
		await ticks()
	check_equal(mover.get_meta("signals").size(), 10)


func test_a_body_that_touches_the_body_it_follows_has_arrived():
	build(ROOMS)
	var mover := add_mover(add_character(2, 2))
	var player := add_character(4, 2)
	mover.follow(player)
	await until_status(mover, mover.STATUS_ARRIVED, 1)
	check_near(place_of(mover).x, 3.2, 0.05)
	player.position = at(4, 5)
	await ticks(180)
	check_equal(mover.get_meta("signals"), ["arrived", "arrived"])


func test_the_ground_goes_on_outside_a_grid_that_needs_no_floor():
	build([])
	grid.require_floor = false
	add_box(Rect2(20, -3, 1, 6))
	var mover := add_walker(0, 0)
	mover.speed = 20 * unit
	for x in [-3, 19, 40, -60, 22]:
		mover.move_to(at(x, 0))
		var crossings := [0]
		var has_ended := func():
			crossings[0] += int(Rect2(20, -3, 1, 6).has_point(place_of(mover)))
			return mover.has_arrived()
		await until(has_ended, 10, str(x))
		check_near(place_of(mover), Vector2(x, 0), 0.3)
		check_equal(crossings[0], 0)
	check(not mover.get_meta("signals").has("path_failed"))


func test_a_long_wait_for_a_grid_gets_one_warning():
	var mover := add_walker(0, 0)
	mover.navigation = mover.NAVIGATION_GRID
	mover.move_to(at(1, 0))
	await ticks(90)
	OS.delay_msec(3100)
	await ticks(90)
	check_warning("waits for something to walk on")


func test_a_body_wider_than_the_radius_gets_a_warning():
	var mover := add_mover(add_character(0, 0))
	check(mover._get_warnings().is_empty())
	mover.radius = 0.3 * unit
	check(mover._get_warnings()[0].contains("Set radius to"))


func test_one_who_starts_inside_a_wall_walks_out():
	await bake(ROOMS)
	var mover := add_walker(6.3, 2)
	mover.move_to(at(2, 2))
	await until_status(mover, mover.STATUS_ARRIVED, 2)


func test_a_goal_on_the_very_edge_of_a_wall_is_reached_as_nearly_as_its_size_allows():
	await bake(ROOMS)
	var mover := add_walker(2, 2)
	for goal in [Vector2(7, 2), Vector2(1, 1), Vector2(7, 4)]:
		mover.move_to(at(goal.x, goal.y))
		await until_status(mover, mover.STATUS_ARRIVED)
		check_near(place_of(mover), goal, 0.8)


func test_a_wide_mover_passes_up_the_narrow_gap():
	var rows := ["#########", "#...#...#", "#.......#", "#...#...#", "#...#...#"]
	rows += ["#.......#", "#.......#", "#########"]
	await bake(rows)
	var mover := add_walker(2.5, 2.5)
	mover.radius = 0.9 * unit
	mover.move_to(at(6.5, 2.5))
	var room := INF
	for i in 200:
		await ticks()
		room = minf(room, room_at(rows, place_of(mover)))
	check(mover.has_arrived())
	check(room > 0.85, "it came within %s of a wall" % room)


func test_it_obeys_pause_process_mode_and_time_scale():
	var pausable := add_walker(0, 0)
	var always := add_walker(0, 5)
	always.get_parent().process_mode = PROCESS_MODE_ALWAYS
	pausable.move_to(at(50, 0))
	always.move_to(at(50, 5))
	get_tree().paused = true
	await ticks(16)
	check_equal(place_of(pausable).x, 0.0)
	check_near(place_of(always).x, 1.0)
	get_tree().paused = false
	always.get_parent().process_mode = PROCESS_MODE_DISABLED
	Engine.time_scale = 0.5
	await ticks(31)
	check_near(place_of(pausable).x, 1.0, 0.05)
	check_near(place_of(always).x, 1.0)


func test_it_keeps_its_order_when_pooled_or_reparented():
	await bake(ROOMS)
	var mover := add_walker(2, 2)
	var body := mover.get_parent()
	mover.move_to(at(10, 2))
	await ticks(10)
	remove_child(body)
	await ticks(3)
	add_child(body)
	body.reparent(add_marker(30, 30))
	var before := place_of(mover)
	await ticks(15)
	check_near(place_of(mover).distance_to(before), 1.0, 0.05, "it moves once a tick:")
	await until_status(mover, mover.STATUS_ARRIVED)
	check_near(place_of(mover), Vector2(10, 2), 0.201)


func test_another_worlds_walls_and_movers_are_not_in_the_way():
	await bake(ROOMS)
	add_walker(6, 2.1)
	var viewport: SubViewport = add(SubViewport.new())
	viewport.own_world_3d = true
	var mover := add_mover(add_marker(2, 2, viewport))
	mover.move_to(at(10, 2))
	await ticks(91)
	check_near(place_of(mover), Vector2(8, 2), 0.01)


func test_a_handler_may_free_movers_and_the_level():
	await bake(ROOMS)
	var movers := [add_walker(2, 2), add_walker(2, 5), add_walker(4, 2)]
	var free_others := func():
		movers[1].get_parent().free()
		movers[2].free()
		level.free()
		movers[0].get_parent().queue_free()
	movers[0].arrived.connect(free_others)
	movers[0].move_to(at(2, 2))
	movers[1].move_to(at(2, 5))
	movers[2].move_to(at(9, 2))
	await ticks(3)
	check(not is_instance_valid(movers[0]))


func test_a_script_that_runs_while_the_parent_is_moved_may_free_movers():
	var script := GDScript.new()
	script.source_code = "extends Node%s\nvar victims := []\n" % ("3D" if is_3d else "2D")
	script.source_code += "func _notification(what):\n"
	script.source_code += "\twhile victims and what == NOTIFICATION_LOCAL_TRANSFORM_CHANGED:\n"
	script.source_code += "\t\tvictims.pop_back().free()"
	script.reload()
	var body: Node = add(script.new())
	var movers := [add_mover(body), add_walker(0, 5)]
	for mover in movers:
		mover.move_to(at(9, 0))
	body.set_notify_local_transform(true)
	body.victims = [movers[0], movers[1].get_parent()]
	await ticks(4)
	check(body.victims.is_empty())


func test_a_script_on_the_mover_does_not_stop_it():
	var script := GDScript.new()
	script.source_code = "extends WitsMover%s\n" % ("3D" if is_3d else "2D")
	script.source_code += "func _ready(): pass\nfunc _physics_process(_delta): pass"
	script.reload()
	var mover: Node = add(script.new(), add_marker(0, 0))
	mover.move_to(at(1, 0))
	await until_status(mover, mover.STATUS_ARRIVED)


func test_bad_input_gets_one_error_and_changes_nothing():
	var mover := add_walker(0, 0)
	mover.move_to(at(2, 0))
	for property in [
		"speed", "acceleration", "stop_distance", "radius", "stuck_time", "turn_speed"
	]:
		var before = mover.get(property)
		for value in [NAN, INF, -1.0, 1e30]:
			mover.set(property, value)
			check_error(property)
			check_equal(mover.get(property), before)
	mover.navigation = 9
	check_error("navigation")
	mover.navigation_layers = 1 << 40
	check_error("navigation_layers")
	mover.move_to(at(NAN, 0))
	check_error("WitsMover", "position")
	var freed := make("Node")
	freed.free()
	for value in [null, freed, self, 3]:
		mover.follow(value)
		check_error("target cannot be")
		mover.follow_flow_field(value)
		check_error("WitsFlowField")
	for value in [freed, self, 3]:
		mover.nav_grid = value
		check_error("nav_grid cannot be")
	mover.pathfinder = self
	check_error("pathfinder cannot be a Node")
	await until_status(mover, mover.STATUS_ARRIVED)
	check_near(place_of(mover), Vector2(2, 0), 0.201)


func test_a_parent_that_cannot_be_moved_is_reported():
	var mover := add_mover(self)
	check(mover._get_warnings()[0].contains("Put it under a Node"))
	await ticks(2)
	check_error("moves its parent")
	check(add_mover(add(make("RigidBody")))._get_warnings()[0].contains("move_parent"))
	check(add_walker(0, 0)._get_warnings().is_empty())
