extends Node3D
## Turns on the spot, and stops while anyone is in its cone.

@export var degrees_per_second := 25.0

@onready var sensor: WitsFovSensor3D = $Sensor
@onready var alarm: Label3D = $Alarm


func _physics_process(delta: float) -> void:
	var target := sensor.get_nearest_target()
	alarm.visible = target != null
	if target == null:
		rotation_degrees.y += degrees_per_second * delta
