extends "level_case.gd"
## The core's copy of the engine's navigation map. The 2D file runs the same.

var _server_regions: Array[RID] = []


func server() -> Object:
	return NavigationServer3D if is_3d else NavigationServer2D


func map() -> RID:
	return (get_viewport().find_world_3d() if is_3d else get_viewport().world_2d).navigation_map


func clean_up():
	for rid in _server_regions:
		server().free_rid(rid)
	_server_regions.clear()


func mesh_of(rect: Rect2) -> Resource:
	var mesh: Resource = NavigationMesh.new() if is_3d else NavigationPolygon.new()
	var a := rect.position
	var b := rect.end
	mesh.vertices = [at(a.x, a.y), at(b.x, a.y), at(b.x, b.y), at(a.x, b.y)]
	mesh.add_polygon([0, 1, 2, 3])
	return mesh


func add_region(rect: Rect2, layers := 1) -> Node:
	var area := make("NavigationRegion")
	area.set("navigation_mesh" if is_3d else "navigation_polygon", mesh_of(rect))
	area.navigation_layers = layers
	return add(area)


func add_server_region(rect: Rect2, layers := 1) -> RID:
	var rid: RID = server().region_create()
	var setter := "region_set_navigation_" + ("mesh" if is_3d else "polygon")
	server().call(setter, rid, mesh_of(rect))
	server().region_set_navigation_layers(rid, layers)
	server().region_set_map(rid, map())
	_server_regions.append(rid)
	return rid


## Two banks, a ford between them at the top, and a bridge at the bottom. Returns the ford.
func add_river() -> Node:
	for rect in [Rect2(0, 0, 10, 20), Rect2(12, 0, 10, 20), Rect2(10, 16, 2, 4)]:
		add_region(rect)
	return add_region(Rect2(10, 0, 2, 16))


## The server builds its map on a thread, in real time.
func soon(condition: Callable, what: String) -> bool:
	for i in 3000:
		await ticks()
		if condition.call():
			return check(true)
		OS.delay_msec(1)
	return check(false, "never: " + what)


func until_walk_is(mover: Node, from, to, length: float) -> bool:
	var is_right := func():
		var found: float = mover.query_distance(from, to) / unit
		return found == length or absf(found - length) < 0.02
	return await soon(is_right, "a walk of %s" % length)


func length_of(points) -> float:
	var length := 0.0
	for i in range(1, points.size()):
		length += points[i - 1].distance_to(points[i])
	return length


func engine_path(from, to):
	var query := make("NavigationPathQueryParameters")
	var result := make("NavigationPathQueryResult")
	query.map = map()
	query.start_position = from
	query.target_position = to
	query.path_search_max_polygons = 0
	server().query_path(query, result)
	return result.path


## Each way must be on the engine's mesh, and no longer than the engine's.
func check_against_engine(size: float, trips: int):
	var mover := add_walker(0, 0)
	var random := RandomNumberGenerator.new()
	random.seed = 3
	var whole := 0
	for trip in trips:
		var ends := [0, 1].map(func(_end): return at(random.randf(), random.randf()) * size)
		ends = ends.map(func(end): return server().map_get_closest_point(map(), end))
		var theirs = engine_path(ends[0], ends[1])
		var ours = mover.query_path(ends[0], ends[1])
		var arrives: bool = theirs[-1].distance_to(ends[1]) < 0.01 * unit
		if (
			not check_equal(not ours.is_empty(), arrives, "a way between %s" % [ends])
			or not arrives
		):
			continue
		whole += 1
		check(length_of(ours) <= length_of(theirs) * 1.001, "longer between %s" % [ends])
		for i in range(1, ours.size()):
			for share in [0.2, 0.5, 0.8]:
				var point = ours[i - 1].lerp(ours[i], share)
				check_near(server().map_get_closest_point(map(), point), point, 0.06 * unit)
	check(whole > trips / 3.0, "only %d trips have a way" % whole)


func test_paths_on_a_baked_level_are_no_longer_than_the_engines():
	var area: Node = add(make("NavigationRegion"))
	var random := RandomNumberGenerator.new()
	random.seed = 8
	for i in 45:
		var box := add_box(Rect2(random.randf() * 38, random.randf() * 38, 5, 1), area)
		box.rotation = Vector3.UP * i if is_3d else float(i)
	if is_3d:
		add_box(Rect2(0, 0, 40, 40), area, -1.0, 0.0)
		area.navigation_mesh = NavigationMesh.new()
		area.navigation_mesh.geometry_parsed_geometry_type = 1
	else:
		area.navigation_polygon = NavigationPolygon.new()
		area.navigation_polygon.add_outline([at(0, 0), at(40, 0), at(40, 40), at(0, 40)])
	area.call("bake_navigation_mesh" if is_3d else "bake_navigation_polygon", false)
	await soon(func(): return server().region_get_bounds(area.get_rid()).size.x > 30, "a bake")
	await soon(func(): return engine_path(at(0, 0), at(40, 40)).size() > 2, "a map")
	check_against_engine(40, 100)


