extends RefCounted
# Lists a running machine's values, and sets one from a text that was typed in the editor.

const WitsWords := preload("words.gd")

const MOST_VALUES := 200
const FORMS := 'Write a number, true, false, null, "a text", Vector2(1, 2) or $NodeName.'


# Rows of a name, the value in short, and a text that `assign` would read as that value, if any.
static func describe(machine: CustomStateMachine) -> Array:
	var rows := []
	var values: Dictionary = machine.db
	for key: Variant in values:
		if rows.size() == MOST_VALUES:
			rows.append(["…", "%d more" % (values.size() - MOST_VALUES), ""])
			break
		rows.append([_title_of(key), WitsWords.of(values[key]), _source_of(values[key])])
	return rows


# `title` names a value, or a property as `agent.health`. Returns why it was not set, if so.
static func assign(machine: CustomStateMachine, title: String, text: String) -> String:
	var found := _read(machine, text.strip_edges())
	if "refusal" in found:
		return found.refusal
	for key: Variant in machine.db:
		if _title_of(key) == title:
			machine.set_value(key, _like(machine.db[key], found.value))
			return ""
	if title.begins_with("agent."):
		return _assign_property(machine.agent, title.trim_prefix("agent."), found.value)
	machine.set_value(title, found.value)
	return ""


static func _assign_property(agent: Node, property: String, value: Variant) -> String:
	for described: Dictionary in agent.get_property_list() if agent else []:
		if described.name != property:
			continue
		var type: int = described.type
		value = _like(type_convert(null, type), value)
		if type not in [TYPE_NIL, typeof(value)] and not (type == TYPE_OBJECT and value == null):
			return "agent.%s needs a value of the type %s." % [property, type_string(type)]
		agent.set(property, value)
		return ""
	return 'The agent has no property "%s".' % property


static func _read(machine: Node, text: String) -> Dictionary:
	if text.begins_with("$") and machine.is_inside_tree():
		var root := machine.get_tree().root
		var path := text.substr(1).trim_prefix('"').trim_suffix('"')
		var node := root.get_node_or_null(path) if path else null
		if node == null and path:
			node = root.find_child(path, true, false)
		return {"value": node} if node else {"refusal": 'The game has no node "%s".' % path}
	var expression := Expression.new()
	if text and expression.parse(text) == OK:
		var value: Variant = expression.execute([], null, false, true)
		if not expression.has_execute_failed():
			return {"value": value}
	return {"refusal": "That is no value. " + FORMS}


# A typed variable that reads the value would refuse 5 in place of 5.0.
static func _like(old: Variant, value: Variant) -> Variant:
	var types := [typeof(old), typeof(value)]
	var is_alike := types in [[TYPE_FLOAT, TYPE_INT], [TYPE_STRING_NAME, TYPE_STRING]]
	return type_convert(value, typeof(old)) if is_alike else value


static func _title_of(key: Variant) -> String:
	var title: String = key if key is String or key is StringName else WitsWords.of(key)
	return title.left(WitsWords.LONGEST)


static func _source_of(value: Variant) -> String:
	match typeof(value):
		TYPE_NIL, TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_VECTOR2, TYPE_VECTOR3, TYPE_VECTOR2I:
			return var_to_str(value).replace("inf", "INF").replace("nan", "NAN")
		TYPE_STRING, TYPE_STRING_NAME:
			return var_to_str(String(value)) if value.length() <= WitsWords.LONGEST else ""
		TYPE_OBJECT:
			if is_instance_valid(value) and value is Node and value.is_inside_tree():
				return "$" + String(value.get_path()).trim_prefix("/root/")
	return ""
