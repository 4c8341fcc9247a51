extends "level_case.gd"
## Movers and the rules of the scene: pause, threads, links and synced bodies. The 2D file runs the
## same.


func add_island(left: float, right: float):
	var area := make("NavigationRegion")
	var mesh = NavigationMesh.new() if is_3d else NavigationPolygon.new()
	mesh.vertices = [at(left, -3), at(right, -3), at(right, 3), at(left, 3)]
	mesh.add_polygon([0, 1, 2, 3])
	area.set("navigation_mesh" if is_3d else "navigation_polygon", mesh)
	add(area)


func test_a_link_is_crossed_in_a_straight_line_that_no_neighbour_bends():
	add_island(0, 4)
	add_island(8, 12)
	var link := make("NavigationLink")
	link.start_position = at(3.5, 2)
	link.end_position = at(8.5, 2)
	add(link)
	# A walk would give way to this one, who stands just beside the link.
	add_walker(6, 2.2)
	var mover := add_walker(1, 0)
	mover.allow_partial_path = false
	mover.move_to(at(11, 0))
	# The server builds its map on a thread, in real time.
	for i in 2000:
		await ticks()
		if mover.get_current_path().size() > 3:
			break
		OS.delay_msec(1)
	var over_the_gap := []
	for i in 240:
		await ticks()
		if absf(place_of(mover).x - 6) < 2:
			over_the_gap.append(absf(place_of(mover).y - 2))
	check(mover.has_arrived())
	check_near(place_of(mover), Vector2(11, 0), 0.21)
	check_near(over_the_gap.size(), 60, 1, "ticks for four units at full speed")
	# It sets out from within half its radius of the entrance.
	check(over_the_gap.max() < 0.2, "it left the link by %s" % over_the_gap.max())


func test_a_disabled_target_is_lost_and_followed_again_when_it_is_back():
	var pool := add_marker(0, 0)
	var mover := add_walker(0, 0)
	mover.follow(add_marker(4, 0, pool))
	await ticks(10)
	pool.process_mode = PROCESS_MODE_DISABLED
	await until_status(mover, mover.STATUS_TARGET_LOST, 0.1)
	var place := place_of(mover)
	await ticks(10)
	check_equal(place_of(mover), place)
	pool.process_mode = PROCESS_MODE_INHERIT
	await until_status(mover, mover.STATUS_ARRIVED)
	check_equal(mover.get_meta("signals"), ["target_lost", "arrived"])


func test_a_paused_target_is_still_followed():
	var target := add_marker(2, 0)
	target.process_mode = PROCESS_MODE_WHEN_PAUSED
	var mover := add_walker(0, 0)
	mover.follow(target)
	await until_status(mover, mover.STATUS_ARRIVED)
	check_equal(mover.get_meta("signals"), ["arrived"])


func test_it_steers_around_a_paused_mover_but_not_a_disabled_one():
	for mode in [PROCESS_MODE_WHEN_PAUSED, PROCESS_MODE_DISABLED]:
		var other := add_walker(2, mode * 10)
		other.get_parent().process_mode = mode
		other.move_to(at(50, 0))
		var mover := add_walker(0, mode * 10)
		mover.move_to(at(4, mode * 10))
		var nearest := INF
		for i in 120:
			await ticks()
			nearest = minf(nearest, place_of(mover).distance_to(place_of(other)))
		check(mover.has_arrived())
		check_equal(nearest > 0.5, mode == PROCESS_MODE_WHEN_PAUSED, "nearest %s" % nearest)
		check_near(place_of(other), Vector2(2, mode * 10))


func test_a_disabled_grid_is_walked_on_only_when_it_is_named():
	await bake(ROOMS)
	grid.process_mode = PROCESS_MODE_DISABLED
	var movers := [add_walker(2, 2), add_walker(4, 1.5)]
	movers[1].nav_grid = grid
	var lowest := [0.0, 0.0]
	for mover in movers:
		mover.keep_apart = false
		mover.move_to(at(10, 2))
	for i in 200:
		await ticks()
		for index in 2:
			lowest[index] = maxf(lowest[index], place_of(movers[index]).y)
	check(movers.all(func(mover): return mover.has_arrived()))
	check_near(lowest[0], 2.0, 0.01, "straight through the wall")
	check(lowest[1] > 4, "through the door")


func test_an_order_from_another_thread_leaves_a_target_in_the_tree_unread():
	if lacks("threads"):
		return
	var target := add_marker(2, 0)
	var body := make("Node")
	var mover := make("WitsMover")
	body.add_child(mover)
	var thread := Thread.new()
	thread.start(func(): mover.follow(target))
	thread.wait_to_finish()
	check_equal(mover.get_target_position(), at(0, 0))
	add(body)
	await until_status(mover, mover.STATUS_ARRIVED)
	check_equal(mover.get_target_position(), at(2, 0))


func test_a_body_that_is_synced_to_physics_walks_at_full_speed_and_turns():
	var body := make("AnimatableBody")
	var collider := make("CollisionShape")
	collider.shape = SphereShape3D.new() if is_3d else CircleShape2D.new()
	body.add_child(collider)
	body.sync_to_physics = true
	var mover := add_mover(add(body))
	mover.move_to(at(0, 4))
	await until_status(mover, mover.STATUS_ARRIVED, 1.1)
	check_near(place_of(mover), Vector2(0, 4), 0.21)
	check_near(spot(-body.basis.z if is_3d else body.transform.x * unit), Vector2.DOWN, 0.01)
