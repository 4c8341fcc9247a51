extends "res://lib/test_case.gd"
## A world with a camera that shows 20 units to each side, and a WitsDebugDraw outside that world.

const Stage := preload("res://cases/senses/stage.gd")
const SIZE := Vector2i(1280, 1280)

var is_3d := false
var stage: Stage
var camera
var overlay: WitsDebugDraw


func _ready():
	stage = add(Stage.new(is_3d))
	stage.size = SIZE
	camera = add_camera(stage)
	overlay = add(WitsDebugDraw.new())


func add_camera(viewport: Viewport):
	var node = add(stage.make("Camera"), viewport)
	if is_3d:
		node.look_at_from_position(Vector3(0, 26, 8), Vector3.ZERO)
	return node


## The marks and labels called [param kind] that the last frame drew.
func drawn(kind: String) -> Array:
	return overlay._get_drawing().filter(func(mark): return mark.name == kind)


func label_of(node: Node) -> Dictionary:
	for label in drawn("label"):
		if label.node == node:
			return label
	return {"lines": PackedStringArray(), "health": "", "bar": -1.0, "rect": Rect2()}


func lines_over(node: Node) -> Array:
	return Array(label_of(node).lines)


## Where the engine puts a global point on the screen.
func pixel_of(point) -> Vector2:
	return camera.unproject_position(point) if is_3d else stage.canvas_transform * point


## Waits until a cone has been drawn, cut and drawn again.
func settle():
	await ticks(5)


func hue_of(mark: Dictionary) -> String:
	var degrees: float = mark.color.h * 360
	for hue in [[15, "red"], [60, "yellow"], [160, "green"], [240, "blue"]]:
		if degrees < hue[0]:
			return hue[1]
	return "other"
