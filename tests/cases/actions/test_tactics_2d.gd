extends "test_tactics_3d.gd"


func _init():
	is_3d = false
