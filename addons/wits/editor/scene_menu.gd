@tool
extends RefCounted
# Adds Wits' items to the Scene dock's menu, from Godot 4.4 on.

const WitsChart := preload("graph/chart.gd")
const WitsDock := preload("graph/dock.gd")
const WitsLanguage := preload("expressions/language.gd")
const WitsNames := preload("rename/names.gd")
const WitsStateScripts := preload("state_scripts.gd")
const WitsTemplates := preload("templates/templates.gd")

# Godot 4.3 lacks this class and parses every script file, so the subclass is made while running.
const BASE := "EditorContextMenuPlugin"
const SUBCLASS := """@tool
extends %s
signal opened(paths: PackedStringArray)
func _popup_menu(paths: PackedStringArray) -> void:
	opened.emit(paths)
"""

var _plugin: EditorPlugin
var _dock: WitsDock
var _scripts: WitsStateScripts
var _templates: WitsTemplates
var _menu: RefCounted


func _init(
	plugin: EditorPlugin, dock: WitsDock, scripts: WitsStateScripts, templates: WitsTemplates
) -> void:
	_plugin = plugin
	_dock = dock
	_scripts = scripts
	_templates = templates
	if ClassDB.class_exists(BASE):
		var subclass := GDScript.new()
		subclass.source_code = SUBCLASS % BASE
		subclass.reload()
		_menu = subclass.new()
		_menu.connect("opened", _fill)
		plugin.call("add_context_menu_plugin", _menu.get("CONTEXT_SLOT_SCENE_TREE"), _menu)


func remove() -> void:
	if _menu:
		_plugin.call("remove_context_menu_plugin", _menu)


func _fill(paths: PackedStringArray) -> void:
	var scene := EditorInterface.get_edited_scene_root()
	var node := scene.get_node_or_null(paths[0]) if scene and paths.size() == 1 else null
	if node == null:
		return
	if WitsChart.is_state(node) and node.get_script() == null:
		_offer("Attach State Script...", "ScriptCreate", _scripts.ask.bind(node))
	var brain := WitsChart.brain_of(node)
	if brain == null and node.get_class().begins_with("Wits"):
		brain = WitsLanguage.brain_of(node)
	if brain:
		_offer("Rename Event or Value...", "Rename", _rename.bind(brain, node))
	else:
		var icon := EditorInterface.get_editor_theme().get_icon("Add", "EditorIcons")
		_menu.call("add_context_submenu_item", WitsTemplates.MENU, _templates.make_menu(), icon)


func _offer(text: String, icon: String, action: Callable) -> void:
	var picture := EditorInterface.get_editor_theme().get_icon(icon, "EditorIcons")
	var on_chosen := func(_nodes: Array) -> void: action.call()
	_menu.call("add_context_menu_item", text, on_chosen, picture)


# The dialog starts at a name that `node` holds.
func _rename(brain: Node, node: Node) -> void:
	for kind: String in ["event", "value"]:
		for title: String in WitsNames.held_by(node, kind):
			_dock.ask_to_rename(brain, kind, title)
			return
	_dock.ask_to_rename(brain)
