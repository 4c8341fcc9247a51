extends "res://cases/legs/level_case.gd"
## Squads in 2D or 3D, on a nav grid or a navigation mesh.

## Two rooms of 12 by 12 units, with a door of 2 between them.
const WALLS: Array[Rect2] = [
	Rect2(-1, -1, 27, 1),
	Rect2(-1, 12, 27, 1),
	Rect2(-1, 0, 1, 12),
	Rect2(25, 0, 1, 12),
	Rect2(12, 0, 1, 5),
	Rect2(12, 7, 1, 5),
]
const DOOR := Rect2(12, 5, 1, 2)

var squad: WitsSquad
var told := []


func add_squad(agents: Array) -> WitsSquad:
	squad = add(WitsSquad.new())
	squad.arrived.connect(told.append.bind("arrived"))
	squad.path_failed.connect(told.append.bind("path_failed"))
	for agent in agents:
		squad.add(agent)
	return squad


func add_rooms(on_navmesh: bool, more_walls := []):
	level = add(make("NavigationRegion" if on_navmesh else "Node"))
	for wall in WALLS + more_walls:
		add_box(wall)
	if is_3d:
		add_box(Rect2(-1, -1, 27, 14), level, -1.0, 0.0)
	if not on_navmesh:
		grid = add(make("WitsNavGrid"), level)
		await grid.baked
		return
	if is_3d:
		level.navigation_mesh = NavigationMesh.new()
		level.navigation_mesh.geometry_parsed_geometry_type = 1
	else:
		level.navigation_polygon = NavigationPolygon.new()
		level.navigation_polygon.agent_radius = 0.5 * unit
		level.navigation_polygon.add_outline([at(0, 0), at(25, 0), at(25, 12), at(0, 12)])
	level.call("bake_navigation_mesh" if is_3d else "bake_navigation_polygon", false)
	# The server builds its map on a thread, in real time.
	var probe := add_walker(2, 2)
	for i in 2000:
		await ticks()
		if spot(probe.query_nearest_point(at(-0.2, 2))).x > 0.1:
			break
		OS.delay_msec(1)
	probe.get_parent().free()


func add_unit(x: float, y: float, is_solid := false) -> Node:
	var agent := add_character(x, y) if is_solid else add_marker(x, y)
	add_mover(agent).name = "Mover"
	return agent


func add_block(count: int, columns: int, corner: Vector2, is_solid := false) -> Array:
	var agents := []
	for i in count:
		var place := corner + Vector2(i % columns, floori(float(i) / columns)) * 1.2
		agents.append(add_unit(place.x, place.y, is_solid))
	return agents


func add_brain(agent: Node) -> CustomStateMachine:
	var machine := CustomStateMachine.new()
	machine.add_child(Node.new())
	return add(machine, agent)


func middle_of(agents: Array) -> Vector2:
	return agents.reduce(func(sum, it): return sum + spot(it), Vector2.ZERO) / agents.size()


func size_of(agents: Array) -> Vector2:
	var box := Rect2(spot(agents[0]), Vector2.ZERO)
	for agent in agents:
		box = box.expand(spot(agent))
	return box.size


func until_told(seconds: float, expected := "arrived"):
	await until(func(): return not told.is_empty(), seconds, expected)
	check_equal(told, [expected])
	told.clear()
