extends "test_patrol_3d.gd"


func _init():
	is_3d = false
