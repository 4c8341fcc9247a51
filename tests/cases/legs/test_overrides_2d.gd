extends "test_overrides_3d.gd"


func _init():
	is_3d = false
