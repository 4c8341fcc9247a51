extends EnemyState
## Heads for the player, which leads it around its cover, and stops as soon as it has a shot.


func enter_state() -> void:
	enemy.run_after(enemy.player)


func physics_process(_delta: float) -> void:
	var here := enemy.global_position
	var goal := enemy.player.global_position
	# Both shoulders must be clear, or the arrow would graze the corner.
	var side := here.direction_to(goal).cross(Vector3.UP) * 0.3
	if enemy.has_clear_line(here - side, goal) and enemy.has_clear_line(here + side, goal):
		fsm.send_event(&"done")


func exit_state() -> void:
	enemy.mover.stop()
