extends Node3D
## What the guard can do. When it does which is in its Brain, whose actions call these methods.

@export var well: Node3D

var health := 100.0


func drink() -> void:
	health = 100.0


func strike() -> void:
	$Model.play(&"strike")
	$Sensor.get_nearest_target().register_hit(self, 10.0, global_position)
