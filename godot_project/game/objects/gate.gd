class_name Gate
extends StaticBody3D
## A door that changes the paths, both on the nav grid and on the engine's navmesh.

@export var grid: WitsNavGrid3D

var is_open := false

@onready var _animation: AnimationPlayer = $Animation


## Does nothing while the gate moves, or while somebody stands in the doorway.
func toggle() -> void:
	if _animation.is_playing() or (is_open and $Doorway.has_overlapping_bodies()):
		return
	_set_open(not is_open)
	$Clank.sound()
	WitsHearingSensor3D.make_noise(self, global_position, 9.0, &"gate")


func to_save() -> Dictionary:
	return {"is_open": is_open}


func from_save(save: Dictionary) -> void:
	if save.is_open:
		_set_open(true)


func _set_open(open: bool) -> void:
	is_open = open
	collision_layer = 0 if is_open else 1
	grid.rebake_region(global_transform * AABB(Vector3(-3.0, 0.0, -1.0), Vector3(6.0, 2.0, 2.0)))
	$Link.enabled = is_open
	_animation.play(&"open" if is_open else &"shut")
