extends "res://lib/benchmark.gd"
## Paths and chasers on navigation meshes, against the engine's own queries and agents.

const SPEED := 4.0
const RADIUS := 0.4
## The engine's agents ask for a new path this often, in seconds.
const REPATH_TIME := 0.5

var _random := RandomNumberGenerator.new()


class Chaser:
	extends Node3D

	var target: Node3D
	var wait := 0.0
	var _agent := NavigationAgent3D.new()

	func _ready():
		_agent.radius = RADIUS
		_agent.max_speed = SPEED
		_agent.neighbor_distance = 2.0
		_agent.avoidance_enabled = true
		_agent.path_search_max_polygons = 0
		_agent.velocity_computed.connect(func(velocity): position += velocity / 60.0)
		add_child(_agent)

	func _physics_process(delta: float):
		wait -= delta
		if wait <= 0.0:
			wait += REPATH_TIME
			_agent.target_position = target.position
		var way := _agent.get_next_path_position() - position
		_agent.velocity = Vector3(way.x, 0, way.z).normalized() * SPEED


func run():
	_random.seed = 1
	for side in [165, 512]:
		var level := await _bake(side)
		var title := "%d polygons" % level.navigation_mesh.get_polygon_count()
		var map := level.get_navigation_map()
		var places := []
		while places.size() < 200:
			var place := NavigationServer3D.map_get_closest_point(map, _place(side))
			if place.y < 1.0:
				places.append(place)
		_time_paths(title, level, places, Node3D, WitsMover3D)
		for count in [200, 2000]:
			await _time_chasers(title, level, count)
		level.free()
	await _time_tiles()


func _place(side: float) -> Vector3:
	return Vector3(_random.randf() - 0.5, 0, _random.randf() - 0.5) * side


## A square floor with a wall of 6 m for each 110 square metres.
func _bake(side: float) -> NavigationRegion3D:
	var geometry := NavigationMeshSourceGeometryData3D.new()
	var box := BoxMesh.new().get_faces()
	geometry.add_faces(box, Transform3D(Basis.from_scale(Vector3(side, 1, side)), Vector3.DOWN / 2))
	for i in int(side * side / 110):
		var size := Vector3(6, 3, 1) if i % 2 else Vector3(1, 3, 6)
		geometry.add_faces(box, Transform3D(Basis.from_scale(size), _place(side - 8) + Vector3.UP))
	var level := NavigationRegion3D.new()
	var mesh := NavigationMesh.new()
	NavigationServer3D.bake_from_source_geometry_data(mesh, geometry)
	level.navigation_mesh = mesh
	add_child(level)
	var map := level.get_navigation_map()
	while (
		NavigationServer3D.map_get_iteration_id(map) == 0
		or NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO) != level.get_rid()
	):
		await get_tree().physics_frame
		OS.delay_msec(2)
	return level


func _time_paths(title: String, level: Node, places: Array, body_class, mover_class):
	var is_3d := level is Node3D
	var server: Object = NavigationServer3D if is_3d else NavigationServer2D
	var suffix := "3D" if is_3d else "2D"
	var query = ClassDB.instantiate("NavigationPathQueryParameters" + suffix)
	var result = ClassDB.instantiate("NavigationPathQueryResult" + suffix)
	query.map = (level.get_world_3d() if is_3d else level.get_world_2d()).navigation_map
	query.path_search_max_polygons = 0
	query.metadata_flags = 0
	var mover = mover_class.new()
	level.add_child(body_class.new())
	level.get_child(-1).add_child(mover)
	var start := Time.get_ticks_usec()
	mover.query_path(places[0], places[0])
	print("%s: read and indexed in %.1f ms" % [title, (Time.get_ticks_usec() - start) / 1000.0])
	var ask_engine := func(from, to):
		query.start_position = from
		query.target_position = to
		server.query_path(query, result)
		return result.path
	var times := [INF, INF]
	var paths := [[], []]
	for turn in 4:
		var ask: Callable = mover.query_path if turn % 2 else ask_engine
		paths[turn % 2].clear()
		start = Time.get_ticks_usec()
		for i in places.size() - 1:
			paths[turn % 2].append(ask.call(places[i], places[i + 1]))
		times[turn % 2] = minf(times[turn % 2], Time.get_ticks_usec() - start)
	var trips := places.size() - 1.0
	report("%s: a path" % title, times[0] / trips, times[1] / trips, "µs", 10.0)
	var lengths := [0.0, 0.0]
	var worst := 0.0
	for i in places.size() - 1:
		if paths[1][i]:
			lengths[0] += _length_of(paths[0][i])
			lengths[1] += _length_of(paths[1][i])
			worst = maxf(worst, _length_of(paths[1][i]) / _length_of(paths[0][i]))
	report("%s: its length" % title, lengths[0] / trips, lengths[1] / trips, "units", 1.0)
	print("%s: the worst path is %.4f times as long as the engine's" % [title, worst])
	mover.get_parent().free()


