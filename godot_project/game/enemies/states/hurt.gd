extends EnemyState
## Flinches. The delay of a transition under this state ends it.


func enter_state() -> void:
	enemy.model.play(&"hurt")
