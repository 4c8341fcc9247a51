@tool
extends RefCounted
# The colors, fonts and icons of the graph, for the editor's present theme.

const TITLE_SIZE := 14
const TEXT_SIZE := 12
# Green is left out, because it means "running".
const HUES := {
	"parallel machine": 0.6,
	"selector": 0.11,
	"utility": 0.92,
	"random": 0.92,
	"sequence": 0.52,
	"parallel": 0.75,
	"planner": 0.04,
	"query": 0.82,
}
const OTHER_HUE := 0.68
const SHADED := ["state", "machine"]
# Those kinds take these in turn, and an arrow has the color of its target.
const STATE_HUES := [0.6, 0.08, 0.78, 0.5, 0.93, 0.14, 0.68, 0.01]

static var _icons := {}

var is_dark: bool
var ground: Color
var card: Color
var ink: Color
var faint: Color
var accent: Color
var running: Color
var warning: Color
var error: Color
var font: Font
var bold: Font

var _theme := EditorInterface.get_editor_theme()


func _init() -> void:
	var base := _theme.get_color("base_color", "Editor")
	is_dark = base.get_luminance() < 0.5
	ground = base.darkened(0.42) if is_dark else base.lightened(0.35)
	card = base.lightened(0.03) if is_dark else Color.WHITE
	ink = card.lerp(Color.WHITE if is_dark else Color.BLACK, 0.9)
	faint = card.lerp(ink, 0.66)
	accent = _theme.get_color("accent_color", "Editor")
	running = Color(0.35, 0.87, 0.5) if is_dark else Color(0.05, 0.56, 0.24)
	warning = _theme.get_color("warning_color", "Editor")
	error = _theme.get_color("error_color", "Editor")
	# The editor's fonts for graphs stay sharp at any zoom.
	font = _theme.get_font("main_msdf", "EditorFonts")
	bold = _theme.get_font("main_bold_msdf", "EditorFonts")


func color_of(kind: String, shade := 0) -> Color:
	if kind == "any":
		return faint
	var hue: float = HUES.get(kind, OTHER_HUE)
	if kind in SHADED:
		hue = STATE_HUES[shade % STATE_HUES.size()]
	var strength := 1.0 if kind in HUES or kind in SHADED else 0.6
	if is_dark:
		var color := Color.from_hsv(hue, 0.55 * strength, 1.0)
		return color.lightened(maxf(0.7 - color.get_luminance(), 0.0) * 1.6)
	var deep := Color.from_hsv(hue, 0.9 * strength, 0.75)
	return deep.darkened(maxf(deep.get_luminance() - 0.4, 0.0) * 1.3)


func tone(title: String) -> Color:
	return {"good": running, "bad": error, "wait": warning}.get(title, faint)


func editor_icon(title: String) -> Texture2D:
	return _theme.get_icon(title, "EditorIcons")


# A class's icon in white, to be tinted. It is made from the file, which may not be imported yet.
func class_icon(title: String, icon_scale := 3.0) -> Texture2D:
	var key := [title, icon_scale]
	if key not in _icons:
		var folder: String = get_script().resource_path.get_base_dir() + "/../../icons/"
		var path := (folder + title + ".svg").simplify_path()
		if not FileAccess.file_exists(path):
			path = (folder + "WitsState.svg").simplify_path()
		var image := Image.new()
		var drawing := FileAccess.get_file_as_string(path).replace("#e0e0e0", "#ffffff")
		image.load_svg_from_string(drawing, icon_scale)
		image.generate_mipmaps()
		_icons[key] = ImageTexture.create_from_image(image)
	return _icons[key]


func width_of(text: String, is_title := false) -> float:
	var size := TITLE_SIZE if is_title else TEXT_SIZE
	return (bold if is_title else font).get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, size).x


# Shortens `text` until it fits, and marks the cut.
func clip(text: String, width: float, is_title := false) -> String:
	var whole := width_of(text, is_title)
	if whole <= width + 0.5:
		return text
	var kept := int(text.length() * maxf(width, 0.0) / whole) + 1
	while kept > 0 and width_of(text.left(kept) + "…", is_title) > width:
		kept -= 1
	return text.left(kept) + "…" if kept else ""


func wrap_text(text: String, width: float, most_lines: int) -> PackedStringArray:
	var lines := PackedStringArray([""])
	for word: String in text.split(" ", false):
		var longer := (lines[-1] + " " + word).strip_edges()
		if lines[-1] and lines.size() < most_lines and width_of(longer) > width + 0.5:
			lines.append(word)
		else:
			lines[-1] = longer
	for index: int in lines.size():
		lines[index] = clip(lines[index], width)
	return lines
