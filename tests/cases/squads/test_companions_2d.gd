extends "test_companions_3d.gd"


func _init():
	is_3d = false
