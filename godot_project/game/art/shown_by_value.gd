extends Node3D
## A part of a model that shows while one of the brain's values is true, or high enough.

@export var brain: CustomStateMachine
@export var key := &""
@export var at_least := 1.0


func _process(_delta: float) -> void:
	visible = float(brain.get_value(key, 0.0)) >= at_least
