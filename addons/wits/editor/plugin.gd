@tool
extends EditorPlugin
# The library attaches this script to its own plugin as that enters the tree, too late for
# _enter_tree. On a project's first start nothing is imported yet, so preload only scripts here.

const Gizmos := preload("gizmos/gizmos.gd")

var _gizmos: Gizmos


func _ready() -> void:
	_gizmos = Gizmos.new()
	_gizmos.plugin = self
	add_child(_gizmos)


func _get_plugin_name() -> String:
	return "Wits"


func _handles(object: Object) -> bool:
	return _gizmos.handles(object)


func _edit(object: Object) -> void:
	_gizmos.edit(object)


func _forward_canvas_draw_over_viewport(overlay: Control) -> void:
	_gizmos.draw_over_canvas(overlay)


func _forward_canvas_gui_input(event: InputEvent) -> bool:
	return _gizmos.take_canvas_input(event)
