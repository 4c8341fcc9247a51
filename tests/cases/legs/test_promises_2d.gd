extends "test_promises_3d.gd"


func _init():
	is_3d = false
