extends "res://lib/test_case.gd"
## Builds levels and walkers in 2D or 3D. Lengths are in units: a metre, or 32 pixels.

## One character is a square unit: `#` a wall, `_` no floor.
const ROOMS := [
	"#############",
	"#.....#.....#",
	"#.....#.....#",
	"#.....#.....#",
	"#...........#",
	"#...........#",
	"#.....#.....#",
	"#############",
]

var is_3d := true
var unit: float:
	get:
		return 1.0 if is_3d else 32.0
var level: Node
var grid: Node


func make(name: String) -> Object:
	return ClassDB.instantiate(name + ("3D" if is_3d else "2D"))


func at(x: float, y: float):
	return Vector3(x, 0, y) if is_3d else Vector2(x, y) * unit


## Where a node or a point is, in units.
func spot(what) -> Vector2:
	var point = what.global_position if what is Node else what
	return Vector2(point.x, point.z) if is_3d else point / unit


func region(rect: Rect2):
	var size = at(rect.size.x, rect.size.y)
	var start = at(rect.position.x, rect.position.y)
	return AABB(start, size) if is_3d else Rect2(start, size)


func add_box(rect: Rect2, parent: Node = level, bottom := 0.0, top := 2.0) -> Node:
	var body := make("StaticBody")
	var collider := make("CollisionShape")
	body.position = at(rect.get_center().x, rect.get_center().y)
	if is_3d:
		collider.shape = BoxShape3D.new()
		collider.shape.size = Vector3(rect.size.x, top - bottom, rect.size.y)
		body.position.y = (top + bottom) / 2
	else:
		collider.shape = RectangleShape2D.new()
		collider.shape.size = rect.size * unit
	body.add_child(collider)
	return add(body, parent)


## Adds the level and its nav grid, which is not baked yet.
func build(rows: Array, parent: Node = self):
	level = add(make("Node"), parent)
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] == "#":
				add_box(Rect2(x, y, 1, 1))
			if rows[y][x] != "_" and is_3d:
				add_box(Rect2(x, y, 1, 1), level, -1.0, 0.0)
	grid = add(make("WitsNavGrid"), level)


func bake(rows: Array):
	build(rows)
	await grid.baked
	await get_tree().process_frame


## Bakes a navigation mesh of the rooms, in place of the nav grid.
func add_navmesh(rows: Array) -> Node:
	build(rows)
	grid.free()
	var area := make("NavigationRegion")
	add(area)
	level.reparent(area)
	if is_3d:
		area.navigation_mesh = NavigationMesh.new()
		area.navigation_mesh.geometry_parsed_geometry_type = 1
	else:
		area.navigation_polygon = NavigationPolygon.new()
		area.navigation_polygon.agent_radius = 0.5 * unit
		var end := Vector2(rows[0].length(), rows.size())
		area.navigation_polygon.add_outline([at(0, 0), at(end.x, 0), end * unit, at(0, end.y)])
	area.call("bake_navigation_mesh" if is_3d else "bake_navigation_polygon", false)
	return area


func add_marker(x: float, y: float, parent: Node = self) -> Node:
	var node := make("Node")
	node.position = at(x, y)
	return add(node, parent)


func add_character(x: float, y: float) -> Node:
	var body := make("CharacterBody")
	var collider := make("CollisionShape")
	collider.shape = CapsuleShape3D.new() if is_3d else CircleShape2D.new()
	collider.shape.radius = 0.4 * unit
	if is_3d:
		collider.position.y = 1.0
	body.add_child(collider)
	body.position = at(x, y)
	return add(body)


## Returns the mover. Its meta "signals" lists what it has emitted.
func add_mover(body: Node) -> Node:
	var mover := make("WitsMover")
	mover.speed = 4.0 * unit
	mover.radius = 0.4 * unit
	mover.stop_distance = 0.2 * unit
	var signals := []
	mover.set_meta("signals", signals)
	for name in ["arrived", "path_failed", "stuck", "target_lost"]:
		mover.connect(name, func(): signals.append(name))
	return add(mover, body)


func add_walker(x: float, y: float) -> Node:
	return add_mover(add_marker(x, y))


func place_of(mover: Node) -> Vector2:
	return spot(mover.get_parent())


## The distance from a point to the nearest wall or pit of [param rows].
func room_at(rows: Array, point: Vector2) -> float:
	var room := INF
	for y in range(maxi(0, floori(point.y) - 2), mini(rows.size(), floori(point.y) + 3)):
		for x in range(maxi(0, floori(point.x) - 2), mini(rows[y].length(), floori(point.x) + 3)):
			if rows[y][x] != ".":
				room = minf(
					room, point.distance_to(point.clamp(Vector2(x, y), Vector2(x + 1, y + 1)))
				)
	return room


func until_status(mover: Node, status: int, seconds := 10.0) -> bool:
	return await until(func(): return mover.get_status() == status, seconds, "status %d" % status)
