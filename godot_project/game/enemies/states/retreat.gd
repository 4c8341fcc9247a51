extends EnemyState
## Runs to whichever nearby spot is farthest from the player.

@export var distance := 6.0


func enter_state() -> void:
	var here := enemy.global_position
	var threat := enemy.player.global_position
	var best := here
	for eighth: int in 8:
		var way := Vector3.FORWARD.rotated(Vector3.UP, eighth * TAU / 8.0)
		var spot := enemy.last_clear_point(here, here + way * distance)
		if spot.distance_to(threat) > best.distance_to(threat):
			best = spot
	enemy.run_to(best)


func exit_state() -> void:
	enemy.mover.stop()
