extends SubViewport
## A 2D or 3D world of its own, so that one test body serves both.
##
## Places are given as distances ahead of and to the side of an unturned sensor at the origin. A
## unit is a metre in 3D and 32 pixels in 2D.

var is_3d: bool
var unit: float
var level: Node


func _init(in_3d: bool):
	is_3d = in_3d
	unit = 1.0 if is_3d else 32.0
	own_world_3d = true
	render_target_update_mode = UPDATE_DISABLED
	level = make("Node")
	add_child(level)


## A new node of the class [param kind] followed by 2D or 3D.
func make(kind: String):
	return ClassDB.instantiate(kind + ("3D" if is_3d else "2D"))


func at(ahead: float, side := 0.0):
	return Vector3(side, 0, -ahead) if is_3d else Vector2(ahead, side) * unit


func at_angle(degrees: float, distance: float):
	return at(cos(deg_to_rad(degrees)) * distance, sin(deg_to_rad(degrees)) * distance)


func put(node, ahead := 0.0, side := 0.0, parent = null):
	node.position = at(ahead, side)
	(parent if parent else level).add_child(node)
	return node


## A `Wits<kind>Sensor` with a radius of 10, under [param agent] or a new plain one.
func sensor(kind := "Sight", properties := {}, agent = null):
	var node = make("Wits%sSensor" % kind)
	if "radius" in node:
		node.radius = 10 * unit
	for property in properties:
		assert(property in node)
		node.set(property, properties[property])
	return put(node, 0, 0, agent if agent else put(make("Node")))


func target(ahead: float, side := 0.0):
	var node = make("Node")
	node.add_to_group("player")
	return put(node, ahead, side)


## A body or an area with a box one unit wide.
func body(ahead := 0.0, side := 0.0, kind := "CharacterBody", parent = null):
	var node = make(kind)
	node.add_child(box(1, 1, 1))
	return put(node, ahead, side, parent)


func wall(ahead: float, side := 0.0, width := 6.0):
	var node = make("StaticBody")
	node.add_child(box(1, width, 6))
	return put(node, ahead, side)


func box(depth: float, width: float, height: float):
	var holder = make("CollisionShape")
	holder.shape = BoxShape3D.new() if is_3d else RectangleShape2D.new()
	holder.shape.size = Vector3(width, height, depth) if is_3d else Vector2(depth, width) * unit
	return holder


func turn(node, degrees: float):
	if is_3d:
		node.rotation_degrees.y = -degrees
	else:
		node.rotation_degrees = degrees


## Calls a static method of `Wits<kind>Sensor`.
func call_static(kind: String, method: String, ...arguments):
	var type := "Wits%sSensor%s" % [kind, "3D" if is_3d else "2D"]
	return ClassDB.class_call_static.bindv(arguments).call(type, method)
