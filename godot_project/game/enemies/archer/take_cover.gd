extends EnemyState
## Runs to the nearest place that hides it from the player, and waits there.

@export var search_distance := 10.0
@export var hide_time := 0.9

var _cover: WitsCoverPoint3D
var _hidden_for := 0.0


func enter_state() -> void:
	_hidden_for = 0.0
	_cover = WitsCoverPoint3D.find(enemy, enemy.player, search_distance)
	if _cover:
		_cover.claim(enemy, enemy.player)
		enemy.run_to(_cover.global_position)


func physics_process(delta: float) -> void:
	if _cover and _cover.is_exposed():
		fsm.send_event(&"flanked")
	elif not enemy.is_on_its_way():
		_hidden_for += delta
		if _hidden_for >= hide_time:
			fsm.send_event(&"done")


func exit_state() -> void:
	enemy.mover.stop()
	if _cover:
		_cover.release(enemy)
