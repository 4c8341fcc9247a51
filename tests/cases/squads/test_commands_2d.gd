extends "test_commands_3d.gd"


func _init():
	is_3d = false
