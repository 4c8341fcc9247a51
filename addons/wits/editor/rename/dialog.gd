@tool
extends ConfirmationDialog
# Lists a brain's events and values, shows where one is used, and asks for its new name.

signal chosen(kind: String, old: String, new: String)

const WitsMentions := preload("mentions.gd")
const WitsNames := preload("names.gd")

const ICONS := {"event": "Signals", "value": "MemberProperty"}

var names := ItemList.new()
var uses := ItemList.new()
var field := LineEdit.new()
var message := Label.new()

var _brain: Node
var _kind := ""
var _old := ""
var _holders := {}


func _init() -> void:
	title = "Rename Event or Value"
	ok_button_text = "Rename"
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	var columns := HBoxContainer.new()
	add_child(columns)
	_add_column(columns, 1.0, ["Events and values", names])
	_add_column(columns, 2.2, ["New name", field, message, "Used by", uses])
	message.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	names.item_selected.connect(_show_name)
	names.item_clicked.connect(field.grab_focus.unbind(3), CONNECT_DEFERRED)
	field.text_changed.connect(_check.unbind(1))
	field.set("keep_editing_on_text_submit", true)
	register_text_enter(field)
	confirmed.connect(func() -> void: chosen.emit(_kind, _old, field.text.strip_edges()))


func ask(brain: Node, kind := "", old := "") -> void:
	_brain = brain
	names.clear()
	var first := 0
	for listed: String in ICONS:
		_holders[listed] = WitsNames.find_all(brain, listed)
		var titles: Array = _holders[listed].keys()
		titles.sort()
		for each: String in titles:
			var index := names.add_item(each, get_theme_icon(ICONS[listed], "EditorIcons"))
			names.set_item_metadata(index, listed)
			names.set_item_tooltip(index, "%s (%s)" % [each, listed])
			first = index if listed == kind and each == old else first
	popup_centered(Vector2(680.0, 380.0) * EditorInterface.get_editor_scale())
	field.editable = names.item_count > 0
	if field.editable:
		names.select(first)
		names.ensure_current_is_visible()
		_show_name(first)
		field.grab_focus()
	else:
		uses.clear()
		field.text = ""
		message.text = "This brain has no events or values yet."
		get_ok_button().disabled = true


func _add_column(columns: HBoxContainer, share: float, parts: Array) -> void:
	var column := VBoxContainer.new()
	column.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	column.size_flags_stretch_ratio = share
	for part: Variant in parts:
		var control: Control = Label.new() if part is String else part
		if part is String:
			control.set("text", part)
			control.theme_type_variation = &"HeaderSmall"
		if part is ItemList:
			control.size_flags_vertical = Control.SIZE_EXPAND_FILL
			control.theme_type_variation = &"ItemListSecondary"
		column.add_child(control)
	columns.add_child(column)


func _show_name(index: int) -> void:
	_kind = names.get_item_metadata(index)
	_old = names.get_item_text(index)
	field.text = _old
	field.select_all()
	uses.clear()
	for node: Node in _holders[_kind][_old]:
		uses.add_item(
			WitsMentions.of_node(node).title, get_theme_icon("Node", "EditorIcons"), false
		)
	for mention: Dictionary in WitsMentions.find(_kind, _old):
		var text := "%s (change it by hand)   %s" % [mention.title, mention.text]
		uses.add_item(text, get_theme_icon("Script", "EditorIcons"), false)
	_check()


func _check() -> void:
	var new := field.text.strip_edges()
	var refusal := WitsNames.find_refusal(_brain, _kind, _old, new)
	var is_taken: bool = new != _old and new in _holders[_kind]
	message.text = "That name is in use, so the two become one." if is_taken else ""
	if refusal:
		message.text = refusal
	var color := get_theme_color("error_color" if refusal else "warning_color", "Editor")
	message.add_theme_color_override("font_color", color)
	get_ok_button().disabled = new == _old or not refusal.is_empty()
