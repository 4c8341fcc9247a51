extends "test_baking_3d.gd"


func _init():
	is_3d = false
