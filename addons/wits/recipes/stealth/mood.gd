extends Node2D
# Shows what its parent, a guard, sees and thinks: the cone, and a sign over its head.

const CALM := Color("f5bd3f")
const ALARMED := Color("f2353a")
const SIGNS := {"Chase": "!", "Search": "!?", "Stare": "?", "Check": "?", "Wonder": "..."}

var _cone := PackedVector2Array()

@onready var _brain: CustomStateMachine = $"../Brain"
@onready var _eyes: WitsSightSensor2D = $"../Eyes"


func _physics_process(_delta: float) -> void:
	_cone = _eyes.get_cone_outline()
	queue_redraw()


func _draw() -> void:
	draw_set_transform_matrix(global_transform.affine_inverse())
	var color := CALM.lerp(ALARMED, _brain.get_value("suspicion", 0.0))
	var fade := PackedColorArray([Color(color, 0.6), Color(color, 0.2), Color(color, 0.2)])
	for i: int in range(1, _cone.size() - 1):
		draw_primitive([_cone[0], _cone[i], _cone[i + 1]], fade, [])

	var text: String = SIGNS.get(_brain.get_active_path().get_slice("/", 1), "")
	var font := ThemeDB.fallback_font
	var at := global_position + Vector2(-20, -20)
	draw_string_outline(font, at, text, HORIZONTAL_ALIGNMENT_CENTER, 40, 26, 8, Color("221d33"))
	draw_string(font, at, text, HORIZONTAL_ALIGNMENT_CENTER, 40, 26, CALM)
