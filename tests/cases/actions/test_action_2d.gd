extends "test_action_3d.gd"


func _init():
	is_3d = false
