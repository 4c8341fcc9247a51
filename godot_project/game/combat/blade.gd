class_name Blade
extends WitsHitBox3D
## A hit box that is live for the length of one swing.

@export var swing_time := 0.12

var _swing: Tween


func swing() -> void:
	stop()
	active = true
	_swing = create_tween()
	_swing.tween_callback(stop).set_delay(swing_time)


func stop() -> void:
	active = false
	if _swing:
		_swing.kill()
