extends "res://lib/test_case.gd"
## Builds the same scene in 2D or 3D. Places are ground coordinates in metres.

const PIXELS_PER_METRE := 32.0

var dimension := "3D"
var metre: float:
	get:
		return 1.0 if dimension == "3D" else PIXELS_PER_METRE


func at(x: float, y: float):
	return Vector3(x, 0, y) if dimension == "3D" else Vector2(x, y) * metre


## Adds a node of class [param kind] plus "2D" or "3D".
func place(kind: String, x := 0.0, y := 0.0, parent = null):
	var node = ClassDB.instantiate(kind + dimension)
	node.position = at(x, y)
	return add(node, parent)


func box(kind: String, x: float, y: float, width: float, depth: float, height := 2.0):
	var body = place(kind, x, y)
	var collider = place("CollisionShape", 0, 0, body)
	if dimension == "3D":
		collider.shape = BoxShape3D.new()
		collider.shape.size = Vector3(width, height, depth)
		collider.position.y = height / 2
	else:
		collider.shape = RectangleShape2D.new()
		collider.shape.size = at(width, depth)
	return body


func call_static(kind: String, method: String, ...arguments):
	return ClassDB.class_call_static.callv([kind + dimension, method] + arguments)


## Returns a list that fills with `[signal name, arguments...]`.
func record(source: Object, ...signal_names) -> Array:
	var heard := []
	for signal_name in signal_names:
		source.connect(signal_name, func(...arguments): heard.append([signal_name] + arguments))
	return heard
