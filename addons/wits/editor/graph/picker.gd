@tool
extends PopupPanel
# A searchable list of what can be added to a brain.

const WitsLook := preload("look.gd")

const SIZE := Vector2(500.0, 320.0)

var field := LineEdit.new()
var list := Tree.new()

var _entries := []
var _look: WitsLook
var _on_picked := Callable()


func _init() -> void:
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	var column := VBoxContainer.new()
	column.custom_minimum_size = SIZE * EditorInterface.get_editor_scale()
	add_child(column)
	field.text_changed.connect(_fill.unbind(1))
	field.text_submitted.connect(_pick.unbind(1))
	field.set("keep_editing_on_text_submit", true)
	field.gui_input.connect(_on_key)
	column.add_child(field)
	list.columns = 2
	list.hide_root = true
	list.hide_folding = true
	list.select_mode = Tree.SELECT_ROW
	list.focus_mode = Control.FOCUS_NONE
	list.scroll_horizontal_enabled = false
	list.set_column_expand(0, false)
	list.set_column_custom_minimum_width(0, roundi(150.0 * EditorInterface.get_editor_scale()))
	list.size_flags_vertical = Control.SIZE_EXPAND_FILL
	list.item_mouse_selected.connect(_pick.unbind(2), CONNECT_DEFERRED)
	column.add_child(list)


# `on_picked` gets one of `entries`, which are those of catalog.gd. `at` is on the screen.
func ask(question: String, entries: Array, at: Vector2, on_picked: Callable) -> void:
	_entries = entries
	_on_picked = on_picked
	_look = WitsLook.new()
	field.text = ""
	field.placeholder_text = question
	field.right_icon = _look.editor_icon("Search")
	_fill()
	popup(Rect2(at, get_contents_minimum_size()))
	field.grab_focus()


func _fill() -> void:
	list.clear()
	var root := list.create_item()
	var ranks := [[], [], []]
	var wanted := field.text.strip_edges().to_lower()
	for entry: Dictionary in _entries:
		var words: String = "%s %s %s" % [entry.title, entry["class"], entry.hint]
		if entry.title.to_lower().begins_with(wanted):
			ranks[0].append(entry)
		elif Array(wanted.split(" ", false)).all(
			func(it: String) -> bool: return words.containsn(it)
		):
			ranks[1 if entry.title.containsn(wanted) else 2].append(entry)
	for entry: Dictionary in ranks[0] + ranks[1] + ranks[2]:
		var item := list.create_item(root)
		item.set_metadata(0, entry)
		item.set_text(0, entry.title)
		item.set_icon(0, _look.class_icon(entry["class"], EditorInterface.get_editor_scale()))
		item.set_icon_modulate(0, _look.color_of(entry.kind))
		item.set_text(1, entry.hint.trim_prefix("res://"))
		item.set_custom_color(1, _look.faint)
	_choose(root.get_first_child())


func _choose(item: TreeItem) -> void:
	if item:
		item.select(0)
		list.scroll_to_item(item)


func _on_key(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key == null or not key.pressed:
		return
	if key.keycode == KEY_ESCAPE:
		hide()
	elif key.keycode in [KEY_UP, KEY_DOWN] and list.get_selected():
		var item := list.get_selected()
		_choose(item.get_next() if key.keycode == KEY_DOWN else item.get_prev())
		field.accept_event()


func _pick() -> void:
	if visible and list.get_selected():
		hide()
		_on_picked.call(list.get_selected().get_metadata(0))
