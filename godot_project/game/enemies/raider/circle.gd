extends EnemyState
## Joins the player's attack queue, and keeps to the place on the ring that the queue gives it.

@onready var _raider: Raider = owner


func enter_state() -> void:
	if _raider.rest.is_stopped():
		enemy.player.attack_queue.join(enemy)
	else:
		fsm.change_state("BackOff")


func physics_process(_delta: float) -> void:
	var centre := enemy.player.global_position
	var place := enemy.player.attack_queue.get_ring_position_3d(enemy) - centre
	# Along the ring, a little at a time: the straight way to the far side leads past the sword.
	var angle := place.signed_angle_to(enemy.global_position - centre, Vector3.UP)
	place = place.rotated(Vector3.UP, move_toward(angle, 0.0, 0.7))
	enemy.sidestep_to(enemy.last_clear_point(centre, centre + place))


func exit_state() -> void:
	enemy.mover.stop()
