extends CanvasLayer
# The bar over every recipe. It also fits the recipe to the window, whatever the project's settings.

const SIZE := Vector2i(1152, 648)
# A scene that opens recipes puts its own path into this metadata of the tree. Esc then leads there.
const MENU := &"wits_recipes_menu"

@export var title := ""
@export var help := ""

var _window_before := {}


func _ready() -> void:
	%Title.text = title
	%Help.text = help
	if get_tree().has_meta(MENU):
		%Keys.text += "    Esc: menu"
	_set_window(&"content_scale_size", SIZE)
	_set_window(&"content_scale_mode", Window.CONTENT_SCALE_MODE_CANVAS_ITEMS)
	_set_window(&"content_scale_aspect", Window.CONTENT_SCALE_ASPECT_KEEP)


func _exit_tree() -> void:
	get_tree().paused = false
	for property: StringName in _window_before:
		get_window().set(property, _window_before[property])


func _unhandled_key_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key.pressed and key.keycode == KEY_R:
		get_tree().reload_current_scene()
	elif key.pressed and key.keycode == KEY_ESCAPE and get_tree().has_meta(MENU):
		get_tree().change_scene_to_file(get_tree().get_meta(MENU))


func show_status(text: String) -> void:
	%Status.text = text


func end_game(text: String) -> void:
	%Banner.text = text + "\nPress R to play again"
	%Banner.show()
	get_tree().paused = true


func _set_window(property: StringName, value: Variant) -> void:
	_window_before[property] = get_window().get(property)
	get_window().set(property, value)
