extends Node2D
# Shows what its parent, a guard, thinks: the torch's colour, and a sign over its head.

const CALM := Color("ffb61f")
const ALARMED := Color("ff2020")
const SIGNS := {"Chase": "!", "Search": "!?", "Stare": "?", "Check": "?", "Wonder": "..."}

@onready var _brain: CustomStateMachine = $"../Brain"


func _process(_delta: float) -> void:
	global_rotation = 0.0
	$"../Torch".color = CALM.lerp(ALARMED, _brain.get_value("suspicion", 0.0))
	queue_redraw()


func _draw() -> void:
	var text: String = SIGNS.get(_brain.get_active_path().get_slice("/", 1), "")
	var font := ThemeDB.fallback_font
	var at := Vector2(-20, -20)
	draw_string_outline(font, at, text, HORIZONTAL_ALIGNMENT_CENTER, 40, 26, 8, Color("221d33"))
	draw_string(font, at, text, HORIZONTAL_ALIGNMENT_CENTER, 40, 26, Color("f5bd3f"))
