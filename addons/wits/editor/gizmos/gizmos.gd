@tool
extends Node
# The gizmos' share of the plugin, whose child this is. plugin.gd forwards its virtuals here.
# 3D gizmo plugins are added to `plugin` in _enter_tree, and removed in _exit_tree.

var plugin: EditorPlugin


func handles(_object: Object) -> bool:
	return false


func edit(_object: Object) -> void:
	pass


func draw_over_canvas(_overlay: Control) -> void:
	pass


func take_canvas_input(_event: InputEvent) -> bool:
	return false
