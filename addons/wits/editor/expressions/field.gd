@tool
extends VBoxContainer
# A field for an expression, or for the name of an event or a value. It completes what is typed,
# underlines a mistake, and says below what is wrong.

signal edited(text: String)

const WitsChoiceList := preload("choice_list.gd")
const WitsChoices := preload("choices.gd")
const WitsColors := preload("colors.gd")
const WitsLanguage := preload("language.gd")

var editor := TextEdit.new()
var list := WitsChoiceList.new()
var message := Label.new()
# As WitsLanguage.find_mistake gives it.
var mistake := {}

var _node: Node
var _usage: String
var _choices: WitsChoices
var _is_typing := false


# The usage comes from WitsLanguage.usage_of, or is WitsChoices.EVENT or VALUE.
func _init(usage: String) -> void:
	_usage = usage
	size_flags_horizontal = SIZE_EXPAND_FILL
	editor.wrap_mode = TextEdit.LINE_WRAPPING_BOUNDARY
	editor.scroll_fit_content_height = true
	editor.highlight_current_line = false
	if usage.begins_with(WitsLanguage.USAGE_PREFIX):
		var colors := WitsColors.new()
		colors.usage = usage
		editor.syntax_highlighter = colors
	editor.text_changed.connect(_on_text_changed)
	editor.gui_input.connect(_on_input)
	editor.focus_exited.connect(_close_list)
	editor.draw.connect(_underline)
	add_child(editor)
	message.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	message.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	message.hide()
	add_child(message)
	list.picked.connect(_complete)
	add_child(list)
	set_notify_transform(true)


func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSFORM_CHANGED and list.visible:
		list.open(_choices.found, _get_rect())


# The node is the one that the text belongs to.
func show_text(node: Node, text: String) -> void:
	_node = node
	if editor.text != text:
		editor.text = text
		list.hide()
	_check()


func _on_text_changed() -> void:
	edited.emit(editor.text)
	list.hide()
	if _is_typing:
		_offer(false)
	_check()


func _on_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed:
		_close_list()
	if event is InputEventKey and event.pressed and editor.editable and _take_key(event):
		editor.accept_event()


func _take_key(event: InputEventKey) -> bool:
	var key := event.keycode
	var is_enter := key in [KEY_ENTER, KEY_KP_ENTER]
	if event.is_action("ui_text_completion_query", true):
		_offer(true)
	elif list.visible and key in [KEY_UP, KEY_DOWN]:
		list.step(1 if key == KEY_DOWN else -1)
	elif list.visible and (is_enter or key == KEY_TAB):
		_complete(list.get_choice())
	elif list.visible and key == KEY_ESCAPE:
		_close_list()
	elif is_enter and event.shift_pressed and editor.syntax_highlighter:
		_is_typing = false
		editor.insert_text_at_caret("\n")
	elif is_enter:
		editor.release_focus()
	elif key == KEY_TAB:
		var next := editor.find_next_valid_focus()
		(editor.find_prev_valid_focus() if event.shift_pressed else next).grab_focus()
	else:
		_is_typing = event.unicode != 0 or (key == KEY_BACKSPACE and list.visible)
		if key in [KEY_LEFT, KEY_RIGHT, KEY_HOME, KEY_END]:
			_close_list()
		return false
	return true


func _offer(is_asked: bool) -> void:
	var caret := editor.get_caret_column()
	for line in editor.get_caret_line():
		caret += editor.get_line(line).length() + 1
	var text := editor.text
	_choices = WitsChoices.new(_node if is_instance_valid(_node) else null, text, _usage, caret)
	var typed := text.substr(_choices.from, _choices.to - _choices.from)
	var has_begun := caret > _choices.from or text.left(caret).right(1) in [".", '"', "'"]
	# Enter must not replace a name that is whole already.
	var is_whole := _choices.found.any(
		func(it: Dictionary) -> bool: return it.text == typed and it.kind != "function"
	)
	if is_asked or (has_begun and not is_whole):
		list.open(_choices.found, _get_rect())


func _complete(choice: Dictionary) -> void:
	var rest := editor.text.substr(_choices.to)
	var inserted: String = choice.text
	var closing := ""
	if choice.kind == "function" and not rest.begins_with("("):
		inserted += '("' if choice.detail.contains('("') else "("
		closing = '")' if inserted.ends_with('"') else ")"
	_is_typing = inserted == 'in_state("'
	list.hide()
	var from := _place_of(_choices.from)
	var to := _place_of(_choices.to)
	editor.select(from.y, from.x, to.y, to.x)
	editor.insert_text_at_caret(inserted + closing)
	editor.set_caret_column(editor.get_caret_column() - closing.length())


func _close_list() -> void:
	_is_typing = false
	if list.visible:
		list.hide()
		_check()


func _check() -> void:
	mistake = {}
	# A word that is being completed is no mistake yet.
	if is_instance_valid(_node) and not list.visible:
		if editor.syntax_highlighter:
			mistake = WitsLanguage.find_mistake(_node, editor.text, _usage)
		elif _node is WitsTransition:
			mistake = WitsLanguage.find_unsent(_node, editor.text)
	message.visible = not mistake.is_empty()
	if mistake:
		message.text = mistake.cause
		message.add_theme_color_override("font_color", _get_mistake_color())
	editor.queue_redraw()


func _get_mistake_color() -> Color:
	var color := "error_color" if mistake.is_error else "warning_color"
	return EditorInterface.get_editor_theme().get_color(color, "Editor")


func _underline() -> void:
	var unit := EditorInterface.get_editor_scale()
	for offset: int in range(
		mistake.get("from", 0), mini(mistake.get("to", 0), editor.text.length())
	):
		var place := _place_of(offset)
		# The rectangle at a column is that of the character before it.
		var column := mini(place.x + 1, editor.get_line(place.y).length())
		var rect := Rect2(editor.get_rect_at_line_column(place.y, column))
		var middle := Vector2(rect.get_center().x, rect.end.y - 3.0 * unit)
		var points := PackedVector2Array([Vector2(rect.position.x, rect.end.y), middle, rect.end])
		editor.draw_polyline(points, _get_mistake_color(), unit, true)


# The column as x and the line as y.
func _place_of(offset: int) -> Vector2i:
	var before := editor.text.left(offset)
	return Vector2i(offset - before.rfind("\n") - 1, before.count("\n"))


func _get_rect() -> Rect2:
	var rect := editor.get_global_rect()
	# A field beside its label is too narrow for the list.
	var least := 230.0 * EditorInterface.get_editor_scale()
	return rect.grow_side(SIDE_LEFT, maxf(least - rect.size.x, 0.0))