func _length_of(points) -> float:
	var length := 0.0
	for i in range(1, points.size()):
		length += points[i - 1].distance_to(points[i])
	return length


## They start within 70 m of a target that circles.
func _time_chasers(title: String, level: Node3D, count: int):
	var target := Node3D.new()
	var asker := WitsMover3D.new()
	target.add_child(asker)
	level.add_child(target)
	var starts := []
	while starts.size() < count:
		var place := asker.query_nearest_point(_place(100))
		if place.y < 1.0:
			starts.append(place)
	var times := []
	for uses_wits in [false, true]:
		var crowd := Node3D.new()
		level.add_child(crowd)
		for i in count:
			var body := Node3D.new() if uses_wits else Chaser.new()
			body.position = starts[i]
			crowd.add_child(body)
			if uses_wits:
				var mover := WitsMover3D.new()
				mover.radius = RADIUS
				mover.speed = SPEED
				body.add_child(mover)
				mover.follow(target)
			else:
				body.target = target
				body.wait = REPATH_TIME * i / count
		# On the large level, one round of the engine's new paths takes seconds.
		var is_slow: bool = not uses_wits and level.navigation_mesh.get_polygon_count() > 10000
		times.append(await _time_chase(target, 30 if is_slow else 300))
		crowd.free()
	report("%s: %d chasers" % [title, count], times[0], times[1], "ms", 5.0)
	target.free()


## The mean time of a tick after the first half second, by when every agent has a path.
func _time_chase(target: Node3D, ticks: int) -> float:
	var start := 0
	for tick in ticks + 30:
		target.position = Vector3(6, 0, 0).rotated(Vector3.UP, tick / 120.0)
		if tick == 30:
			start = Time.get_ticks_usec()
		await get_tree().process_frame
	return (Time.get_ticks_usec() - start) / 1000.0 / ticks


## 100 by 100 tiles with walls of 8, each tile a region of its own.
func _time_tiles():
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(16, 16, false, Image.FORMAT_RGBA8))
	var layer := TileMapLayer.new()
	layer.tile_set = TileSet.new()
	layer.tile_set.add_navigation_layer()
	layer.tile_set.add_source(atlas, 0)
	atlas.create_tile(Vector2i.ZERO)
	var square := NavigationPolygon.new()
	square.vertices = [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
	square.add_polygon([0, 1, 2, 3])
	atlas.get_tile_data(Vector2i.ZERO, 0).set_navigation_polygon(0, square)
	for i in 10000:
		layer.set_cell(Vector2i(i % 100, floori(i / 100.0)), 0, Vector2i.ZERO)
	for wall in 120:
		var first := Vector2i(_random.randi() % 92, _random.randi() % 92)
		for i in 8:
			layer.erase_cell(first + (Vector2i(i, 0) if wall % 2 else Vector2i(0, i)))
	var map := get_viewport().world_2d.navigation_map
	NavigationServer2D.map_set_use_edge_connections(map, false)
	add_child(layer)
	for i in 100:
		await get_tree().physics_frame
		OS.delay_msec(10)
	var cells := layer.get_used_cells()
	var places := range(200).map(
		func(_i): return layer.map_to_local(cells[_random.randi() % cells.size()])
	)
	var title := "%d tiles" % cells.size()
	_time_paths(title, layer, places, Node2D, WitsMover2D)
	await _time_tile_walkers(title, layer, places)
	layer.free()
	NavigationServer2D.map_set_use_edge_connections(map, true)


## Each walks to a place of its own, and so asks for one path.
func _time_tile_walkers(title: String, layer: TileMapLayer, places: Array):
	var times := []
	for uses_wits in [false, true]:
		var agents := []
		var crowd := Node2D.new()
		layer.add_child(crowd)
		for i in places.size():
			var body := Node2D.new()
			var legs: Node = WitsMover2D.new() if uses_wits else NavigationAgent2D.new()
			body.position = places[i]
			legs.radius = 6.0
			crowd.add_child(body)
			body.add_child(legs)
			if uses_wits:
				legs.speed = 100.0
				legs.move_to(places[i - 1])
			else:
				legs.path_search_max_polygons = 0
				legs.neighbor_distance = 32.0
				legs.avoidance_enabled = true
				legs.target_position = places[i - 1]
				legs.velocity_computed.connect(func(velocity): body.position += velocity / 60.0)
				agents.append(legs)
		var start := Time.get_ticks_usec()
		for tick in 240:
			for agent: NavigationAgent2D in agents:
				var way: Vector2 = agent.get_next_path_position() - agent.get_parent().position
				agent.velocity = way.normalized() * 100.0
			await get_tree().process_frame
		times.append((Time.get_ticks_usec() - start) / 1000.0 / 240)
		crowd.free()
	report("%s: %d walkers" % [title, places.size()], times[0], times[1], "ms", 5.0)
