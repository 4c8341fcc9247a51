extends "cover_cases.gd"


func _init():
	dimension = "2D"
