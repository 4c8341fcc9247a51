extends Node
## Runs after whom the eyes have put into the value "target".

const Watchman := preload("guard.gd")

var fsm: CustomStateMachine

@onready var guard: Watchman = owner


func enter_state() -> void:
	guard.mover.speed = guard.run_speed
	guard.mover.follow(fsm.get_value("target"))
