extends "../states/chase.gd"
## A chase that goes only so far, so that a dash gets the player out of it.

var _start: Vector3

@onready var _raider: Raider = owner


func enter_state() -> void:
	_start = enemy.global_position
	super()


func physics_process(delta: float) -> void:
	if enemy.global_position.distance_to(_start) > _raider.chase_distance:
		fsm.send_event(&"done")
	else:
		super(delta)
