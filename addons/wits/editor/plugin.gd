@tool
extends EditorPlugin
# The library attaches this script to its own plugin as that enters the tree, too late for
# _enter_tree. On a project's first start nothing is imported yet, so preload only scripts here.

const WitsDock := preload("graph/dock.gd")
const WitsExportFilter := preload("export_filter.gd")
const WitsGizmos := preload("gizmos/gizmos.gd")
const WitsInspector := preload("expressions/inspector.gd")
const WitsSceneMenu := preload("scene_menu.gd")
const WitsSessions := preload("debugger/sessions.gd")
const WitsStateScripts := preload("state_scripts.gd")

const TEMPLATE_ITEM := "Add Wits State to Script Templates"

var _gizmos: WitsGizmos
var _dock: WitsDock
var _sessions := WitsSessions.new()
var _export_filter := WitsExportFilter.new()
var _inspector := WitsInspector.new()
var _scene_menu: WitsSceneMenu


func _ready() -> void:
	_gizmos = WitsGizmos.new()
	_gizmos.plugin = self
	add_child(_gizmos)
	var scripts := WitsStateScripts.new()
	scripts.plugin = self
	add_child(scripts)
	_dock = WitsDock.new(self, scripts)
	get_undo_redo().history_changed.connect(_refresh_warnings, CONNECT_DEFERRED)
	get_undo_redo().version_changed.connect(_refresh_warnings, CONNECT_DEFERRED)
	resource_saved.connect(_refresh_warnings.unbind(1), CONNECT_DEFERRED)
	add_debugger_plugin(_sessions)
	add_export_plugin(_export_filter)
	add_inspector_plugin(_inspector)
	add_tool_menu_item(TEMPLATE_ITEM, scripts.install_template)
	_scene_menu = WitsSceneMenu.new(self, _dock, scripts)


func _exit_tree() -> void:
	_scene_menu.remove()
	remove_tool_menu_item(TEMPLATE_ITEM)
	remove_inspector_plugin(_inspector)
	remove_export_plugin(_export_filter)
	remove_debugger_plugin(_sessions)
	if _dock.get_parent():
		remove_control_from_bottom_panel(_dock)
	_dock.queue_free()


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


# An edit of any node or script may set a value that a condition reads, or send an event.
func _refresh_warnings() -> void:
	var scene := EditorInterface.get_edited_scene_root()
	if scene == null:
		return
	for type: String in ["WitsTransition", "WitsTask"]:
		for node in scene.find_children("*", type):
			if node.owner == scene:
				node.update_configuration_warnings()
