@tool
extends PopupPanel
# The searchable list of a game's agents.

const WitsGame := preload("game.gd")

const SIZE := Vector2(360.0, 260.0)
const MOST_LISTED := 500

var filter := LineEdit.new()
var list := ItemList.new()

var _game: WitsGame


func _init(game: WitsGame) -> void:
	_game = game
	game.agents_changed.connect(_fill)
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	filter.placeholder_text = "Filter Agents"
	filter.text_changed.connect(_fill.unbind(1))
	filter.text_submitted.connect(_choose.bind(0).unbind(1))
	list.custom_minimum_size = SIZE * EditorInterface.get_editor_scale()
	list.focus_mode = Control.FOCUS_NONE
	list.allow_reselect = true
	list.item_selected.connect(_choose)
	var column := VBoxContainer.new()
	column.add_child(filter)
	column.add_child(list)
	add_child(column)


func open_under(button: Control) -> void:
	filter.text = ""
	var corner := button.get_screen_position() + Vector2(0.0, button.size.y)
	popup(Rect2(corner, Vector2.ZERO))
	_fill()
	filter.grab_focus()


func _fill() -> void:
	if not visible:
		return
	list.clear()
	for index: int in _game.ids.size():
		var path := _game.paths[index]
		if filter.text and not path.containsn(filter.text):
			continue
		if list.item_count == MOST_LISTED:
			list.set_item_disabled(list.add_item("Filter to find the rest", null, false), true)
			break
		_add(path.substr(path.find("/") + 1), _game.ids[index])
		list.set_item_tooltip(-1, path)
	if filter.text.is_empty():
		_add("Nobody", 0)


func _add(title: String, id: int) -> void:
	var item := list.add_item(title)
	list.set_item_metadata(item, id)
	if id == _game.watched:
		list.select(item)


func _choose(item: int) -> void:
	if item < list.item_count:
		hide()
		_game.choose(list.get_item_metadata(item))
