extends Node
## Runs after whom the eyes have found.

const Imp := preload("enemy.gd")

var fsm: CustomStateMachine

@onready var enemy: Imp = owner


func enter_state() -> void:
	enemy.add_to_group("chasing")
	enemy.mover.speed = 4.5
	enemy.mover.follow(fsm.get_value("target"))


func exit_state() -> void:
	enemy.remove_from_group("chasing")
