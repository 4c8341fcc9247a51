@tool
extends TabContainer
# The pages beside the live graph.

signal reason_clicked(path: String)
signal moment_clicked(index: int)
signal value_entered(title: String, text: String)

const WitsLook := preload("../graph/look.gd")
const WitsQueryMap := preload("query_map.gd")
const WitsTable := preload("table.gd")

var reasons := WitsTable.new([100.0], true)
var values := WitsTable.new([140.0])
var senses := WitsTable.new([80.0], true)
var history := WitsTable.new([74.0], true)
var query_map := WitsQueryMap.new()
var value_name := LineEdit.new()
var value_text := LineEdit.new()


func _init() -> void:
	custom_minimum_size.x = 275.0 * EditorInterface.get_editor_scale()
	size_flags_horizontal = Control.SIZE_EXPAND_FILL
	size_flags_stretch_ratio = 0.4
	add_theme_stylebox_override("panel", StyleBoxEmpty.new())
	_add_page(reasons, "Why", "Shut gates, waiting transitions, scores and plans.")
	_add_page(_make_values_page(), "Values", "The machine's values. Click one to change it.")
	_add_page(senses, "Senses", "What the agent's sensors sense, and what its mover does.")
	_add_page(history, "History", "The latest changes. Click one to see the brain as it was then.")
	_add_page(query_map, "Query", "The points of the latest query.")
	reasons.row_clicked.connect(func(row: Array) -> void: reason_clicked.emit(row[2]))
	history.row_clicked.connect(func(row: Array) -> void: moment_clicked.emit(row[2]))
	values.row_clicked.connect(_edit_value)


func show_report(report: Dictionary, reason_rows: Array, look: WitsLook) -> void:
	reasons.show_rows(reason_rows)
	for item: TreeItem in reasons.get_root().get_children():
		item.set_custom_color(0, look.tone(reason_rows[item.get_index()][3]))
	values.show_rows(report.get("values", []))
	senses.show_rows(report.get("senses", []))
	query_map.show_query(report.get("query", {}))


func show_history(moments: Array[Dictionary], chosen: int) -> void:
	if history.is_visible_in_tree():
		var rows := []
		for moment: Dictionary in moments:
			rows.append(["%.1f s" % moment.change.time, moment.text, rows.size()])
		history.show_rows(rows)
		history.choose(chosen)


# All five tabs must fit in a small window.
func narrow_tabs() -> void:
	for title: String in ["tab_selected", "tab_unselected", "tab_hovered"]:
		var style: StyleBox = EditorInterface.get_editor_theme().get_stylebox(title, "TabContainer")
		style = style.duplicate()
		style.content_margin_left = 5.0 * EditorInterface.get_editor_scale()
		style.content_margin_right = style.content_margin_left
		add_theme_stylebox_override(title, style)


func set_editable(is_editable: bool) -> void:
	value_name.editable = is_editable
	value_text.editable = is_editable


func _add_page(page: Control, title: String, hint: String) -> void:
	page.name = title
	add_child(page)
	set_tab_tooltip(get_tab_count() - 1, hint)


func _make_values_page() -> Control:
	value_name.placeholder_text = "Name"
	value_name.tooltip_text = "A value, new or not, or a property such as agent.health."
	value_name.custom_minimum_size.x = 110.0 * EditorInterface.get_editor_scale()
	value_name.text_submitted.connect(value_text.grab_focus.unbind(1))
	value_text.placeholder_text = "New value, then Enter"
	value_text.tooltip_text = 'Such as 30, true, null, "a text", Vector2(1, 2) or $Player.'
	value_text.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	value_text.text_submitted.connect(_on_value_submitted)
	var form := HBoxContainer.new()
	form.add_child(value_name)
	form.add_child(value_text)
	var page := VBoxContainer.new()
	page.add_child(values)
	page.add_child(form)
	return page


func _edit_value(row: Array) -> void:
	value_name.text = row[0]
	value_text.text = row[2]
	if Input.is_key_pressed(KEY_UP) or Input.is_key_pressed(KEY_DOWN):
		return
	value_text.grab_focus.call_deferred()
	value_text.select_all.call_deferred()


func _on_value_submitted(text: String) -> void:
	if value_name.text.strip_edges().is_empty():
		value_name.grab_focus()
		return
	value_entered.emit(value_name.text.strip_edges(), text)
	value_text.select_all()
