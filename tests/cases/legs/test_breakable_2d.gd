extends "test_breakable_3d.gd"


func _init():
	is_3d = false
