extends EnemyState
## Picks the best trick in reach, walks to it and uses it. It knows nothing of any one of them.

@export var tag := "trick"
@export var search_distance := 20.0

var _object: WitsSmartObject3D
var _has_begun := false


func enter_state() -> void:
	_has_begun = false
	_object = WitsSmartObject3D.find_best(enemy, tag, search_distance)
	if _object and _object.claim(enemy):
		enemy.run_to(_object.get_slot_position(enemy))
	else:
		fsm.send_event(&"done")


func physics_process(_delta: float) -> void:
	# A finished use ends the claim.
	if not _object.is_claimed_by(enemy):
		fsm.send_event(&"done")
	elif not _has_begun and not enemy.is_on_its_way():
		_begin()


func exit_state() -> void:
	enemy.mover.stop()
	enemy.model.play(&"rest")
	if _object:
		_object.release(enemy)


func _begin() -> void:
	var is_there := enemy.global_position.distance_to(_object.get_slot_position(enemy)) < 1.5
	_has_begun = is_there and _object.use(enemy)
	if _has_begun:
		enemy.face(_object.global_position)
		enemy.model.play(&"use")
	else:
		fsm.send_event(&"done")
