extends "test_moving_level_3d.gd"


func _init():
	is_3d = false
