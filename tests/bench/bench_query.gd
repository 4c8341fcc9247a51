extends "res://lib/benchmark.gd"
## 100 agents each pick, of 225 points, the one that a threat cannot see and that is the shortest
## walk away. The level has 64 x 64 cells of 32 pixels, with walls of 1 x 5 cells.
##
## The baseline tests the ground first, then casts a ray, and measures only the hidden points.
## On the navmesh it asks the engine for paths, which also tell whether a point is on the ground.

const COUNT := 100
const CELL := 32.0
const REACH := 8.5
const RADIUS := 10.0

var _grid := WitsNavGrid2D.new()
var _map: RID
var _ray := PhysicsRayQueryParameters2D.new()


func run():
	var random := RandomNumberGenerator.new()
	random.seed = 1
	_build_level(random)
	await time_frames(5)
	await _race("grid", random)
	await _bake_navmesh()
	await _race("navmesh", random)


func _race(ground: String, random: RandomNumberGenerator):
	var queries: Array[WitsQuery] = []
	var places := PackedVector2Array()
	var threats := PackedVector2Array()
	while queries.size() < COUNT:
		var place := (Vector2(random.randi_range(10, 53), random.randi_range(10, 53))) * CELL
		place += Vector2.ONE * CELL / 2
		var threat := place + Vector2.from_angle(random.randf() * TAU) * 150.0
		if _grid.is_walkable(place) and _grid.is_walkable(threat) and _sees(threat, place):
			places.append(place)
			threats.append(threat)
			queries.append(_query(place, threat))
	await time_frames(2)
	_compare(queries, places, threats)
	var times := {plain = [], best = [], all = []}
	for turn in 3:
		var start := Time.get_ticks_usec()
		for nth in COUNT:
			_plain_query(places[nth], threats[nth])
		times.plain.append(Time.get_ticks_usec() - start)
		for kind: String in ["best", "all"]:
			start = Time.get_ticks_usec()
			for query in queries:
				query.call(&"find" if kind == "best" else &"find_all")
			times[kind].append(Time.get_ticks_usec() - start)
	var each := func(kind): return times[kind].min() / float(COUNT)
	var plain: float = each.call("plain")
	report("Query on a %s: the best of 225 points" % ground, plain, each.call("best"), "µs", 10.0)
	report("Query on a %s: all of them, in order" % ground, plain, each.call("all"), "µs")
	for query in queries:
		query.get_parent().get_parent().free()


## The two must find hiding places that are as near as each other, or the race is not fair.
func _compare(queries: Array[WitsQuery], places: PackedVector2Array, threats: PackedVector2Array):
	var differences := 0
	for nth in COUNT:
		var plain := _plain_query(places[nth], threats[nth])
		var all := queries[nth].find_all()
		var walk := func(to: Vector2): return _walk(places[nth], to)
		if plain.is_finite() and (not all or absf(walk.call(plain) - walk.call(all[0])) > CELL):
			differences += 1
	if differences > COUNT * 0.05:
		push_error("%d of %d picks differ." % [differences, COUNT])


func _plain_query(place: Vector2, threat: Vector2) -> Vector2:
	var space := get_viewport().world_2d.direct_space_state
	var best := Vector2.INF
	var shortest := INF
	_ray.from = threat
	for y in range(-8, 9):
		for x in range(-8, 9):
			var point := place + Vector2(x, y) * CELL
			if x * x + y * y > REACH * REACH or (not _map and not _grid.is_walkable(point)):
				continue
			_ray.to = point
			if space.intersect_ray(_ray).is_empty():
				continue
			var walk := _walk(place, point)
			if walk < shortest:
				shortest = walk
				best = point
	return best


func _walk(from: Vector2, to: Vector2) -> float:
	if not _map:
		return _grid.get_walking_distance(from, to, RADIUS)
	var path := NavigationServer2D.map_get_path(_map, from, to, true)
	if path.is_empty() or path[-1].distance_to(to) > 1.0:
		return INF
	var length := 0.0
	for nth in range(1, path.size()):
		length += path[nth].distance_to(path[nth - 1])
	return length


func _sees(from: Vector2, to: Vector2) -> bool:
	var ray := PhysicsRayQueryParameters2D.create(from, to)
	return get_viewport().world_2d.direct_space_state.intersect_ray(ray).is_empty()


func _query(place: Vector2, threat: Vector2) -> WitsQuery:
	var agent := Node2D.new()
	agent.position = place
	var mover := WitsMover2D.new()
	mover.radius = RADIUS
	if _map:
		mover.navigation = WitsMover2D.NAVIGATION_NAVMESH
	agent.add_child(mover)
	var fsm := CustomStateMachine.new()
	fsm.autostart = false
	fsm.db["threat"] = threat
	agent.add_child(fsm)
	var query := WitsQuery.new()
	query.filter = "not sees(threat, it)"
	query.prefer = "-walk(it)"
	query.radius = REACH * CELL
	query.spacing = CELL
	fsm.add_child(query)
	add_child(agent)
	return query


func _build_level(random: RandomNumberGenerator):
	var walls: Array[Rect2] = [
		Rect2(0, 0, 64, 1), Rect2(0, 63, 64, 1), Rect2(0, 0, 1, 64), Rect2(63, 0, 1, 64)
	]
	for nth in 70:
		var corner := Vector2(random.randi_range(2, 57), random.randi_range(2, 57))
		walls.append(Rect2(corner, Vector2(1, 5) if nth % 2 else Vector2(5, 1)))
	for wall in walls:
		var shape := CollisionShape2D.new()
		shape.shape = RectangleShape2D.new()
		shape.shape.size = wall.size * CELL
		var body := StaticBody2D.new()
		body.position = wall.get_center() * CELL
		body.add_child(shape)
		add_child(body)
	_grid.cell_size = CELL
	add_child(_grid)


func _bake_navmesh():
	var polygon := NavigationPolygon.new()
	polygon.agent_radius = RADIUS
	var side := 64 * CELL
	polygon.add_outline([Vector2(), Vector2(side, 0), Vector2(side, side), Vector2(0, side)])
	var source := NavigationMeshSourceGeometryData2D.new()
	NavigationServer2D.parse_source_geometry_data(polygon, source, self)
	NavigationServer2D.bake_from_source_geometry_data(polygon, source)
	var region := NavigationRegion2D.new()
	region.navigation_polygon = polygon
	add_child(region)
	_map = region.get_navigation_map()
	# The server builds its map on a thread, in real time.
	for nth in 10:
		OS.delay_msec(20)
		await time_frames(1)
