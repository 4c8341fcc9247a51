extends "action_case.gd"

const CORNERS := [Vector2(2, 2), Vector2(4, 2), Vector2(4, 5)]


func test_each_mode_visits_the_points_in_its_order():
	for case in [
		[WitsPatrol.MODE_LOOP, [0, 1, 2, 0, 1]],
		[WitsPatrol.MODE_PING_PONG, [0, 1, 2, 1, 0]],
		[WitsPatrol.MODE_ONCE, [0, 1, 2]],
	]:
		var agent := add_walker(1, 1).get_parent()
		var settings := {route = add_route(CORNERS), mode = case[0], wait_time = 0.0}
		var patrol = node(WitsPatrol, settings.merged({cooldown = 99.0}))
		var results := results_of(patrol)
		var visits := _visits_of(patrol)
		patrol.point_reached.connect(func(index): check_near(spot(agent), CORNERS[index], 0.3))
		think(agent, patrol)
		await until(func(): return visits.size() == case[1].size(), 8.0)
		await ticks(2)
		check_equal([visits, results], [case[1], [true] if visits.size() == 3 else []])
		agent.free()


func test_a_path_under_the_agent_stays_where_it_was():
	var agent := add_walker(5, 5).get_parent()
	var path = add(node("Path", {curve = make("Curve")}), agent)
	for point in [at(2, 0), at(2, 2)]:
		path.curve.add_point(point)
	var patrol = node(WitsPatrol, {route = path, wait_time = 0.1})
	var places := []
	patrol.point_reached.connect(func(_index): places.append(spot(agent).round()))
	think(agent, patrol)
	await until(func(): return places.size() == 3, 5.0)
	check_equal(places, [Vector2(7, 5), Vector2(7, 7), Vector2(7, 5)])


func test_it_skips_what_it_cannot_reach_and_fails_when_that_is_all():
	await bake(["#########", "#....#..#", "#....#..#", "#########"])
	var route := add_route([Vector2(1.6, 2), Vector2(7, 2), Vector2(3.5, 2)])
	var patrol = node(WitsPatrol, {route = route, wait_time = 0.0})
	var visits := _visits_of(patrol)
	think(add_walker(2.5, 2).get_parent(), patrol)
	await until(func(): return visits.size() == 4, 8.0)
	check_equal(visits, [0, 2, 0, 2])
	patrol.route = add_route([Vector2(7, 2), Vector2(7, 1.5)])
	await until_result(patrol, false)


func test_an_abort_stops_the_walk_and_keeps_the_place_in_the_route():
	var mover := add_walker(1, 1)
	var settings := {route = add_route(CORNERS), wait_time = 0.0, condition = "not alarm"}
	var patrol = node(WitsPatrol, settings)
	var visits := _visits_of(patrol)
	var brain := think(mover.get_parent(), patrol)
	await until(func(): return visits.size() == 2, 3.0)
	brain.set_value("alarm", true)
	await ticks(3)
	check(not mover.is_moving())
	brain.set_value("alarm", false)
	await until(func(): return visits.size() == 3, 3.0)
	check_equal(visits, [0, 1, 2])


func test_a_save_holds_the_place_and_the_wait_of_a_marker():
	var mover := add_walker(1, 1)
	var patrol = node(WitsPatrol, {route = add_route(CORNERS), wait_time = 0.0})
	patrol.route.get_child(1).set_meta("wait_time", 1)
	var visits := _visits_of(patrol)
	var brain := think(mover.get_parent(), patrol)
	await until(func(): return visits.size() == 2, 3.0)
	await ticks(30)
	await rewind(brain, 150)
	visits.clear()
	await ticks(25)
	check(not mover.is_moving())
	await until(mover.is_moving, 0.2)
	await until(func(): return visits == [2], 2.0)


func test_its_first_wander_waits_for_a_navmesh_that_came_with_it():
	add_navmesh(ROOMS)
	var movers := []
	for i in 8:
		movers.append(add_walker(2.5, 4.5))
		movers[i].keep_apart = false
		think(movers[i].get_parent(), node(WitsPatrol, {wander_radius = 12 * unit})).random_seed = (
			1 + i
		)
	await ticks(300)
	for mover in movers:
		check_equal(mover.get_meta("signals").slice(0, 1), ["arrived"])


func test_it_wanders_near_home_and_never_through_walls():
	build(ROOMS)
	var agent := add_walker(4, 2).get_parent()
	var patrol = node(WitsPatrol, {wander_radius = 3 * unit, wait_time = 0.0})
	var places := {}
	patrol.point_reached.connect(func(_index): places[spot(agent).round()] = true)
	think(agent, patrol)
	for i in 300:
		await ticks(2)
		check(spot(agent).distance_to(Vector2(4, 2)) < 4.5 and room_at(ROOMS, spot(agent)) > 0.2)
	check(places.size() > 6)


func test_a_route_without_points_gets_a_warning_and_one_error():
	var patrol = node(WitsPatrol, {route = add_route([])})
	think(add_walker(0, 0).get_parent(), patrol)
	await until_result(patrol, false)
	await ticks(5)
	check_error("has no points")
	check("has no points" in patrol._get_warnings()[0])


func _visits_of(patrol: Node) -> Array:
	var visits := []
	patrol.point_reached.connect(visits.append)
	return visits
