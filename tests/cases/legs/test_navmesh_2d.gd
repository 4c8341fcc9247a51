extends "test_navmesh_3d.gd"


func _init():
	is_3d = false
