extends "res://lib/benchmark.gd"
## Ordering 200 units across a map, against ten of the engine's paths on that map.
##
## An order costs its call, and what its first ticks take more than the ticks after them.

const SIDE := 150.0
const UNITS := 200
const ROUNDS := 7
const TICKS := 4
const START := Vector3(-62, 0, -62)

var _region := NavigationRegion3D.new()


func run():
	seed(1)
	await _build_level()
	for navigation in [WitsMover3D.NAVIGATION_GRID, WitsMover3D.NAVIGATION_NAVMESH]:
		var times := [[], []]
		for turn in ROUNDS:
			var goal := Vector3(randf_range(30, 60), 0, randf_range(30, 60))
			times[0].append(_time_engine_paths(goal))
			times[1].append(await _time_order(navigation, goal))
		var ground := "nav grid" if navigation == WitsMover3D.NAVIGATION_GRID else "navmesh"
		var case := "Ordering 200 units on a %s, against ten paths" % ground
		report(case, median(times[0]), median(times[1]), "ms", 1.0)


func _time_engine_paths(goal: Vector3) -> float:
	var map := _region.get_navigation_map()
	var start := Time.get_ticks_usec()
	for i in 10:
		NavigationServer3D.map_get_path(map, START + Vector3.RIGHT * i, goal, true)
	return (Time.get_ticks_usec() - start) / 1000.0


func _time_order(navigation: int, goal: Vector3) -> float:
	var squad := WitsSquad.new()
	add_child(squad)
	for i in UNITS:
		var unit := Node3D.new()
		var mover := WitsMover3D.new()
		mover.radius = 0.4
		mover.navigation = navigation
		unit.position = START + Vector3(randf_range(-10, 10), 0, randf_range(-10, 10))
		unit.add_child(mover)
		squad.add_child(unit)
		squad.add(unit)
	squad.move_to(START)
	await time_frames(60)
	var start := Time.get_ticks_usec()
	squad.move_to(goal)
	for i in TICKS:
		await get_tree().process_frame
	var spent := (Time.get_ticks_usec() - start) / 1000.0
	var usual: float = await time_frames(30)
	squad.free()
	return maxf(spent - usual * TICKS, 0.01)


func _build_level():
	add_child(_region)
	_add_box(Vector3(0, -0.5, 0), Vector3(SIDE, 1, SIDE))
	while _region.get_child_count() <= 200:
		var place := Vector3(randf_range(-70, 70), 1, randf_range(-70, 70))
		var size := Vector3(randf_range(3, 9), 2, 1) if randi() % 2 else Vector3(1, 2, 6)
		if place.distance_to(START) > 20:
			_add_box(place, size)
	_region.navigation_mesh = NavigationMesh.new()
	_region.navigation_mesh.geometry_parsed_geometry_type = (
		NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	)
	_region.bake_navigation_mesh(false)
	var grid := WitsNavGrid3D.new()
	add_child(grid)
	await grid.baked
	var map := _region.get_navigation_map()
	while NavigationServer3D.map_get_iteration_id(map) == 0 or not _has_path(map):
		await get_tree().process_frame


func _has_path(map: RID) -> bool:
	return NavigationServer3D.map_get_path(map, START, -START, true).size() > 2


func _add_box(place: Vector3, size: Vector3):
	var body := StaticBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	body.position = place
	body.add_child(collider)
	_region.add_child(body)
