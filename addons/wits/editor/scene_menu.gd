@tool
extends EditorContextMenuPlugin
# Adds "Attach State Script" to the Scene dock's menu, for a state that has no script.

const WitsChart := preload("graph/chart.gd")
const WitsStateScripts := preload("state_scripts.gd")

var scripts: WitsStateScripts


func _popup_menu(paths: PackedStringArray) -> void:
	var scene := EditorInterface.get_edited_scene_root()
	var node := scene.get_node_or_null(paths[0]) if scene and paths.size() == 1 else null
	if node and WitsChart.is_state(node) and node.get_script() == null:
		var icon := EditorInterface.get_editor_theme().get_icon("ScriptCreate", "EditorIcons")
		add_context_menu_item("Attach State Script...", _attach, icon)


func _attach(nodes: Array) -> void:
	scripts.ask(nodes[0])
