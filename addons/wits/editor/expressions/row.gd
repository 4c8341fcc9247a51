@tool
extends EditorProperty
# One row of the inspector with a field in it.

const WitsField := preload("field.gd")

const FITS_BESIDE_LABEL := 10

var field: WitsField

var _type: int


func _init(usage: String, type: int) -> void:
	_type = type
	field = WitsField.new(usage)
	field.edited.connect(_on_edited)
	field.message.visibility_changed.connect(_arrange)
	add_child(field)
	add_focusable(field.editor)


func _update_property() -> void:
	field.show_text(_find_node(), str(get_edited_object().get(get_edited_property())))
	_arrange()


func _set_read_only(is_read_only: bool) -> void:
	field.editor.editable = not is_read_only


func _on_edited(text: String) -> void:
	_arrange()
	emit_changed(get_edited_property(), type_convert(text, _type), "", true)


# A short text keeps the inspector short. While one types, the field only grows.
func _arrange() -> void:
	var is_wide := field.editor.text.length() > FITS_BESIDE_LABEL or field.message.visible
	if is_wide or not field.editor.has_focus():
		set_bottom_editor(field if is_wide else null)
		update_minimum_size()
		queue_sort()


# The row of a list's item edits a stand-in, and lies inside the row that edits the node.
func _find_node() -> Node:
	var row: Node = self
	while row and not (row is EditorProperty and row.get_edited_object() is Node):
		row = row.get_parent()
	return row.get_edited_object() if row else null
