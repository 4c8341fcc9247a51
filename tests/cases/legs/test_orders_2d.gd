extends "test_orders_3d.gd"


func _init():
	is_3d = false
