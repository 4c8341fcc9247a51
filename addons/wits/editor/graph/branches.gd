@tool
extends RefCounted
# Copies a branch of the edited scene, beside itself or into a scene of its own.

const WitsChart := preload("chart.gd")
const WitsStep := preload("../step.gd")

# Connections are copied by hand, because a new scene must not get those that leave the branch.
const COPIED := Node.DUPLICATE_GROUPS | Node.DUPLICATE_SCRIPTS | Node.DUPLICATE_USE_INSTANTIATION


# Puts a copy after `node`, and returns it.
static func copy_beside(step: WitsStep, node: Node) -> Node:
	var copy := node.duplicate(COPIED)
	var owned: Array[Node] = []
	for part: Node in _own_parts(node):
		owned.append(_twin(part, node, copy))
	copy.set_meta(WitsChart.PLACE, null)
	step.add(node.get_parent(), copy, node.get_index() + 1, owned)
	_copy_editable_children(node, copy, node.owner)
	for connection: Dictionary in _own_connections(node):
		if _is_in(connection.signal.get_object(), node):
			_connect_twins(connection, node, copy)
	return copy


# Saves the branch, and puts an instance of the new scene in its place. Null if it cannot be saved.
static func save_as_scene(step: WitsStep, node: Node, path: String) -> Node:
	var packed := _pack(node)
	if ResourceSaver.save(packed, path) != OK:
		return null
	EditorInterface.get_resource_filesystem().update_file(path)
	var saved: PackedScene = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE)
	var instance := saved.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	if node.has_meta(WitsChart.PLACE):
		instance.set_meta(WitsChart.PLACE, node.get_meta(WitsChart.PLACE))
	var scene := node.owner
	var parent := node.get_parent()
	var index := node.get_index()
	var connections := _own_connections(node).filter(_crosses.bind(node))
	var pointers := _pointers_of(_own_parts(scene)).filter(
		func(it: Dictionary) -> bool: return _is_in(it.holder, node) != _is_in(it.target, node)
	)
	step.remove(node)
	step.add(parent, instance, index, [instance])
	# What joined the branch to the rest of the scene is saved with the rest of the scene.
	for pointer: Dictionary in pointers:
		var holder := _twin(pointer.holder, node, instance)
		step.assign(holder, pointer.property, _twin(pointer.target, node, instance))
		if instance.is_ancestor_of(holder):
			scene.set_editable_instance(instance, true)
	for connection: Dictionary in connections:
		var source := _twin(connection.signal.get_object(), node, instance)
		var callable := _twin_callable(connection, node, instance)
		step.link(source, connection.signal.get_name(), callable, connection.flags)
		if instance.is_ancestor_of(source) or instance.is_ancestor_of(callable.get_object()):
			scene.set_editable_instance(instance, true)
	return instance


static func _pack(node: Node) -> PackedScene:
	var copy := node.duplicate(COPIED)
	copy.set_meta(WitsChart.PLACE, null)
	copy.unique_name_in_owner = false
	for part: Node in _own_parts(node).slice(1):
		_twin(part, node, copy).owner = copy
	_copy_editable_children(node, copy, copy)
	for pointer: Dictionary in _pointers_of(WitsStep.branch_of(copy)):
		if not _is_in(pointer.target, copy):
			pointer.holder.set(pointer.property, null)
	for connection: Dictionary in _own_connections(node):
		if not _crosses(connection, node):
			_connect_twins(connection, node, copy)
	var packed := PackedScene.new()
	packed.pack(copy)
	copy.free()
	return packed


static func _copy_editable_children(node: Node, copy: Node, scene: Node) -> void:
	for part: Node in _own_parts(node):
		var twin := _twin(part, node, copy)
		if twin != scene and node.owner.is_editable_instance(part):
			scene.set_editable_instance(twin, true)


static func _own_parts(node: Node) -> Array[Node]:
	var scene := EditorInterface.get_edited_scene_root()
	return WitsStep.branch_of(node).filter(
		func(part: Node) -> bool: return part == scene or part.owner == scene
	)


static func _own_connections(node: Node) -> Array[Dictionary]:
	return WitsStep.connections_of(WitsStep.branch_of(node)).filter(
		func(it: Dictionary) -> bool: return not it.flags & WitsStep.CONNECT_INHERITED
	)


# The saved properties that hold a node, as {holder, property, target}.
static func _pointers_of(nodes: Array[Node]) -> Array[Dictionary]:
	var pointers: Array[Dictionary] = []
	for node: Node in nodes:
		for property: Dictionary in node.get_property_list():
			if property.type == TYPE_OBJECT and property.usage & PROPERTY_USAGE_STORAGE:
				var target: Variant = node.get(property.name)
				if is_instance_valid(target) and target is Node:
					pointers.append({"holder": node, "property": property.name, "target": target})
	return pointers


static func _connect_twins(connection: Dictionary, node: Node, copy: Node) -> void:
	var source := _twin(connection.signal.get_object(), node, copy)
	var callable := _twin_callable(connection, node, copy)
	source.connect(connection.signal.get_name(), callable, connection.flags)


static func _twin_callable(connection: Dictionary, node: Node, copy: Node) -> Callable:
	var callable: Callable = connection.callable
	var target := _twin(callable.get_object(), node, copy)
	return WitsStep.rebind(callable, target, callable.get_bound_arguments())


static func _crosses(connection: Dictionary, node: Node) -> bool:
	var source: Object = connection.signal.get_object()
	return _is_in(source, node) != _is_in(connection.callable.get_object(), node)


# What `part` of the branch `node` is in `copy`. A node outside the branch stays itself.
static func _twin(part: Node, node: Node, copy: Node) -> Node:
	return copy.get_node(node.get_path_to(part)) if _is_in(part, node) else part


static func _is_in(part: Object, node: Node) -> bool:
	return part == node or (part is Node and node.is_ancestor_of(part))
