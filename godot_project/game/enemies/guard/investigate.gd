extends EnemyState
## Goes to the "clue" and looks around. Both the eyes and the ears write that value.

@export var search_time := 2.5

var _searched := 0.0


func enter_state() -> void:
	_searched = 0.0
	enemy.run_to(fsm.get_value(&"clue"))


func physics_process(delta: float) -> void:
	if enemy.is_on_its_way():
		return
	enemy.rotate_y(TAU * delta / search_time)
	_searched += delta
	if _searched >= search_time:
		fsm.send_event(&"done")


func exit_state() -> void:
	enemy.mover.stop()
