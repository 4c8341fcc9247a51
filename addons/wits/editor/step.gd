@tool
extends RefCounted
# One step of the editor's undo history. Each change is made at once, so the next can build on it.

# The flag that Godot gives to a connection that another scene made.
const CONNECT_INHERITED := 32

var _undo: EditorUndoRedoManager
var _title: String
var _joins_last: bool
# The calls that `commit` makes to the history.
var _records := []
var _scene := EditorInterface.get_edited_scene_root()


# With `joins_last` it becomes a part of the step before, which must have the same title. Its
# changes are then taken back in the order in which they were made, so they must be independent.
func _init(undo: EditorUndoRedoManager, title: String, joins_last := false) -> void:
	_undo = undo
	_title = title
	_joins_last = joins_last


# Whether the Scene dock lists `node`. Changes to any other would not be saved.
static func is_editable(node: Node) -> bool:
	var scene := EditorInterface.get_edited_scene_root()
	while node and node != scene and node.owner != scene:
		node = node.owner if node.owner and scene.is_editable_instance(node.owner) else null
	return node != null


# Whether `node` was made in the edited scene. No other can be renamed, moved or deleted here.
static func is_own(node: Node) -> bool:
	var scene := EditorInterface.get_edited_scene_root()
	if node.owner != scene or not ResourceLoader.exists(scene.scene_file_path):
		return node.owner == scene
	var path := "./%s" % scene.get_path_to(node)
	var base: PackedScene = load(scene.scene_file_path).get_state().get_node_instance(0)
	while base:
		var state := base.get_state()
		for index: int in state.get_node_count():
			if String(state.get_node_path(index)) == path:
				return false
		base = state.get_node_instance(0)
	return true


# `node` and all below it, in tree order.
static func branch_of(node: Node) -> Array[Node]:
	var branch: Array[Node] = [node]
	branch.append_array(node.find_children("*", "", true, false))
	return branch


# The connections from and to these nodes that are saved with a scene.
static func connections_of(nodes: Array[Node]) -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	for node: Node in nodes:
		var connections := node.get_incoming_connections()
		for described: Dictionary in node.get_signal_list():
			connections += node.get_signal_connection_list(described.name)
		for connection: Dictionary in connections:
			if connection.flags & CONNECT_PERSIST and connection not in found:
				found.append(connection)
	return found


# A saved connection's callable, for another object or with other extra arguments.
static func rebind(callable: Callable, target: Object, arguments: Array) -> Callable:
	var dropped := -callable.get_bound_arguments_count()
	if Engine.get_version_info().hex >= 0x040400:
		dropped = Callable.create(callable, "get_unbound_arguments_count").call()
	var rebound := Callable(target, callable.get_method()).bindv(arguments)
	return rebound.unbind(dropped) if dropped > 0 else rebound


func has_changes() -> bool:
	return not _records.is_empty()


func assign(object: Object, property: StringName, value: Variant) -> void:
	if object.get(property) == value:
		return
	_record("add_undo_property", [object, property, object.get(property)])
	_record("add_do_property", [object, property, value])
	object.set(property, value)


# Null removes the entry.
func assign_meta(node: Node, key: StringName, value: Variant) -> void:
	var old: Variant = node.get_meta(key) if node.has_meta(key) else null
	if not is_same(old, value):
		_on_undo(node, "set_meta", [key, old])
		_do(node, "set_meta", [key, value])


# `owned` are the nodes of the new branch that the edited scene saves. An `index` of -1 is last.
func add(parent: Node, node: Node, index: int, owned: Array[Node]) -> void:
	_attach(parent, node, index, owned)
	_record("add_do_reference", [node])


func remove(node: Node) -> void:
	var branch := branch_of(node)
	for connection: Dictionary in connections_of(branch):
		if (
			(connection.signal.get_object() in branch)
			!= (connection.callable.get_object() in branch)
		):
			unlink(connection)
	_detach(node)
	_record("add_undo_reference", [node])


# `index` counts the children as they are before the move.
func move(node: Node, parent: Node, index := -1) -> void:
	if parent != node.get_parent():
		_attach(parent, node, index, _detach(node))
		return
	var before := parent.get_child_count() if index < 0 else index
	var place := before - int(before > node.get_index())
	if place != node.get_index():
		_on_undo(parent, "move_child", [node, node.get_index()])
		_do(parent, "move_child", [node, place])


func link(source: Object, title: StringName, callable: Callable, flags: int) -> void:
	if not source.is_connected(title, callable):
		_on_undo(source, "disconnect", [title, callable])
		_do(source, "connect", [title, callable, flags])


func unlink(connection: Dictionary) -> void:
	var source: Object = connection.signal.get_object()
	var title: StringName = connection.signal.get_name()
	_on_undo(source, "connect", [title, connection.callable, connection.flags])
	_do(source, "disconnect", [title, connection.callable])


func commit() -> void:
	if _records.is_empty():
		return
	if not _joins_last:
		_undo.create_action(_title, UndoRedo.MERGE_DISABLE, _scene, true)
	for record: Array in _records:
		_undo.callv(record[0], record[1])
	_undo.commit_action(false)


func _attach(parent: Node, node: Node, index: int, owned: Array[Node]) -> void:
	# A name that is taken gets a number.
	_on_undo(node, "set_name", [node.name])
	_on_undo(parent, "remove_child", [node])
	_on_undo(EditorInterface.get_selection(), "remove_node", [node])
	_do(parent, "add_child", [node, true])
	_do(parent, "move_child", [node, index])
	for part: Node in owned:
		_do(part, "set_owner", [_scene])


# Returns the nodes that lose their owner by it.
func _detach(node: Node) -> Array[Node]:
	var parent := node.get_parent()
	var owned := branch_of(node).filter(func(part: Node) -> bool: return part.owner == _scene)
	for part: Node in owned:
		_on_undo(part, "set_owner", [_scene])
	_on_undo(parent, "move_child", [node, node.get_index()])
	_on_undo(parent, "add_child", [node, true])
	_do(EditorInterface.get_selection(), "remove_node", [node])
	_do(parent, "remove_child", [node])
	return owned


func _record(method: StringName, arguments: Array) -> void:
	# Godot joins two steps only if the second begins soon after the first.
	if _joins_last and _records.is_empty():
		_undo.create_action(_title, UndoRedo.MERGE_ALL, _scene)
	_records.append([method, arguments])


func _do(object: Object, method: StringName, arguments: Array) -> void:
	_record("add_do_method", [object, method] + arguments)
	object.callv(method, arguments)


# These calls are made last first.
func _on_undo(object: Object, method: StringName, arguments: Array) -> void:
	_record("add_undo_method", [object, method] + arguments)
