extends EnemyState
## Strolls to one of the camp's wander points. After a chase, that is also the way home.

@onready var _raider: Raider = owner


func enter_state() -> void:
	enemy.player.attack_queue.leave(enemy)
	enemy.walk_to(_raider.camp.random_wander_point())


func physics_process(_delta: float) -> void:
	if not enemy.is_on_its_way():
		fsm.send_event(&"done")


func exit_state() -> void:
	enemy.mover.stop()
