extends EnemyState
## Leaves the queue and keeps out of the way until it has rested.

@export var distance := 4.8

@onready var _raider: Raider = owner


func enter_state() -> void:
	enemy.player.attack_queue.leave(enemy)
	if _raider.rest.is_stopped():
		_raider.rest.start(_raider.requeue_time)


func physics_process(_delta: float) -> void:
	var threat := enemy.player.global_position
	var spot := threat + threat.direction_to(enemy.global_position) * distance
	enemy.sidestep_to(enemy.last_clear_point(threat, spot), enemy.walk_speed)
	if _raider.rest.is_stopped():
		fsm.change_state("Circle")


func exit_state() -> void:
	enemy.mover.stop()
