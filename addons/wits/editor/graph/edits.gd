@tool
extends RefCounted
# The changes that the graph makes to a scene. Each is one step of the editor's undo history, and
# one that cannot be made changes nothing.

signal refused(reason: String)
# Comes before a step is closed, so that more can be added to it.
signal finishing(step: WitsStep)

const WitsBranches := preload("branches.gd")
const WitsChart := preload("chart.gd")
const WitsFollower := preload("../rename/follower.gd")
const WitsNames := preload("../rename/names.gd")
const WitsNodePaths := preload("node_paths.gd")
const WitsStep := preload("../step.gd")

var _undo: EditorUndoRedoManager
# The step that made a new node. It stays open until `close`, so that naming the node is part of it.
var _unnamed: WitsStep


func _init(undo: EditorUndoRedoManager) -> void:
	_undo = undo


# Takes over `node`, and returns it or null. With a `source`, that gets a transition to it.
func add(parent: Node, node: Node, index: int, place: Variant, source: Node = null) -> Node:
	if not may_change([parent, source] if source else [parent]):
		node.free()
		return null
	var step := _begin("Add %s" % node.name)
	node.set_meta(WitsChart.PLACE, place)
	step.add(parent, node, index, [node])
	if source:
		_add_transition(step, source, node)
	_await_name(step)
	return node


func add_transition(source: Node, target: Node) -> Node:
	if not may_change([source]):
		return null
	var step := _begin("Add Transition")
	var transition := _add_transition(step, source, target)
	_finish(step)
	return transition


func retarget(transition: WitsTransition, target: Node) -> void:
	if may_change([transition]):
		var step := _begin("Change Transition's Target")
		WitsFollower.retarget(
			step, transition, WitsChart.name_from(transition.get_parent(), target)
		)
		_finish(step)


func assign(title: String, node: Node, values: Dictionary) -> void:
	if may_change([node]):
		var step := _begin(title)
		for property: String in values:
			step.assign(node, property, values[property])
		_finish(step)


func rename(node: Node, wanted: String) -> void:
	var title := wanted.strip_edges().validate_node_name()
	if title.is_empty() or title == node.name or not may_move([node]):
		return
	if node.get_parent().has_node(title):
		refused.emit("%s has a child called %s already." % [node.get_parent().name, title])
	else:
		var step := _unnamed if _unnamed else _begin("Rename %s" % node.name)
		_unnamed = null
		var paths := WitsNodePaths.new()
		step.assign(node, "name", StringName(title))
		paths.follow(step)
		_finish(step)


# Renames an event or a value, and returns the nodes of other scenes that still have the old name.
func rename_word(brain: Node, kind: String, old: String, new: String) -> Array[Node]:
	var step := _begin("Rename %s" % kind.capitalize())
	var change := func(title: String) -> String: return new if title == old else title
	var left := WitsNames.change_all(step, brain, kind, change)
	_finish(step)
	return left


# Each of `notes` is a node, the name of its metadata, and the value.
func save_layout(title: String, notes: Array) -> void:
	var step := _begin(title)
	for note: Array in notes:
		step.assign_meta(note[0], note[1], note[2])
	_finish(step)


# `index` counts the children of `parent` as they are now. `place` is the first node's.
func move(nodes: Array[Node], parent: Node, index: int, place: Variant = null) -> void:
	if not may_move(nodes) or not may_change([parent]):
		return
	var step := _begin("Move %s" % nodes[0].name)
	var paths := WitsNodePaths.new()
	for node: Node in nodes:
		if node.get_parent() != parent:
			step.assign_meta(node, WitsChart.PLACE, place if node == nodes[0] else null)
		step.move(node, parent, index)
		index = node.get_index() + 1
	paths.follow(step)
	_finish(step)


# Takes over `wrapper`, and returns it or null. The nodes have one parent, and are in their order.
func wrap_in(nodes: Array[Node], wrapper: Node) -> Node:
	if not may_move(nodes):
		wrapper.free()
		return null
	var step := _begin("Wrap in %s" % wrapper.name)
	var paths := WitsNodePaths.new()
	var parent := nodes[0].get_parent()
	# The parent would otherwise judge the branch by the wrapper's defaults.
	if nodes.size() == 1 and nodes[0] is WitsTask and wrapper is WitsTask:
		var judged := ["condition", "cost", "effect"] if parent is WitsPlanner else ["score"]
		for property: String in judged:
			var blank: String = wrapper.get(property)
			wrapper.set(property, nodes[0].get(property))
			step.assign(nodes[0], property, blank)
	step.add(parent, wrapper, nodes[0].get_index(), [wrapper])
	for node: Node in nodes:
		step.assign_meta(node, WitsChart.PLACE, null)
		step.move(node, wrapper)
	paths.follow(step)
	_await_name(step)
	return wrapper


