extends EnemyState
## Joins the player's attack queue, and keeps to the place on the ring that the queue gives it.

@onready var _raider: Raider = owner


func enter_state() -> void:
	if _raider.rest.is_stopped():
		enemy.player.attack_queue.join(enemy)
	else:
		fsm.change_state("BackOff")


func physics_process(_delta: float) -> void:
	var place := enemy.player.attack_queue.get_ring_position_3d(enemy)
	enemy.sidestep_to(enemy.last_clear_point(enemy.player.global_position, place))


func exit_state() -> void:
	enemy.mover.stop()
