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
const WitsTemplates := preload("templates/templates.gd")

const TEMPLATE_ITEM := "Add Wits State to Script Templates"

var _gizmos: WitsGizmos
var _dock: WitsDock
var _sessions: WitsSessions
var _export_filter := WitsExportFilter.new()
var _inspector := WitsInspector.new()
var _scene_menu: WitsSceneMenu
var _templates: WitsTemplates
var _template_menu: PopupMenu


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
	_sessions = WitsSessions.new(_dock)
	add_debugger_plugin(_sessions)
	add_export_plugin(_export_filter)
	add_inspector_plugin(_inspector)
	add_tool_menu_item(TEMPLATE_ITEM, scripts.install_template)
	_templates = WitsTemplates.new(get_undo_redo())
	_template_menu = _templates.make_menu()
	add_tool_submenu_item(WitsTemplates.MENU, _template_menu)
	_scene_menu = WitsSceneMenu.new(self, _dock, scripts, _templates)


func _exit_tree() -> void:
	_scene_menu.remove()
	remove_tool_menu_item(TEMPLATE_ITEM)
	remove_tool_menu_item(WitsTemplates.MENU)
	remove_inspector_plugin(_inspector)
	remove_export_plugin(_export_filter)
	remove_debugger_plugin(_sessions)
	_sessions.release()
	if _dock.get_parent():
		remove_control_from_bottom_panel(_dock)
	_dock.queue_free()


func _get_plugin_name() -> String:
	return "Wits"


func _build() -> bool:
	_sessions.prepare_to_play()
	return true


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
