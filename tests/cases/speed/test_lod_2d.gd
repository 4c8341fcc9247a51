extends "test_lod_3d.gd"


func _init():
	is_3d = false
