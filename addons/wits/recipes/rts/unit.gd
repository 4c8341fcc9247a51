extends Node2D
# The brain calls strike(). All the rest of a unit is set in the inspector.

var health := 6.0

@onready var brain: CustomStateMachine = $Brain


func strike() -> void:
	create_tween().tween_property($Sprite, "position:x", 0.0, 0.25).from(9.0)
	brain.get_value("target").hurt()


func hurt() -> void:
	health -= 1.0
	if health <= 0.0:
		queue_free()
