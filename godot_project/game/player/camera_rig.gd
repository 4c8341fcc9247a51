class_name CameraRig
extends Node3D
## Trails the player, and shakes when something calls [code]shake[/code] on the "camera" group.

@export var target: Node3D
## The middle of the view stays within this part of the ground.
@export var limits := Rect2(-20.0, -27.0, 40.0, 39.0)

var _shake := 0.0

@onready var _camera: Camera3D = $Camera


func _ready() -> void:
	position = _goal()


func _physics_process(delta: float) -> void:
	position = position.lerp(_goal(), 1.0 - exp(-6.0 * delta))
	_shake = move_toward(_shake, 0.0, 1.5 * delta)
	_camera.h_offset = sin(_shake * 90.0) * _shake
	_camera.v_offset = sin(_shake * 67.0) * _shake


func shake(metres: float) -> void:
	_shake = maxf(_shake, metres)


func _goal() -> Vector3:
	var spot := Vector2(target.position.x, target.position.z).clamp(limits.position, limits.end)
	return Vector3(spot.x, target.position.y, spot.y)
