extends Node2D
## A guard's settings. Its eyes send events to its brain, whose states give orders to its mover.

signal caught_thief

## The guard walks from point to point of this line, round and round.
@export var route: Line2D
@export var walk_speed := 55.0
@export var run_speed := 125.0

@onready var brain: CustomStateMachine = $Brain
@onready var eyes: WitsSightSensor2D = $Eyes
@onready var mover: WitsMover2D = $Mover


func return_to_post() -> void:
	global_position = route.to_global(route.points[0])
	brain.restart()


func _on_reach_body_entered(_thief: Node2D) -> void:
	caught_thief.emit()
