@tool
extends PanelContainer
# A message along the bottom of the graph, with links to the scripts and nodes that it is about.

# For a script or a node. A scene is opened here.
signal mention_clicked(mention: Dictionary)

const MOST_LINKS := 24

var label := RichTextLabel.new()
var mentions: Array[Dictionary] = []

var _close := Button.new()


func _init() -> void:
	visible = false
	set_anchors_preset(Control.PRESET_BOTTOM_WIDE)
	grow_vertical = Control.GROW_DIRECTION_BEGIN
	var row := HBoxContainer.new()
	add_child(row)
	label.fit_content = true
	label.focus_mode = Control.FOCUS_NONE
	label.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	label.size_flags_vertical = Control.SIZE_SHRINK_CENTER
	label.add_theme_stylebox_override("normal", StyleBoxEmpty.new())
	label.meta_clicked.connect(_open)
	row.add_child(label)
	_close.flat = true
	_close.focus_mode = Control.FOCUS_NONE
	_close.pressed.connect(hide)
	row.add_child(_close)


# `about` holds mentions, as rename/mentions.gd finds them. The Output panel keeps all of them.
func say(text: String, about: Array[Dictionary] = []) -> void:
	var editor := EditorInterface.get_editor_theme()
	var warning := editor.get_color("warning_color", "Editor")
	var style := StyleBoxFlat.new()
	style.bg_color = editor.get_color("base_color", "Editor").lerp(warning, 0.16)
	style.border_color = warning
	style.border_width_left = 3
	style.content_margin_left = 12.0 * EditorInterface.get_editor_scale()
	style.content_margin_top = style.content_margin_left / 3.0
	style.content_margin_bottom = style.content_margin_top
	add_theme_stylebox_override("panel", style)
	_close.icon = editor.get_icon("Close", "EditorIcons")
	mentions = about
	label.clear()
	label.add_text(text)
	for index: int in mini(about.size(), MOST_LINKS):
		label.add_text("   ")
		label.push_color(editor.get_color("accent_color", "Editor"))
		label.push_meta(index)
		label.add_text(about[index].title)
		label.pop_all()
	if about.size() > MOST_LINKS:
		label.add_text("   The Output panel has the rest.")
	if about:
		print("Wits: ", text)
	for mention: Dictionary in about:
		print("  %s   %s" % [mention.title, mention.text])
	show()


func _open(index: int) -> void:
	if "scene" in mentions[index]:
		EditorInterface.open_scene_from_path(mentions[index].scene)
	else:
		mention_clicked.emit(mentions[index])
