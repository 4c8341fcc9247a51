extends Node2D
# The tree in the Brain does the thinking. Its Chase calls catch_thief() on arrival.

signal caught_thief

@export var route: Line2D


func _ready() -> void:
	$Brain/Think/Patrol.route = route


func catch_thief() -> void:
	caught_thief.emit()
