extends Node
## Shows the sensor's two tests apart.

@export var sensor: WitsFovSensor3D
@export var hero: Node3D


func _process(_delta: float) -> void:
	var angle := sensor.get_forward().angle_to(hero.global_position - sensor.global_position)
	var reach := "In range" if sensor.is_in_range(hero) else "Out of range"
	var cone := "in the cone" if sensor.is_in_cone(hero) else "outside the cone"
	var verdict := "seen" if sensor.has_target(hero) else "not seen"
	%Frame.show_status("%s, %d° off centre, %s: %s" % [reach, rad_to_deg(angle), cone, verdict])
