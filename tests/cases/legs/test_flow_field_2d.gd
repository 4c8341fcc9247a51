extends "test_flow_field_3d.gd"


func _init():
	is_3d = false
