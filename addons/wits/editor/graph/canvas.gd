@tool
extends Control
# A surface that pans and zooms, under a toolbar.

const ZOOM_STEP := 1.15
const LEAST_ZOOM := 0.05
const MOST_ZOOM := 3.0
const MOST_FITTED_ZOOM := 1.15
const MARGIN := 14.0
const TIP_ROOM := 6.0
const WHEEL_PAN := 60.0
const WHEEL := {
	MOUSE_BUTTON_WHEEL_UP: Vector2.DOWN,
	MOUSE_BUTTON_WHEEL_DOWN: Vector2.UP,
	MOUSE_BUTTON_WHEEL_LEFT: Vector2.RIGHT,
	MOUSE_BUTTON_WHEEL_RIGHT: Vector2.LEFT,
}

# It leaves out the editor's scale.
var zoom := 1.0
# Where the graph's origin is in this control.
var pan := Vector2.ZERO
# The view fits itself until the user pans or zooms.
var is_moved := false
# A line of advice along the bottom.
var tip := Label.new()

var _bar := PanelContainer.new()
var _tools := HBoxContainer.new()
var _icons := {}


func _init() -> void:
	clip_contents = true
	focus_mode = Control.FOCUS_ALL
	texture_filter = CanvasItem.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS
	size_flags_horizontal = Control.SIZE_EXPAND_FILL
	size_flags_vertical = Control.SIZE_EXPAND_FILL
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	_bar.add_child(_tools)
	_bar.set_anchors_preset(Control.PRESET_TOP_WIDE)
	add_child(_bar)
	var editor_scale := EditorInterface.get_editor_scale()
	tip.add_theme_font_size_override("font_size", roundi(12.0 * editor_scale))
	tip.add_theme_stylebox_override("normal", StyleBoxEmpty.new())
	tip.self_modulate.a = 0.7
	tip.set_anchors_preset(Control.PRESET_BOTTOM_LEFT)
	tip.grow_vertical = Control.GROW_DIRECTION_BEGIN
	tip.offset_left = 6.0 * editor_scale
	add_child(tip)


func get_menu_hbox() -> HBoxContainer:
	return _tools


func add_tool(title: String, hint: String, action: Callable, icon := "") -> Button:
	var button := Button.new()
	if icon:
		_icons[button] = icon
		button.icon = EditorInterface.get_editor_theme().get_icon(icon, "EditorIcons")
	button.text = title
	button.tooltip_text = hint
	button.theme_type_variation = &"FlatButton"
	button.focus_mode = Control.FOCUS_NONE
	button.pressed.connect(action)
	_tools.add_child(button)
	return button


func update_bar_theme() -> void:
	var editor := EditorInterface.get_editor_theme()
	for button: Button in _icons:
		button.icon = editor.get_icon(_icons[button], "EditorIcons")
	var style := StyleBoxFlat.new()
	style.bg_color = editor.get_color("base_color", "Editor")
	style.content_margin_bottom = 3.0 * EditorInterface.get_editor_scale()
	_bar.add_theme_stylebox_override("panel", style)


# From the graph's coordinates to this control's.
func get_graph_transform() -> Transform2D:
	return Transform2D(0.0, Vector2.ONE * zoom * EditorInterface.get_editor_scale(), 0.0, pan)


func to_graph(point: Vector2) -> Vector2:
	return get_graph_transform().affine_inverse() * point


# The part of this control that a fitted graph fills.
func get_room() -> Rect2:
	var top := _bar.get_combined_minimum_size().y
	var room := Rect2(
		0.0, top, size.x, size.y - top - TIP_ROOM * EditorInterface.get_editor_scale()
	)
	room = room.grow(-MARGIN * EditorInterface.get_editor_scale())
	return Rect2(room.position, room.size.max(Vector2(100.0, 60.0)))


func is_in_view(rect: Rect2) -> bool:
	var whole := get_room().grow(MARGIN * EditorInterface.get_editor_scale())
	return whole.encloses(get_graph_transform() * rect)


func fit_rect(rect: Rect2) -> void:
	var room := get_room()
	var ratio := room.size / rect.size.max(Vector2.ONE) / EditorInterface.get_editor_scale()
	zoom = clampf(minf(ratio.x, ratio.y), LEAST_ZOOM, MOST_FITTED_ZOOM)
	pan = (pan + room.get_center() - get_graph_transform() * rect.get_center()).round()
	is_moved = false
	queue_redraw()


# Pans as little as it takes to show `rect`.
func reveal_rect(rect: Rect2) -> void:
	if is_in_view(rect):
		return
	var shown := get_graph_transform() * rect
	var way := (get_room().end - shown.end).min(Vector2.ZERO)
	pan_by(way.max(get_room().position - shown.position))


func pan_by(way: Vector2) -> void:
	pan += way
	is_moved = true
	queue_redraw()


func zoom_by(factor: float, around: Vector2) -> void:
	var point := to_graph(around)
	zoom = clampf(zoom * factor, LEAST_ZOOM, MOST_ZOOM)
	pan_by(around - get_graph_transform() * point)


# Pans or zooms, and tells whether the event was for that.
func navigate(event: InputEvent) -> bool:
	var button := event as InputEventMouseButton
	if event is InputEventMouseMotion and event.button_mask & MOUSE_BUTTON_MASK_MIDDLE:
		pan_by(event.relative)
	elif event is InputEventMagnifyGesture:
		zoom_by(event.factor, event.position)
	elif event is InputEventPanGesture:
		pan_by(-event.delta * WHEEL_PAN / 3.0)
	elif button and button.pressed and button.button_index in WHEEL:
		_turn_wheel(button)
	else:
		return false
	return true


func _turn_wheel(event: InputEventMouseButton) -> void:
	var way: Vector2 = WHEEL[event.button_index] * (event.factor if event.factor else 1.0)
	var settings := EditorInterface.get_editor_settings()
	var wheel_pans: bool = settings.get_setting("editors/panning/sub_editors_panning_scheme") == 1
	if way.y and wheel_pans == event.is_command_or_control_pressed() and not event.shift_pressed:
		zoom_by(pow(ZOOM_STEP, way.y), event.position)
	else:
		pan_by((Vector2(way.y, way.x) if event.shift_pressed else way) * WHEEL_PAN)
