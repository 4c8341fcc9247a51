extends Control
## A panel of the HUD whose background fades while an enemy is behind it.

## An enemy is drawn about this many pixels around its middle.
const ENEMY_SIZE := 50.0

var _opacity := 1.0


func _process(delta: float) -> void:
	# A few looks a second are enough.
	if Engine.get_process_frames() % 6 == 0:
		_opacity = 0.1 if _hides_an_enemy() else 1.0
	self_modulate.a = move_toward(self_modulate.a, _opacity, 5.0 * delta)


func _hides_an_enemy() -> bool:
	var camera := get_viewport().get_camera_3d()
	var area := get_global_rect().grow(ENEMY_SIZE)
	for enemy: Node3D in get_tree().get_nodes_in_group(&"enemies"):
		if area.has_point(camera.unproject_position(enemy.global_position + Vector3.UP)):
			return true
	return false
