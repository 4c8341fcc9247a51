extends Node
## Goes to where the thief was last seen, and looks around until its GiveUp transition fires.

const Watchman := preload("guard.gd")

var fsm: CustomStateMachine

@onready var guard: Watchman = owner


func enter_state() -> void:
	var key := "last_known_position"
	guard.mover.move_to(fsm.get_value(key))


func physics_process(delta: float) -> void:
	if guard.mover.has_arrived():
		guard.rotation += 2.0 * delta
