extends EnemyState
## Runs at the player, around whatever is in the way.

## How near the player must be for an attack.
@export var reach := 1.8


func enter_state() -> void:
	enemy.run_after(enemy.player)


func physics_process(_delta: float) -> void:
	if enemy.distance_to_player() <= reach:
		fsm.send_event(&"in_reach")


func exit_state() -> void:
	enemy.mover.stop()
