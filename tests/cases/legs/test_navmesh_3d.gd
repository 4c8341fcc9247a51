extends "level_case.gd"
## Movers on the engine's navigation mesh, and on pathfinders. The 2D file runs the same.


## The server builds its map on a thread, in real time.
func until_planned(mover: Node):
	for i in 2000:
		await ticks()
		if mover.get_current_path().size() > 1 or mover.get_status() == mover.STATUS_NO_PATH:
			return
		OS.delay_msec(1)


func test_without_a_grid_it_walks_on_the_navmesh_and_keeps_its_height():
	add_navmesh(ROOMS)
	var movers := [add_walker(2, 2), add_mover(add_character(2, 3))]
	movers[0].move_to(at(10, 2))
	movers[1].move_to(at(10, 6))
	await until_planned(movers[0])
	var room := INF
	for i in 240:
		await ticks()
		room = minf(room, room_at(ROOMS, place_of(movers[0])))
	check(room > 0.2, "it came within %s of a wall" % room)
	check_near(movers[0].get_parent().position, at(10, 2), 0.21 * unit)
	check_near(place_of(movers[1]), Vector2(10, 6), 0.21)
	check_equal(movers.map(func(m): return m.get_meta("signals")), [["arrived"], ["arrived"]])


func test_a_crowd_on_the_navmesh_stays_out_of_walls_and_follows():
	add_navmesh(ROOMS)
	var target := add_marker(10, 2)
	var movers := []
	for i in 10:
		movers.append(add_walker(2 + i % 3, 2 + i * 0.4))
		movers[-1].follow(target)
	await until_planned(movers[0])
	var room := INF
	for i in 400:
		target.position = at(10, 2 + i * 0.01)
		await ticks()
		for mover in movers:
			room = minf(room, room_at(ROOMS, place_of(mover)))
	check(room > 0.2, "one came within %s of a wall" % room)
	check(movers.all(func(mover): return place_of(mover).distance_to(spot(target)) < 3.5))


func test_on_the_navmesh_it_does_not_arrive_through_a_wall():
	add_navmesh(ROOMS)
	var mover := add_walker(5.2, 2)
	mover.stop_distance = 3 * unit
	mover.follow(add_marker(7.8, 2))
	await until_planned(mover)
	await until_status(mover, mover.STATUS_ARRIVED)
	await ticks(30)
	check(place_of(mover).x > 6 and mover.has_arrived())


func test_a_goal_off_the_navmesh_fails_the_path():
	add_navmesh(ROOMS)
	var mover := add_walker(2, 2)
	mover.move_to(at(-5, 2))
	await until_planned(mover)
	await until_status(mover, mover.STATUS_NO_PATH)
	check_equal(mover.get_meta("signals"), ["path_failed"])


func test_the_navmesh_can_be_chosen_beside_a_grid():
	add_navmesh(ROOMS)
	add_box(Rect2(6, 4, 1, 2))
	add(make("WitsNavGrid"), level)
	var movers := [add_walker(2, 2), add_walker(2, 5)]
	movers[0].navigation = movers[0].NAVIGATION_NAVMESH
	for mover in movers:
		mover.move_to(at(10, 2))
	await until_planned(movers[0])
	await ticks(300)
	check_equal(movers.map(func(m): return m.get_meta("signals")), [["arrived"], ["path_failed"]])


func test_it_walks_a_graph_the_way_its_edges_point_and_sees_edits():
	var graph := WitsGraphPathfinder.new()
	var corners := [at(0, 0), at(4, 0), at(4, 4), at(0, 4)]
	for id in 4:
		graph.add_point(id, corners[id])
	for id in 4:
		graph.connect_points(id, (id + 1) % 4, false)
	var mover := add_walker(0, 0)
	mover.pathfinder = graph
	mover.move_to(at(0, 4))
	await ticks(90)
	check_near(place_of(mover), Vector2(4, 2), 0.4)
	graph.disconnect_points(2, 3)
	await until_status(mover, mover.STATUS_NO_PATH, 1)
	check_near(place_of(mover), Vector2(4, 4), 0.1)
	graph.connect_points(2, 3)
	await until_status(mover, mover.STATUS_ARRIVED, 2)


func test_it_walks_a_grid_pathfinder_and_sees_edits():
	var cells := WitsGridPathfinder.new()
	cells.region = Rect2i(0, 0, 5, 3)
	cells.cell_size = Vector2.ONE * unit
	cells.offset = cells.cell_size / 2
	cells.update()
	for cell in [Vector2i(2, 0), Vector2i(2, 1), Vector2i(3, 2)]:
		cells.set_point_solid(cell)
	var mover := add_walker(0.5, 0.5)
	mover.pathfinder = cells
	mover.move_to(at(4.5, 0.5))
	await until_status(mover, mover.STATUS_NO_PATH, 2)
	cells.set_point_solid(Vector2i(3, 2), false)
	await until(func(): return place_of(mover).y > 2.3, 2)
	await until_status(mover, mover.STATUS_ARRIVED, 2)


func test_a_walk_on_the_navmesh_crosses_a_small_nav_grid():
	add_navmesh(ROOMS)
	var small = make("WitsNavGrid")
	small.bounds = Rect2(Vector2(5, 3) * unit, Vector2(3, 4) * unit)
	add(small)
	await small.baked
	var mover := add_walker(2, 5)
	mover.move_to(at(11, 5))
	await until_planned(mover)
	await until_status(mover, mover.STATUS_ARRIVED)
	check_equal(mover.get_meta("signals"), ["arrived"])
