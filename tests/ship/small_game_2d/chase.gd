extends Node

var fsm: CustomStateMachine


func enter_state():
	$"../../Mover".follow(fsm.get_value("target"))
