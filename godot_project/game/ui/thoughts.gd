extends WitsDebugDraw
## One key shows what the AI thinks. The addon draws all of it but the rings of the camp.

## Static, so that it outlasts a restart.
static var is_shown := false


func _ready() -> void:
	_apply()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"show_thoughts"):
		is_shown = not is_shown
		_apply()


func _apply() -> void:
	enabled = is_shown
	get_tree().set_group(&"thoughts", "visible", is_shown)
