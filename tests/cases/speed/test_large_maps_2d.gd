extends "test_large_maps_3d.gd"


func _init():
	is_3d = false
