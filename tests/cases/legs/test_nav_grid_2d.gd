extends "test_nav_grid_3d.gd"


func _init():
	is_3d = false
