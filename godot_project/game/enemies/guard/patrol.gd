extends EnemyState
## Walks from stop to stop, and takes the route up again where it left off.

var _next := 0

@onready var _guard: Guard = owner
@onready var _post := _guard.global_transform


func enter_state() -> void:
	var route := _guard.route
	enemy.walk_to(route.get_child(_next).global_position if route else _post.origin)


func physics_process(_delta: float) -> void:
	if enemy.is_on_its_way():
		return
	if _guard.route:
		_next = (_next + 1) % _guard.route.get_child_count()
		enter_state()
	else:
		enemy.face(_post * Vector3.FORWARD, 0.1)


func exit_state() -> void:
	enemy.mover.stop()
