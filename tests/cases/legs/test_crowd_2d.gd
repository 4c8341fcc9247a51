extends "test_crowd_3d.gd"


func _init():
	is_3d = false
