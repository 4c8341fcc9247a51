extends Sprite2D
# Shoots the creep in range that has the shortest way left.

@onready var sensor: WitsRangeSensor2D = $Range


func shoot() -> void:
	var first: Node2D = null
	var shortest := INF
	for creep: Node2D in sensor.get_targets():
		var way_left: float = creep.mover.get_remaining_distance()
		if way_left < shortest:
			first = creep
			shortest = way_left
	if first:
		$Gun.look_at(first.global_position)
		create_tween().tween_property($Gun/Flash, "modulate:a", 0.0, 0.2).from(1.0)
		first.hurt()
