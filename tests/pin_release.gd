extends SceneTree
## Records what a release promises in `cases/api/released`. Run it on that release's library:
## `godot --headless --path tests --script pin_release.gd`.
##
## It rewrites the API, and adds the scenes and the saves that are missing. Those that exist stay,
## since they stand for the files that users already have.

const ApiDump := preload("cases/api/api_dump.gd")
const Classes := preload("lib/classes.gd")
const SavedBrain := preload("cases/api/saved_brain.gd")

const FOLDER := "res://cases/api/released/"
## For the properties that a value made from their type would not suit.
const VALUES := {
	"entry_state": "Second",
	"to": "Second",
	"condition": "health < 30 and not armed",
	"delay_max": 2.5,
	"initial_values": {"health": 70, "armed": true, "home": Vector2(1, 2)},
	"item_costs": {"Mud": 3.0},
	"agent_path": ^"../Agent",
	"bounds": Rect2(-8, -8, 32, 48),
}


func _initialize():
	await process_frame
	_write("api.txt", "\n".join(ApiDump.lines()))
	if not FileAccess.file_exists(FOLDER + "save.json"):
		_write("save.json", JSON.stringify(await _save(), "\t", false))
	if not FileAccess.file_exists(FOLDER + "save_with_tasks.json"):
		_write("save_with_tasks.json", JSON.stringify(await _save_with_tasks(), "\t", false))
	for title in Classes.public():
		var path := FOLDER + "%s.tscn" % title
		var is_node := ClassDB.is_parent_class(title, "Node") and ClassDB.can_instantiate(title)
		if is_node and not FileAccess.file_exists(path):
			ResourceSaver.save(_scene(title), path)
	quit()


func _write(file: String, text: String):
	FileAccess.open(FOLDER + file, FileAccess.WRITE).store_line(text)


func _save() -> Dictionary:
	var agent := SavedBrain.build()
	root.add_child(agent)
	await process_frame
	var brain: CustomStateMachine = agent.get_node("Brain")
	brain.db.merge(SavedBrain.values(agent))
	brain.tick(1.0)
	brain.send_event("seen", Vector2(3, 4))
	brain.tick(0.5)
	var saved := brain.save_state()
	agent.free()
	return saved


func _save_with_tasks() -> Dictionary:
	var agent := SavedBrain.build_with_tasks()
	root.add_child(agent)
	await process_frame
	var brain: CustomStateMachine = agent.get_node("Brain")
	brain.send_event("seen")
	for step in 6:
		brain.tick(0.5)
	var saved := brain.save_state()
	agent.free()
	return saved


func _scene(title: String) -> PackedScene:
	var dimension := "2D" if title.ends_with("2D") else "3D"
	var level: Node = ClassDB.instantiate("Node" + dimension)
	level.name = "Level"
	_add(level, "Agent", "Node" + dimension)
	var parent := level
	if title in ["WitsState", "WitsTransition"] or ClassDB.is_parent_class(title, "WitsTask"):
		parent = _add(level, "Brain", "CustomStateMachine")
	if title == "WitsTransition":
		parent = parent.get_node("First")
	var subject := _add(parent, "Subject", title)
	for property in Classes.properties(title):
		if property.usage & PROPERTY_USAGE_STORAGE:
			var before = subject.get(property.name)
			subject.set(property.name, _other_value(property, before, level))
			assert(subject.get(property.name) != before, "Add %s to VALUES." % property.name)
	for node in level.find_children("*", "", true, false):
		node.owner = level
	var scene := PackedScene.new()
	scene.pack(level)
	level.free()
	return scene


func _add(parent: Node, title: String, type: String) -> Node:
	var node: Node = ClassDB.instantiate(type)
	node.name = title
	parent.add_child(node)
	if type.begins_with("WitsNavGrid") and title != "Subject":
		# The level has nothing to bake.
		node.auto_bake = false
	if node is CustomStateMachine:
		_add(node, "First", "Node")
		_add(node, "Second", "Node")
	return node


func _other_value(property: Dictionary, before, level: Node):
	if property.name in VALUES:
		return VALUES[property.name]
	if property.hint == PROPERTY_HINT_ENUM:
		return property.hint_string.get_slice(",", 1).get_slice(":", 1).to_int()
	if property.type == TYPE_OBJECT:
		if property["class_name"] == "Node":
			return level.get_node("Agent")
		return _add(level, property.name.to_pascal_case(), property["class_name"])
	var makers := {
		TYPE_BOOL: func(): return not before,
		TYPE_INT: func(): return before ^ 6,
		TYPE_FLOAT: func(): return before + 0.25,
		TYPE_STRING: func(): return "my_" + property.name,
		TYPE_STRING_NAME: func(): return StringName("my_" + property.name),
		TYPE_ARRAY: func(): return Array([^"../Agent"], TYPE_NODE_PATH, &"", null),
		TYPE_PACKED_STRING_ARRAY: func(): return PackedStringArray(["one", "two"]),
		TYPE_PACKED_VECTOR2_ARRAY: func(): return PackedVector2Array([Vector2(1, 2)]),
		TYPE_PACKED_VECTOR3_ARRAY: func(): return PackedVector3Array([Vector3(1, 2, 3)]),
	}
	return makers[property.type].call()
