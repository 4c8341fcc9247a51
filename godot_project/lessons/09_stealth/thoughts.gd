extends Node2D
## Draws what its parent, a guard, sees and thinks: the cone, its awareness, state and path.

const Pen := preload("../common/pen.gd")
const Watchman := preload("guard.gd")

var _cone := PackedVector2Array()

@onready var _guard: Watchman = get_parent()


func _physics_process(_delta: float) -> void:
	global_transform = Transform2D.IDENTITY
	_cone = _guard.eyes.get_cone_outline()
	queue_redraw()


func _draw() -> void:
	if _cone.is_empty() or _guard.brain.current_state == null:
		return
	var at := _guard.global_position
	var awareness := _guard.eyes.get_awareness(get_tree().get_first_node_in_group("player"))
	var color := Pen.GOLD.lerp(Pen.RED, awareness)
	var near := Color(color, 0.55)
	var far := Color(color, 0.22)
	for i: int in range(1, _cone.size() - 1):
		draw_primitive([at, _cone[i], _cone[i + 1]], [near, far, far], [])
	var path := _guard.mover.get_current_path()
	if path.size() > 1 and not _guard.brain.is_in_state("Patrol"):
		draw_polyline(path, Pen.RED, 2.0, true)
		draw_circle(path[-1], 7.0, Pen.RED, false, 2.0, true)
	draw_rect(Rect2(at + Vector2(-30, -46), Vector2(60, 25)), Color(Pen.INK, 0.85))
	draw_rect(Rect2(at + Vector2(-30, -25), Vector2(60 * awareness, 4)), color)
	Pen.write(self, _guard.brain.current_state.name, at + Vector2(0, -35), 14, Pen.CREAM)