func test_walks_follow_the_layers_costs_and_places_of_regions():
	var ford := add_river()
	var mover := add_walker(0, 0)
	var ends := [at(9.999, 6), at(12.001, 6)]
	for change in [
		["enabled", false, true],
		["navigation_layers", 2, 1],
		["travel_cost", 30.0, 1.0],
		["enter_cost", 30.0 * unit, 0.0],
		["position", at(0, -40), at(0, 0)],
	]:
		await until_walk_is(mover, ends[0], ends[1], 2)
		ford.set(change[0], change[1])
		await until_walk_is(mover, ends[0], ends[1], 22)
		ford.set(change[0], change[2])
	await until_walk_is(mover, ends[0], ends[1], 2)
	ford.free()
	check_near(mover.query_distance(ends[0], ends[1]) / unit, 22.0, 0.02)


func test_walks_follow_a_new_mesh_and_a_link():
	var west := add_region(Rect2(0, 0, 4, 4))
	add_region(Rect2(8, 0, 4, 4))
	var link := make("NavigationLink")
	link.start_position = at(4, 1)
	link.end_position = at(8, 1)
	link.bidirectional = false
	add(link)
	var mover := add_walker(0, 0)
	await ticks(2)
	await until_walk_is(mover, at(1, 1), at(11, 1), 10)
	check_equal(mover.query_distance(at(11, 1), at(1, 1)), INF)
	link.enabled = false
	await until_walk_is(mover, at(1, 1), at(11, 1), INF)
	west.set("navigation_mesh" if is_3d else "navigation_polygon", mesh_of(Rect2(0, 0, 8, 4)))
	await until_walk_is(mover, at(11, 1), at(1, 1), 10)


func test_a_mover_of_a_new_level_never_plans_on_the_old_one():
	for is_on_server in [false, true]:
		var old = (add_server_region if is_on_server else add_region).call(Rect2(-3, -3, 6, 6))
		var first := add_walker(0, 0)
		await soon(func(): return first.query_nearest_point(at(9, 0)) == at(3, 0), "the old level")
		var new = (add_server_region if is_on_server else add_region).call(Rect2(20, 20, 20, 20))
		var mover := add_walker(22, 22)
		mover.move_to(at(26, 22))
		_remove(old)
		var is_there := func():
			check(spot(mover.get_velocity()).x >= 0, "it walks the wrong way")
			return mover.has_arrived()
		await soon(is_there, "arrival")
		check_equal(mover.get_meta("signals"), ["arrived"])
		_remove(new)
		mover.get_parent().free()
		await ticks(2)


func _remove(area):
	if area is RID:
		_server_regions.erase(area)
		server().free_rid(area)
	else:
		area.queue_free()


func test_a_region_that_only_the_server_knows_is_walked_on():
	add_region(Rect2(0, 0, 4, 4))
	add_server_region(Rect2(4, 0, 4, 4))
	add_server_region(Rect2(4, 4, 4, 4))
	add_server_region(Rect2(0, 4, 4, 4), 2)
	var mover := add_walker(0, 4)
	await until_walk_is(mover, at(0, 4), at(7, 8), 9)
	check_near(mover.query_nearest_point(at(3, 7)), at(4, 7), 0.01 * unit)
	mover.move_to(at(7, 8))
	await until_status(mover, mover.STATUS_ARRIVED)


func test_a_crowd_pushes_nobody_onto_a_forbidden_layer():
	add_region(Rect2(0, 0, 14, 1))
	add_region(Rect2(0, 1, 14, 5), 2)
	add_region(Rect2(0, -5, 14, 5), 2)
	var movers := []
	for i in 12:
		var x := 0.5 + i * 0.4
		movers.append(add_walker(14 - x if i % 2 else x, 0.4 + i % 3 * 0.1))
		movers[-1].move_to(at(x if i % 2 else 14 - x, 0.5))
	var worst := 0.0
	for i in 240:
		await ticks()
		for mover in movers:
			worst = maxf(worst, absf(place_of(mover).y - 0.5))
	check(worst < 0.53, "one was %s from the middle of the bridge" % worst)


func test_cover_is_generated_beside_walls_and_found_on_the_movers_layers():
	var area: Node = add(make("NavigationRegion"))
	area.navigation_layers = 2
	add_box(Rect2(9, 6, 1, 8), area)
	if is_3d:
		add_box(Rect2(0, 0, 20, 20), area, -1.0, 0.0)
		area.navigation_mesh = NavigationMesh.new()
		area.navigation_mesh.geometry_parsed_geometry_type = 1
	else:
		area.navigation_polygon = NavigationPolygon.new()
		area.navigation_polygon.add_outline([at(0, 0), at(20, 0), at(20, 20), at(0, 20)])
	area.call("bake_navigation_mesh" if is_3d else "bake_navigation_polygon", false)
	var cover := "WitsCoverPoint" + ("3D" if is_3d else "2D")
	var points: Array = ClassDB.class_call_static(cover, "generate", area, 0.0)
	check(points.size() >= 8, "%d points" % points.size())
	for point in points:
		var gap := spot(point).distance_to(spot(point).clamp(Vector2(9, 6), Vector2(10, 14)))
		check(gap > 0.2 and gap < 1.1, "a point at %s" % spot(point))
		check(not is_3d or absf(point.global_position.y) < 0.02, "it is above the floor")
	var mover := add_walker(16, 10)
	mover.navigation_layers = 2
	await ticks(3)
	var arguments := [cover, "find", mover.get_parent(), add_marker(19, 10), INF]
	var found = ClassDB.callv("class_call_static", arguments + ([-1.0] if is_3d else []))
	check(found != null and spot(found).x < 9.5, "found %s" % found)
