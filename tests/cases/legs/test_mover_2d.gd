extends "test_mover_3d.gd"


func _init():
	is_3d = false
