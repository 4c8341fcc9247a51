extends "test_gliding_3d.gd"


func _init():
	is_3d = false
