@tool
extends EditorProperty
# One row of the inspector with a field in it.

const WitsField := preload("field.gd")

var field: WitsField

var _type: int


func _init(usage: String, type: int) -> void:
	_type = type
	field = WitsField.new(usage)
	field.edited.connect(_on_edited)
	add_child(field)
	add_focusable(field.editor)


func _update_property() -> void:
	field.show_text(_find_node(), str(get_edited_object().get(get_edited_property())))
	# A text gets the whole width, and an empty field keeps the inspector short.
	if not field.editor.has_focus():
		set_bottom_editor(field if field.editor.text.length() > 12 or field.mistake else null)


func _set_read_only(is_read_only: bool) -> void:
	field.editor.editable = not is_read_only


func _on_edited(text: String) -> void:
	if text.length() > 12 or field.mistake:
		set_bottom_editor(field)
	emit_changed(get_edited_property(), type_convert(text, _type), "", true)


# The row of a list's item edits a stand-in, and lies inside the row that edits the node.
func _find_node() -> Node:
	var row: Node = self
	while row and not (row is EditorProperty and row.get_edited_object() is Node):
		row = row.get_parent()
	return row.get_edited_object() if row else null
