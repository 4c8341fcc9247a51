@tool
extends Tree
# Rows of text that change ten times a second without losing the scroll position.

# A row may have more entries than the table has columns.
signal row_clicked(row: Array)

var rows := []

var _wraps := false


# The last column takes what `widths` leave.
func _init(widths: PackedFloat32Array, wraps := false) -> void:
	columns = widths.size() + 1
	hide_root = true
	hide_folding = true
	allow_reselect = true
	select_mode = Tree.SELECT_ROW
	scroll_horizontal_enabled = false
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	size_flags_vertical = Control.SIZE_EXPAND_FILL
	add_theme_constant_override("v_separation", 0)
	for column: int in widths.size():
		set_column_expand(column, false)
		set_column_custom_minimum_width(
			column, int(widths[column] * EditorInterface.get_editor_scale())
		)
	for column: int in columns:
		set_column_clip_content(column, true)
	_wraps = wraps
	create_item()
	item_selected.connect(_on_item_selected)


func show_rows(new_rows: Array) -> void:
	if new_rows == rows:
		return
	rows = new_rows
	var items := get_root().get_children()
	while items.size() > rows.size():
		items.pop_back().free()
	while items.size() < rows.size():
		items.append(create_item())
		if _wraps:
			items[-1].set_autowrap_mode(columns - 1, TextServer.AUTOWRAP_WORD_SMART)
	for row: int in rows.size():
		for column: int in columns:
			items[row].set_text(column, rows[row][column])


# Marks a row, or none for -1, without a signal.
func choose(index: int) -> void:
	var item := get_root().get_child(index) if index >= 0 and index < rows.size() else null
	if item == get_selected():
		return
	set_block_signals(true)
	deselect_all()
	if item:
		item.select(0)
		scroll_to_item(item)
	set_block_signals(false)


func _on_item_selected() -> void:
	row_clicked.emit(rows[get_selected().get_index()])
