@tool
extends RefCounted
# Keeps the names of states true. After a step of the undo history that renamed or moved a state,
# whichever dock made it, what led to that state is rewritten within the same step.

# `left` are the nodes that still hold the old name, because they belong to another scene.
signal renamed(brain: Node, old_names: PackedStringArray, left: Array[Node])
# Comes after each step of any dock. What is added to `step` becomes a part of that one.
signal joining(step: WitsStep)

const WitsChart := preload("../graph/chart.gd")
const WitsNames := preload("names.gd")
const WitsStep := preload("../step.gd")

var _undo: EditorUndoRedoManager
# By the id of a brain: {ids, targets}. `ids` has its states by path, and `targets` has the text
# and the state's id of each transition and entry state, by the id of the node that holds it.
var _seen := {}


func _init(plugin: EditorPlugin) -> void:
	_undo = plugin.get_undo_redo()
	_undo.history_changed.connect(_follow_last_step, CONNECT_DEFERRED)
	_undo.version_changed.connect(look)
	plugin.scene_changed.connect(look.unbind(1))
	look()


# Takes the edited scene as it is now to be right.
func look() -> void:
	_seen.clear()
	var scene := EditorInterface.get_edited_scene_root()
	if scene == null:
		return
	for node: Node in scene.find_children("*", "CustomStateMachine") + [scene]:
		if node is CustomStateMachine and WitsStep.is_editable(node):
			if WitsChart.machine_above(node) == null:
				_seen[node.get_instance_id()] = _survey(node)


func follow(step: WitsStep) -> void:
	for id: int in _seen:
		var brain := _find(id) as CustomStateMachine
		if brain and WitsChart.machine_above(brain) == null:
			_follow_brain(step, brain, _seen[id])
	look()


func _follow_last_step() -> void:
	var scene := EditorInterface.get_edited_scene_root()
	if scene == null:
		return
	var history := _undo.get_history_undo_redo(_undo.get_object_history_id(scene))
	var step := WitsStep.new(_undo, history.get_current_action_name(), true)
	follow(step)
	joining.emit(step)
	step.commit()


func _follow_brain(step: WitsStep, brain: Node, seen: Dictionary) -> void:
	var has_moved := false
	var old_names := PackedStringArray()
	for path: String in seen.ids:
		var state := _find(seen.ids[path])
		if state and brain.is_ancestor_of(state) and String(brain.get_path_to(state)) != path:
			has_moved = true
			if state.name != path.get_file():
				old_names.append(path.get_file())
	if not has_moved:
		return
	var now := _survey(brain)
	var left := WitsNames.change_all(step, brain, "state", _new_name.bind(seen.ids, now.ids))
	for id: int in seen.targets:
		var holder := _find(id)
		var target := _find(seen.targets[id][1])
		if holder and target and brain.is_ancestor_of(target) and id in now.targets:
			var is_untouched: bool = now.targets[id][0] == seen.targets[id][0]
			if is_untouched and now.targets[id][1] != target.get_instance_id():
				if not _lead_to(step, holder, target):
					left.append(holder)
	if old_names or left:
		renamed.emit(brain, old_names, left)


static func _lead_to(step: WitsStep, holder: Node, target: Node) -> bool:
	if not WitsStep.is_editable(holder):
		return false
	if holder is WitsTransition:
		var source := holder.get_parent()
		retarget(step, holder, WitsChart.name_from(source, WitsChart.entrance(source, target)))
	elif holder.is_ancestor_of(target):
		var path := holder.get_path_to(WitsChart.entrance(holder, target))
		step.assign(holder, "entry_state", String(path))
	else:
		step.assign(holder, "entry_state", "")
	return true


# A transition that is named after its target stays so.
static func retarget(step: WitsStep, transition: WitsTransition, to: String) -> void:
	var title := "To" + to.get_file()
	var is_default := transition.name == "To" + transition.to.get_file()
	if is_default and WitsStep.is_own(transition) and not transition.get_parent().has_node(title):
		step.assign(transition, "name", StringName(title))
	step.assign(transition, "to", to)


# The name that in_state needs now, with no more of the path than it had or needs.
static func _new_name(old: String, old_ids: Dictionary, ids: Dictionary) -> String:
	var path: Variant = ids.find_key(old_ids.get(WitsChart.resolve("", old, old_ids.keys())))
	if path == null or WitsChart.resolve("", old, ids.keys()) == path:
		return old
	if old.begins_with("/"):
		return "/" + path
	var steps: PackedStringArray = path.split("/")
	for count: int in range(old.get_slice_count("/"), steps.size()):
		var shorter := "/".join(steps.slice(-count))
		if WitsChart.resolve("", shorter, ids.keys()) == path:
			return shorter
	return path


static func _survey(brain: CustomStateMachine) -> Dictionary:
	var graph := brain.get_graph()
	var ids := {}
	var targets := {}
	for state: Dictionary in graph.states:
		var node := brain.get_node(state.path if state.path else ".")
		if state.path:
			ids[state.path] = node.get_instance_id()
		if node is CustomStateMachine and node.entry_state:
			var entry := node.get_node_or_null(node.entry_state)
			targets[node.get_instance_id()] = [
				node.entry_state, entry.get_instance_id() if entry else 0
			]
	for transition: Dictionary in graph.transitions:
		var node: WitsTransition = brain.get_node(transition.path)
		targets[node.get_instance_id()] = [node.to, ids.get(transition.to, 0)]
	return {"ids": ids, "targets": targets}


static func _find(id: int) -> Node:
	var node := instance_from_id(id) as Node
	return node if node and node.is_inside_tree() else null
