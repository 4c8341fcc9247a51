class_name Puppet
extends Node3D
## Animates a character's model: its legs by its speed, and the rest on request.

const FLASH: Material = preload("materials/flash.tres")

## Drawn over every part, except during a flash.
@export var overlay: Material

var _flash_left := 0.0

@onready var _gait: AnimationPlayer = $Gait
@onready var _action: AnimationPlayer = $Action
@onready var _last_position := global_position


func _ready() -> void:
	_set_overlay(overlay)


func _physics_process(delta: float) -> void:
	var speed := global_position.distance_to(_last_position) / delta
	_last_position = global_position
	_gait.play(&"run" if speed > 0.3 else &"stand")
	_gait.speed_scale = clampf(speed / 4.0, 0.7, 1.7)
	if _flash_left > 0.0:
		_flash_left -= delta
		if _flash_left <= 0.0:
			_set_overlay(overlay)


## Plays an animation of actions.tres from its start.
func play(action: StringName) -> void:
	_action.play(action)
	_action.seek(0.0)


func flash() -> void:
	_flash_left = 0.09
	_set_overlay(FLASH)


func _set_overlay(material: Material) -> void:
	for part: MeshInstance3D in find_children("*", "MeshInstance3D"):
		part.material_overlay = material
