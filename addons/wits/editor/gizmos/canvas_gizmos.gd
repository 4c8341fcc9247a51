@tool
extends RefCounted
# Ranges, cones and the grid preview in the 2D view.

const WitsGridPreview := preload("grid_preview.gd")
const WitsHandle := preload("handle.gd")
const WitsReach := preload("reach.gd")

# Pixels from a handle within which a press takes it, at an editor scale of 1.
const GRAB_DISTANCE := 9.0

var _undo: EditorUndoRedoManager
var _dragged: WitsHandle
var _before: float


static func is_on_canvas(node: Node) -> bool:
	var item := node as Node2D
	if item == null or not item.is_visible_in_tree():
		return false
	return item.get_viewport() == EditorInterface.get_editor_viewport_2d()


func _init(undo: EditorUndoRedoManager) -> void:
	_undo = undo


func draw_grid(overlay: Control, preview: WitsGridPreview) -> void:
	overlay.draw_set_transform_matrix((preview.grid as Node2D).get_viewport_transform())
	for part: String in preview.parts:
		var points: PackedVector2Array = preview.parts[part]
		var color: Color = WitsGridPreview.COLORS[part]
		if part != "edges":
			_fill(overlay, points, color)
		elif not points.is_empty():
			overlay.draw_multiline(points, color)
	overlay.draw_set_transform_matrix(Transform2D.IDENTITY)


func draw_sensor(overlay: Control, sensor: Node2D, has_handles: bool) -> void:
	var reach := WitsReach.new(sensor)
	var strength := 1.0 if has_handles else 0.5
	var width := 0.75 * EditorInterface.get_editor_scale()
	_fill(overlay, _pixels(sensor, reach.triangles()), Color(WitsReach.COLOR, 0.15 * strength))
	overlay.draw_multiline(
		_pixels(sensor, reach.edges()), Color(WitsReach.COLOR, strength), width, true
	)
	if not has_handles:
		return
	var icon := overlay.get_theme_icon(&"EditorHandle", &"EditorIcons")
	for handle in WitsHandle.all_of(sensor):
		overlay.draw_texture(icon, _pixels(sensor, [handle.point])[0] - icon.get_size() / 2.0)
	if _dragged:
		_draw_value(overlay)


# Returns whether the event was meant for a handle of `sensor`.
func take_input(event: InputEvent, sensor: Node2D) -> bool:
	var button := event as InputEventMouseButton
	var is_left := button != null and button.button_index == MOUSE_BUTTON_LEFT
	if _dragged == null:
		return is_left and button.pressed and _grab(sensor, button.position)
	var is_right := button != null and button.button_index == MOUSE_BUTTON_RIGHT
	var motion := event as InputEventMouseMotion
	if motion:
		var to := _to_screen(sensor).affine_inverse() * motion.position
		_dragged.drag_to(Vector3(to.x, to.y, 0.0), motion.is_command_or_control_pressed())
	elif is_left and not button.pressed:
		_dragged.commit(_undo, _before)
		_dragged = null
	elif is_right or event.is_action_pressed(&"ui_cancel"):
		cancel()
	else:
		return false
	return true


func cancel() -> void:
	if _dragged and is_instance_valid(_dragged.sensor):
		_dragged.sensor.set(_dragged.property, _before)
	_dragged = null


func _grab(sensor: Node2D, pixel: Vector2) -> bool:
	var nearest := GRAB_DISTANCE * EditorInterface.get_editor_scale()
	for handle in WitsHandle.all_of(sensor):
		var distance := _pixels(sensor, [handle.point])[0].distance_to(pixel)
		if distance < nearest:
			nearest = distance
			_dragged = handle
			_before = handle.value()
	return _dragged != null


func _draw_value(overlay: Control) -> void:
	var font := overlay.get_theme_font(&"bold", &"EditorFonts")
	var size := overlay.get_theme_font_size(&"bold_size", &"EditorFonts")
	var text := "%s: %.0f" % [_dragged.property.capitalize(), _dragged.value()]
	var at := overlay.get_local_mouse_position() + Vector2(size, -size)
	overlay.draw_string_outline(font, at, text, HORIZONTAL_ALIGNMENT_LEFT, -1, size, 4, Color.BLACK)
	overlay.draw_string(font, at, text, HORIZONTAL_ALIGNMENT_LEFT, -1, size)


func _fill(overlay: Control, corners: PackedVector2Array, color: Color) -> void:
	if not corners.is_empty():
		RenderingServer.canvas_item_add_triangle_array(
			overlay.get_canvas_item(), [], corners, [color]
		)


func _to_screen(sensor: Node2D) -> Transform2D:
	return sensor.get_viewport_transform() * WitsReach.frame_2d(sensor)


func _pixels(sensor: Node2D, points: PackedVector3Array) -> PackedVector2Array:
	var flat := PackedVector2Array()
	for point in points:
		flat.append(Vector2(point.x, point.y))
	return _to_screen(sensor) * flat
