extends "test_knowledge_3d.gd"


func _init():
	is_3d = false
