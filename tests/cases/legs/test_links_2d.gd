extends "test_links_3d.gd"


func _init():
	is_3d = false
