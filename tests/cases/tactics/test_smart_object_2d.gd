extends "smart_object_cases.gd"


func _init():
	dimension = "2D"
