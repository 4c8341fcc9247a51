@tool
extends RefCounted
# The changes that the graph makes to a scene. Each is one step of the editor's undo history.

const WitsChart := preload("chart.gd")

var _undo: EditorUndoRedoManager


func _init(undo: EditorUndoRedoManager) -> void:
	_undo = undo


# Returns null when `source` cannot take a child.
func add_transition(source: Node, target: Node) -> Node:
	var transition := WitsTransition.new()
	transition.name = "To" + target.name
	transition.to = WitsChart.name_from(source, target)
	return _add("Add Transition", source, transition)


func add_state(machine: Node, state_name: String, is_machine: bool) -> Node:
	var state := CustomStateMachine.new() if is_machine else Node.new()
	state.name = state_name
	return _add("Add State", machine, state)


func set_entry(state: Node) -> void:
	var machine := state.get_parent()
	if not _may_change(machine):
		return
	_undo.create_action("Set Entry State", UndoRedo.MERGE_DISABLE, machine)
	_undo.add_do_property(machine, "entry_state", String(state.name))
	_undo.add_undo_property(machine, "entry_state", machine.entry_state)
	_undo.commit_action()


func remove(node: Node) -> void:
	var scene := EditorInterface.get_edited_scene_root()
	if node.owner != scene or _is_inherited(node, scene):
		push_warning("Wits: %s comes from another scene. Delete it there." % node.name)
		return
	var parent := node.get_parent()
	_undo.create_action("Delete %s" % node.name, UndoRedo.MERGE_DISABLE, parent)
	_undo.add_do_method(EditorInterface.get_selection(), "remove_node", node)
	_undo.add_do_method(parent, "remove_child", node)
	_undo.add_undo_method(parent, "add_child", node, true)
	_undo.add_undo_method(parent, "move_child", node, node.get_index())
	for part: Node in [node] + node.find_children("*", "", true, false):
		if part.owner == scene:
			_undo.add_undo_method(part, "set_owner", scene)
	_undo.add_undo_reference(node)
	_undo.commit_action()


# Whether the Scene dock lists `node`. Changes to any other would not be saved.
static func is_editable(node: Node) -> bool:
	var scene := EditorInterface.get_edited_scene_root()
	if node == scene or node.owner == scene:
		return true
	return node.owner != null and scene.is_editable_instance(node.owner)


func _add(title: String, parent: Node, node: Node) -> Node:
	if not _may_change(parent):
		node.free()
		return null
	_undo.create_action(title, UndoRedo.MERGE_DISABLE, parent)
	_undo.add_do_method(parent, "add_child", node, true)
	_undo.add_do_method(node, "set_owner", EditorInterface.get_edited_scene_root())
	_undo.add_do_reference(node)
	_undo.add_undo_method(EditorInterface.get_selection(), "remove_node", node)
	_undo.add_undo_method(parent, "remove_child", node)
	_undo.commit_action()
	return node


static func _may_change(node: Node) -> bool:
	if not is_editable(node):
		var fix := "Open that scene, or turn on Editable Children."
		push_warning("Wits: %s belongs to another scene. %s" % [node.name, fix])
	return is_editable(node)


static func _is_inherited(node: Node, scene: Node) -> bool:
	if not ResourceLoader.exists(scene.scene_file_path):
		return false
	var path := "./%s" % scene.get_path_to(node)
	var base: PackedScene = load(scene.scene_file_path).get_state().get_node_instance(0)
	while base:
		var state := base.get_state()
		for index: int in state.get_node_count():
			if String(state.get_node_path(index)) == path:
				return true
		base = state.get_node_instance(0)
	return false
