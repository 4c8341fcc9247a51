extends "res://cases/debug/fight_cases.gd"


func _init():
	is_3d = true
