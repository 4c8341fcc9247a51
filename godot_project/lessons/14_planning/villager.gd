extends Node3D
## Knows where things are. Your keys only change values, and the planner in its Brain does the rest.

@export var shed: Node3D
@export var pine: Node3D
@export var bush: Node3D
@export var fire: Node3D

@onready var brain: CustomStateMachine = $Brain


func put_out_fire() -> void:
	brain.set_value("fire_lit", false)


func allow_axe(allowed: bool) -> void:
	brain.set_value("axe_in_shed", allowed)
	brain.set_value("has_axe", false)


func swing() -> void:
	$Model.play(&"strike")
