extends Node
## Walks the route.

const Watchman := preload("guard.gd")

var _next := 0

@onready var guard: Watchman = owner


func enter_state() -> void:
	guard.mover.speed = guard.walk_speed
	_walk_on()


func physics_process(_delta: float) -> void:
	if guard.mover.has_arrived():
		_next = (_next + 1) % guard.route.points.size()
		_walk_on()


func _walk_on() -> void:
	guard.mover.move_to(guard.route.to_global(guard.route.points[_next]))
