extends StaticBody3D


func open() -> void:
	remove_from_group("chests")
	create_tween().tween_property($Hinge, "rotation:x", -1.9, 0.3)
