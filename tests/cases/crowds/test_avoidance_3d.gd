extends "res://cases/crowds/crowd_case.gd"


func _init():
	is_3d = true
