extends Node
## Shoots on entering, and again after each reload.

const Bowman := preload("archer.gd")

@export var reload_time := 0.25

var fsm: CustomStateMachine
var _reload_left := 0.0

@onready var archer: Bowman = owner


func enter_state() -> void:
	_reload_left = 0.0
	%Model.play(&"aim")


func exit_state() -> void:
	%Model.play(&"rest")


func physics_process(delta: float) -> void:
	if not fsm.get_value("is_firing"):
		fsm.change_state("Move" if fsm.get_value("is_moving") else "Idle")
		return
	archer.turn()
	_reload_left -= delta
	if _reload_left <= 0.0:
		_reload_left = reload_time
		archer.shoot()
