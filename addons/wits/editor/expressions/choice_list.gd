@tool
extends ItemList
# The completions under a field. It never takes the focus, so that typing goes on.

signal picked(choice: Dictionary)

const WitsColors := preload("colors.gd")

const MOST_ROWS := 8
const ICONS := {
	"value": "LocalVariable",
	"event": "MemberSignal",
	"property": "MemberProperty",
	"function": "MemberMethod",
	"state": "Node",
	"keyword": "MemberConstant",
}


func _init() -> void:
	top_level = true
	z_index = 1
	focus_mode = FOCUS_NONE
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	hide()
	item_clicked.connect(_on_item_clicked)


# It opens below the field, or above it where the window ends.
func open(choices: Array[Dictionary], field: Rect2) -> void:
	var unit := EditorInterface.get_editor_scale()
	var panel := StyleBoxFlat.new()
	panel.bg_color = get_theme_color("base_color", "Editor")
	panel.border_color = get_theme_color("accent_color", "Editor")
	panel.set_border_width_all(maxi(1, roundi(unit)))
	panel.set_content_margin_all(4.0 * unit)
	add_theme_stylebox_override("panel", panel)
	clear()
	for choice in choices:
		var label: String = choice.text + ("   (%s)" % choice.detail if choice.detail else "")
		var icon := get_theme_icon(ICONS[choice.kind], "EditorIcons")
		var row := add_item(choice.detail if choice.kind == "function" else label, icon)
		set_item_metadata(row, choice)
		set_item_custom_fg_color(row, WitsColors.color_of(choice.kind))
	visible = item_count > 0
	if visible:
		select(0)
		force_update_list_size()
		get_v_scroll_bar().value = 0
		var height := get_item_rect(0).size.y * mini(item_count, MOST_ROWS) + 8.0 * unit
		var fits := field.end.y + height <= get_viewport_rect().size.y
		size = Vector2(field.size.x, height)
		position = Vector2(field.position.x, field.end.y if fits else field.position.y - height)


func step(by: int) -> void:
	select(posmod(get_selected_items()[0] + by, item_count))
	ensure_current_is_visible()


func get_choice() -> Dictionary:
	return get_item_metadata(get_selected_items()[0])


func _on_item_clicked(row: int, _at: Vector2, button: int) -> void:
	if button == MOUSE_BUTTON_LEFT:
		picked.emit(get_item_metadata(row))