# Puts `parent` in the place of a plain state, with its name and its transitions. A state that has
# anything else to lose becomes the first child.
func turn_into(state: Node, parent: Node) -> Node:
	if not may_move([state]):
		parent.free()
		return null
	var step := _begin("Turn %s Into %s" % [state.name, parent.name])
	var paths := WitsNodePaths.new()
	var title := state.name
	step.add(state.get_parent(), parent, state.get_index(), [parent])
	for child: Node in state.get_children():
		if child is WitsTransition and WitsStep.is_own(child):
			step.move(child, parent)
	var is_bare := state.get_script() == null and state.get_child_count() == 0
	is_bare = is_bare and state.get_class() == "Node" and state.get_groups().is_empty()
	if is_bare and WitsStep.connections_of([state]).is_empty():
		step.remove(state)
	else:
		step.assign_meta(state, WitsChart.PLACE, null)
		step.move(state, parent)
	step.assign(parent, "name", title)
	paths.follow(step)
	_finish(step)
	return parent


# Ends the step that made a new node, if there is one.
func close() -> void:
	var step := _unnamed
	_unnamed = null
	if step:
		step.commit()


func copy(nodes: Array[Node]) -> Array[Node]:
	var copies: Array[Node] = []
	if may_move(nodes):
		var step := _begin("Duplicate %s" % nodes[0].name)
		for node: Node in nodes:
			copies.append(WitsBranches.copy_beside(step, node))
		_finish(step)
	return copies


func save_as_scene(node: Node, path: String) -> Node:
	if path in EditorInterface.get_open_scenes() or _is_used(path):
		refused.emit("%s is in use. Choose another name." % path)
		return null
	var step := _begin("Save Branch as Scene")
	var instance := WitsBranches.save_as_scene(step, node, path)
	if instance == null:
		refused.emit("%s cannot be written. Choose a folder that is writable." % path)
	_finish(step)
	return instance


# `arrows` are the transitions that lead to the nodes. Those of another scene stay.
func remove(nodes: Array[Node], arrows: Array[Node]) -> void:
	if not may_move(nodes):
		return
	var step := _begin("Delete %s" % nodes[0].name)
	for arrow: Node in arrows:
		if WitsStep.is_own(arrow):
			step.remove(arrow)
	for node: Node in nodes:
		var parent := node.get_parent()
		if parent is CustomStateMachine and parent.entry_state == String(node.name):
			step.assign(parent, "entry_state", "")
		step.remove(node)
	_finish(step)


# Whether the nodes can take new values and children. If not, it says why.
func may_change(nodes: Array) -> bool:
	for node: Node in nodes:
		if not WitsStep.is_editable(node):
			var fix := "Open that scene, or turn on Editable Children."
			refused.emit("%s belongs to another scene. %s" % [node.name, fix])
			return false
	return true


# Whether the nodes can be renamed, moved and deleted. If not, it says why.
func may_move(nodes: Array[Node]) -> bool:
	for node: Node in nodes:
		if node == EditorInterface.get_edited_scene_root():
			refused.emit("%s is the scene's root. Change it in the Scene dock." % node.name)
			return false
		if not WitsStep.is_own(node):
			refused.emit("%s comes from another scene. Change it there." % node.name)
			return false
	return not nodes.is_empty()


func _add_transition(step: WitsStep, source: Node, target: Node) -> Node:
	var transition := WitsTransition.new()
	transition.name = "To" + target.name
	transition.to = WitsChart.name_from(source, target)
	step.add(source, transition, -1, [transition])
	return transition


func _begin(title: String) -> WitsStep:
	close()
	return WitsStep.new(_undo, title)


func _await_name(step: WitsStep) -> void:
	finishing.emit(step)
	_unnamed = step


func _finish(step: WitsStep) -> void:
	if step.has_changes():
		finishing.emit(step)
		step.commit()


static func _is_used(path: String) -> bool:
	var nodes := WitsStep.branch_of(EditorInterface.get_edited_scene_root())
	return nodes.any(func(node: Node) -> bool: return node.scene_file_path == path)
