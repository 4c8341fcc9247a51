extends Node
## Keeps the lessons' layout whole in a window of any shape, and gives the game its own back.

@onready var _before := get_window().content_scale_aspect


func _ready() -> void:
	get_window().content_scale_aspect = Window.CONTENT_SCALE_ASPECT_KEEP


func _exit_tree() -> void:
	get_window().content_scale_aspect = _before
