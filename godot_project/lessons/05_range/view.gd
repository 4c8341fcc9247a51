extends Node
## Puts the sensor's one comparison into words.

@export var sensor: WitsRangeSensor3D
@export var hero: Node3D


func _process(_delta: float) -> void:
	var distance := sensor.global_position.distance_to(hero.global_position)
	var verdict := "sensed" if sensor.has_target(hero) else "not sensed"
	%Frame.show_status("%.1f m away, radius %.1f m: %s" % [distance, sensor.radius, verdict])
