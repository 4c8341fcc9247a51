extends "test_turns_3d.gd"


func _init():
	is_3d = false
