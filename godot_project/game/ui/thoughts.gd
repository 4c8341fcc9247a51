extends WitsDebugDraw
## One key shows what the AI thinks. The addon draws all of it but the rings of the camp.


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"show_thoughts"):
		enabled = not enabled
		get_tree().set_group(&"thoughts", "visible", enabled)
