@tool
extends Tree
# Rows of text that change ten times a second without losing the scroll position.


func _init(titles: PackedStringArray, shares: PackedInt32Array) -> void:
	columns = titles.size()
	column_titles_visible = true
	hide_root = true
	hide_folding = true
	select_mode = Tree.SELECT_ROW
	scroll_horizontal_enabled = false
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	size_flags_horizontal = Control.SIZE_EXPAND_FILL
	size_flags_stretch_ratio = 0.0
	add_theme_constant_override("v_separation", 0)
	for column: int in columns:
		set_column_title(column, titles[column])
		set_column_title_alignment(column, HORIZONTAL_ALIGNMENT_LEFT)
		set_column_expand_ratio(column, shares[column])
		set_column_clip_content(column, true)
		size_flags_stretch_ratio += shares[column]
	create_item()


func show_rows(rows: Array) -> void:
	var items := get_root().get_children()
	while items.size() > rows.size():
		items.pop_back().free()
	while items.size() < rows.size():
		items.append(create_item())
	for row: int in rows.size():
		for column: int in columns:
			items[row].set_text(column, rows[row][column])
