extends EnemyState
## Tracks the player, holds its aim for a last moment, and lets fly.

const ARROW := preload("../../combat/arrow.tscn")

@export var track_time := 0.5
@export var aim_time := 0.8

@onready var _telegraph: Sweep = %Telegraph


func enter_state() -> void:
	enemy.model.play(&"aim")
	_telegraph.play(aim_time)


func physics_process(_delta: float) -> void:
	if fsm.time_in_state < track_time:
		enemy.face(enemy.player.global_position, 0.4)
	elif fsm.time_in_state >= aim_time:
		var arrow: Node3D = ARROW.instantiate()
		arrow.shooter = enemy
		arrow.transform = enemy.transform.translated(Vector3.UP)
		enemy.add_sibling(arrow)
		enemy.model.play(&"rest")
		fsm.send_event(&"done")


func exit_state() -> void:
	_telegraph.stop()
