extends EnemyState
## Lies there for a moment, and is gone.

@export var linger_time := 1.4


func enter_state() -> void:
	enemy.mover.keep_apart = false
	await fsm.wait(self, linger_time)
	enemy.queue_free()
