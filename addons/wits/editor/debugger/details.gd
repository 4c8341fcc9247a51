@tool
extends TabContainer
# The pages beside the live graph.

signal reason_clicked(path: String)
signal change_clicked(number: int)
signal value_entered(title: String, text: String)

const WitsLook := preload("../graph/look.gd")
const WitsQueryMap := preload("query_map.gd")
const WitsTable := preload("table.gd")

var reasons := WitsTable.new([110.0], true)
var values := WitsTable.new([150.0])
var senses := WitsTable.new([80.0], true)
var history := WitsTable.new([64.0], true)
var query_map := WitsQueryMap.new()
var value_name := LineEdit.new()
var value_text := LineEdit.new()


func _init() -> void:
	custom_minimum_size.x = 380.0 * EditorInterface.get_editor_scale()
	add_theme_stylebox_override("panel", StyleBoxEmpty.new())
	_add_page(reasons, "Why", "Shut gates, waiting transitions, scores and plans.")
	_add_page(_make_values_page(), "Values", "The machine's values. Click one to change it.")
	_add_page(senses, "Senses", "What the agent's sensors sense, and what its mover does.")
	_add_page(history, "History", "The latest changes. Click one to see the brain as it was then.")
	_add_page(query_map, "Query", "The points of the latest query.")
	reasons.row_clicked.connect(func(row: Array) -> void: reason_clicked.emit(row[2]))
	history.row_clicked.connect(func(row: Array) -> void: change_clicked.emit(row[2]))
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
		history.show_rows(moments.map(_row_of))
		history.choose(chosen)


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
	value_name.custom_minimum_size.x = 150.0 * EditorInterface.get_editor_scale()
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


static func _row_of(moment: Dictionary) -> Array:
	var change: Dictionary = moment.change
	var text := ("%s → %s" % [change.from.get_file(), change.to.get_file()]).strip_edges()
	if change.cause != "task":
		var kind: String = "if" if change.cause == "condition" else change.cause
		text += (": %s %s" % [kind, change.detail]).strip_edges()
	return ["%.1f s" % change.time, text, change.number]
