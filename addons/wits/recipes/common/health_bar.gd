extends Node2D
# Shows its parent's `health` once that has fallen.

@export var height := 20.0

@onready var _full: float = get_parent().health


func _process(_delta: float) -> void:
	global_rotation = 0.0
	visible = get_parent().health < _full
	queue_redraw()


func _draw() -> void:
	var share: float = maxf(get_parent().health / _full, 0.0)
	draw_rect(Rect2(-13, -height - 1, 26, 6), Color("221d33"))
	draw_rect(Rect2(-12, -height, 24 * share, 4), Color("f2555a").lerp(Color("a5d143"), share))
