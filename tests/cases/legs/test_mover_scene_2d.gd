extends "test_mover_scene_3d.gd"


func _init():
	is_3d = false
