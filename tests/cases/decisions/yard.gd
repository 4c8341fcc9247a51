extends "res://lib/test_case.gd"
## A walled yard of 30 by 30 metres, with a wall at x = 3 and a sealed room around (-8, -8).
##
## Places are given in metres. A metre is 32 pixels in 2D.

const KINDS := ["grid 2D", "grid 3D", "navmesh 2D", "navmesh 3D"]
const WALLS: Array[Rect2] = [
	Rect2(2.5, -4, 1, 8),
	Rect2(-10, -10, 4, 1),
	Rect2(-10, -7, 4, 1),
	Rect2(-11, -10, 1, 4),
	Rect2(-6, -10, 1, 4),
	Rect2(-16, -16, 32, 1),
	Rect2(-16, 15, 32, 1),
	Rect2(-16, -15, 1, 30),
	Rect2(15, -15, 1, 30),
]

var is_3d := false
var metre := 1.0
var level: Node


func build(kind: String):
	if is_instance_valid(level):
		level.free()
	is_3d = kind.ends_with("3D")
	metre = 1.0 if is_3d else 32.0
	level = add(make("Node"))
	for wall in WALLS:
		_box(wall, 0.0, 3.0)
	if is_3d:
		_box(Rect2(-16, -16, 32, 32), -1.0, 1.0)
	if kind.begins_with("grid"):
		add(make("WitsNavGrid"), level)
	else:
		_bake_navmesh()
	await ticks(8)


func make(kind: String) -> Node:
	return ClassDB.instantiate(kind + ("3D" if is_3d else "2D"))


func at(x: float, y: float) -> Variant:
	return Vector3(x, 0, y) if is_3d else Vector2(x, y) * metre


## A point or a node's position, in metres.
func flat(place: Variant) -> Vector2:
	var point = place.global_position if place is Node else place
	return Vector2(point.x, point.z) if is_3d else point / metre


func body(x: float, y: float) -> Node:
	var made := make("CharacterBody")
	var shape: Node = add(make("CollisionShape"), made)
	shape.shape = CapsuleShape3D.new() if is_3d else CircleShape2D.new()
	shape.shape.radius = 0.35 * metre
	if is_3d:
		shape.position.y = 1.0
	made.position = at(x, y)
	return add(made, level)


## A body with a mover, and a machine that holds [param task] and has not started.
func agent(x: float, y: float, task: Node, settings := {}) -> CustomStateMachine:
	var made := body(x, y)
	var mover := make("WitsMover")
	mover.name = "Mover"
	mover.speed = 8.0 * metre
	made.add_child(mover)
	var fsm := CustomStateMachine.new()
	fsm.autostart = false
	fsm.db.metre = metre
	fsm.add_child(tune(task, settings))
	return add(fsm, made)


func tune(node: Node, settings: Dictionary) -> Node:
	for key in settings:
		node.set(key, settings[key])
	return node


## Whether a wall lies between two places in metres.
func is_hidden(from: Vector2, to: Vector2) -> bool:
	for wall in WALLS:
		var corners := _corners(wall)
		for side in 4:
			if Geometry2D.segment_intersects_segment(from, to, corners[side - 1], corners[side]):
				return true
	return false


func _corners(box: Rect2) -> PackedVector2Array:
	return [
		box.position,
		Vector2(box.end.x, box.position.y),
		box.end,
		Vector2(box.position.x, box.end.y)
	]


func _box(box: Rect2, bottom: float, height: float):
	var made := make("StaticBody")
	var shape: Node = add(make("CollisionShape"), made)
	shape.shape = BoxShape3D.new() if is_3d else RectangleShape2D.new()
	shape.shape.size = Vector3(box.size.x, height, box.size.y) if is_3d else box.size * metre
	made.position = at(box.get_center().x, box.get_center().y)
	if is_3d:
		made.position.y = bottom + height / 2
	add(made, level)


func _bake_navmesh():
	var region := make("NavigationRegion")
	if is_3d:
		var mesh := NavigationMesh.new()
		mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
		var source := NavigationMeshSourceGeometryData3D.new()
		NavigationServer3D.parse_source_geometry_data(mesh, source, level)
		NavigationServer3D.bake_from_source_geometry_data(mesh, source)
		region.navigation_mesh = mesh
	else:
		var polygon := NavigationPolygon.new()
		polygon.agent_radius = 14.0
		var source := NavigationMeshSourceGeometryData2D.new()
		var scale := Transform2D().scaled(Vector2.ONE * metre)
		source.add_traversable_outline(scale * _corners(Rect2(-15, -15, 30, 30)))
		for wall in WALLS:
			source.add_obstruction_outline(scale * _corners(wall))
		NavigationServer2D.bake_from_source_geometry_data(polygon, source)
		region.navigation_polygon = polygon
	add(region, level)
	# The server builds its map on a thread, in real time.
	OS.delay_msec(20)
