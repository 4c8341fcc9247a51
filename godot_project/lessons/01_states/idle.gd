extends Node
## Stands still until there is a reason not to.

var fsm: CustomStateMachine


func physics_process(_delta: float) -> void:
	if fsm.get_value("is_firing"):
		fsm.change_state("Fire")
	elif fsm.get_value("is_moving"):
		fsm.change_state("Move")
