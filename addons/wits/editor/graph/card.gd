@tool
extends GraphElement
# A state's title or an arrow's label. It draws itself, so its size is known before any frame.

enum WitsLook { STATE, GROUP, ANY, LABEL }

const ICON := 16.0
const LONGEST_LINE := 30
# Labels wrap early, because a graph runs out of width long before height.
const WRAP_AT := 14
const MOST_LINES := 5

var look := WitsLook.STATE
# A state's path, or a label's edge id.
var key := ""
var lines := PackedStringArray()
# Names of editor icons, before and after the text.
var leading_icon := ""
var trailing_icons := PackedStringArray()
var is_faulty := false
var is_lit := false:
	set(value):
		if value != is_lit:
			is_lit = value
			queue_redraw()


func _init() -> void:
	draggable = false
	mouse_default_cursor_shape = Control.CURSOR_POINTING_HAND
	node_selected.connect(queue_redraw)
	node_deselected.connect(queue_redraw)


func _draw() -> void:
	var accent := get_theme_color("accent_color", "Editor")
	var ink := get_theme_color("font_color", "Editor")
	var base := get_theme_color("base_color", "Editor")
	var is_faint := look in [WitsLook.ANY, WitsLook.LABEL]
	var box := StyleBoxFlat.new()
	box.bg_color = base.lerp(ink, 0.03 if is_faint else 0.16)
	box.border_color = base.lerp(ink, 0.25 if look == WitsLook.LABEL else 0.45)
	if is_faulty:
		box.border_color = get_theme_color("warning_color", "Editor")
	if is_lit:
		box.bg_color = base.lerp(accent, 0.25 if look != WitsLook.STATE else 0.6)
	if is_lit or selected:
		box.border_color = accent
	box.set_border_width_all(2 if selected else 1)
	box.set_corner_radius_all(16 if look == WitsLook.ANY else 6)
	if look == WitsLook.GROUP:
		box.corner_radius_bottom_left = 0
		box.corner_radius_bottom_right = 0
	draw_style_box(box, Rect2(Vector2.ZERO, size))

	var x := _draw_icon(leading_icon, _margin().x)
	var y := (size.y - lines.size() * _line_height()) / 2.0 + _font().get_ascent(_font_size())
	if not is_faint or is_lit:
		ink = get_theme_color("font_hover_color", "Editor")
	for line: String in lines:
		var place := Vector2(x, y).round()
		draw_string(_font(), place, line, HORIZONTAL_ALIGNMENT_LEFT, -1, _font_size(), ink)
		y += _line_height()
	x = size.x - _margin().x + 4.0 - trailing_icons.size() * (ICON + 4.0)
	for icon: String in trailing_icons:
		x = _draw_icon(icon, x)


func set_text(text: String) -> void:
	lines.clear()
	for line: String in text.split("\n", false):
		lines.append_array(_wrap(line) if look == WitsLook.LABEL else PackedStringArray([line]))
	if lines.size() > MOST_LINES:
		lines.resize(MOST_LINES)
		lines[-1] += " …"
	for index: int in lines.size():
		if lines[index].length() > LONGEST_LINE:
			lines[index] = lines[index].left(LONGEST_LINE - 1) + "…"


# The room that it needs. Call it inside the tree.
func measure() -> Vector2:
	var width := 0.0
	for line: String in lines:
		var extent := _font().get_string_size(line, HORIZONTAL_ALIGNMENT_LEFT, -1, _font_size())
		width = maxf(width, extent.x)
	var icons := trailing_icons.size() + int(not leading_icon.is_empty())
	width += icons * (ICON + 4.0) - (0.0 if lines else 4.0)
	return (Vector2(width, maxf(ICON, lines.size() * _line_height())) + 2.0 * _margin()).ceil()


func _draw_icon(icon: String, x: float) -> float:
	if icon.is_empty():
		return x
	var place := Rect2(x, roundf((size.y - ICON) / 2.0), ICON, ICON)
	draw_texture_rect(get_theme_icon(icon, "EditorIcons"), place, false)
	return x + ICON + 4.0


static func _wrap(line: String) -> PackedStringArray:
	var wrapped := PackedStringArray()
	for word: String in line.split(" ", false):
		if wrapped and (wrapped[-1].length() + word.length() < WRAP_AT or wrapped[-1] == "if"):
			wrapped[-1] += " " + word
		else:
			wrapped.append(word)
	return wrapped


func _margin() -> Vector2:
	return (
		Vector2(5, 2) if look == WitsLook.LABEL else Vector2(10, 4 if look == WitsLook.GROUP else 7)
	)


# The editor's font for graphs, which stays sharp at any zoom.
func _font() -> Font:
	var is_bold := look in [WitsLook.STATE, WitsLook.GROUP]
	return get_theme_font("main_bold_msdf" if is_bold else "main_msdf", "EditorFonts")


func _font_size() -> int:
	return 13 if look == WitsLook.LABEL else 15


func _line_height() -> float:
	return _font_size() + 3.0
