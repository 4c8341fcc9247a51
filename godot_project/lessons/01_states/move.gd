extends Node
## Walks. No other state does, so the archer cannot walk while firing.

const Bowman := preload("archer.gd")

var fsm: CustomStateMachine

@onready var archer: Bowman = owner


func physics_process(_delta: float) -> void:
	if fsm.get_value("is_firing"):
		fsm.change_state("Fire")
	elif not fsm.get_value("is_moving"):
		fsm.change_state("Idle")
	else:
		archer.turn()
		archer.walk()
