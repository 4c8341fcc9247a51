@tool
extends RefCounted
# Finds and rewrites the names that a brain's nodes hold. A `kind` is "event", "value" or "state".

const WitsLanguage := preload("../expressions/language.gd")
const WitsStep := preload("../step.gd")

const BUILT_IN_EVENTS := ["succeeded", "failed"]
# The methods of a machine to which a signal may be connected, with a name as its extra argument.
const METHODS := {
	"event": [&"send_event", &"relay_event"],
	"value": [&"set_value"],
	"state": [&"change_state", &"push_active_state"],
}

static var _properties_by_class := {}


# The nodes that hold each name, by name.
static func find_all(brain: Node, kind: String) -> Dictionary:
	var found := {}
	for node: Node in parts_of(brain):
		for title: String in held_by(node, kind):
			found.get_or_add(title, []).append(node)
	return found


static func held_by(node: Node, kind: String) -> Array:
	var found := {}
	var note := func(title: String) -> String:
		found[title] = true
		return title
	for property: Dictionary in _properties_of(node):
		_rewrite(node.get(property.name), property, kind, note)
	for connection: Dictionary in _connections_to(node, kind):
		_rewrite_call(connection.callable, note)
	return found.keys().filter(
		func(title: String) -> bool: return kind != "event" or title not in BUILT_IN_EVENTS
	)


# Why `old` cannot be renamed so, or "".
static func find_refusal(brain: Node, kind: String, old: String, new: String) -> String:
	if new.is_empty():
		return "Type a name."
	if kind == "event":
		return 'Tasks send "%s" by themselves.' % new if new in BUILT_IN_EVENTS else ""
	var words := WitsLanguage.split(new, "wits_query")
	if words.size() != 1 or words[0].kind != "value" or words[0].name != new:
		return "An expression could not read that. Use letters, digits and _, and no keyword."
	var starts := {}
	for node: Node in parts_of(brain):
		if node is CustomStateMachine:
			starts.merge(node.initial_values)
	if new != old and old in starts and new in starts:
		return "Both have an initial value. Remove one of them first."
	return ""


# Gives each name to `change`, and stores what that returns. The nodes that belong to another
# scene stay as they are, and are returned.
static func change_all(step: WitsStep, brain: Node, kind: String, change: Callable) -> Array[Node]:
	var left: Array[Node] = []
	for node: Node in parts_of(brain):
		for property: Dictionary in _properties_of(node):
			var value: Variant = _rewrite(node.get(property.name), property, kind, change)
			if WitsStep.is_editable(node):
				step.assign(node, property.name, value)
			elif value != node.get(property.name) and node not in left:
				left.append(node)
		for connection: Dictionary in _connections_to(node, kind):
			var callable := _rewrite_call(connection.callable, change)
			var source := connection.signal.get_object() as Node
			if callable.get_bound_arguments() == connection.callable.get_bound_arguments():
				continue
			if connection.flags & WitsStep.CONNECT_INHERITED:
				left.append(source)
			else:
				step.unlink(connection)
				step.link(source, connection.signal.get_name(), callable, connection.flags)
	return left


static func parts_of(brain: Node) -> Array[Node]:
	return (
		WitsLanguage.parts_of(brain) if brain is CustomStateMachine else WitsStep.branch_of(brain)
	)


static func _properties_of(node: Node) -> Array:
	var title := node.get_class()
	if title not in _properties_by_class:
		var is_ours := node is CustomStateMachine or title.begins_with("Wits")
		var all: Array = ClassDB.class_get_property_list(title) if is_ours else []
		_properties_by_class[title] = all.filter(_holds_names)
	return _properties_by_class[title]


static func _holds_names(property: Dictionary) -> bool:
	return (
		property.name == "initial_values"
		or not WitsLanguage.usage_of(property).is_empty()
		or WitsLanguage.names_value(property)
		or WitsLanguage.names_event(property)
	)


static func _connections_to(node: Node, kind: String) -> Array:
	var connections: Array = node.get_incoming_connections() if node is CustomStateMachine else []
	return connections.filter(
		func(it: Dictionary) -> bool:
			return it.flags & CONNECT_PERSIST and it.callable.get_method() in METHODS[kind]
	)


static func _rewrite(
	value: Variant, property: Dictionary, kind: String, change: Callable
) -> Variant:
	var usage := WitsLanguage.usage_of(property)
	if value is PackedStringArray:
		return PackedStringArray(Array(value).map(_rewrite_text.bind(usage, kind, change)))
	if usage:
		return _rewrite_text(value, usage, kind, change)
	if value is Dictionary:
		return _rewrite_keys(value, change) if kind == "value" else value
	var role := "event" if WitsLanguage.names_event(property) else "value"
	return _rewrite_name(value, change) if role == kind else value


static func _rewrite_text(text: String, usage: String, kind: String, change: Callable) -> String:
	var words := WitsLanguage.split(text, usage)
	words.reverse()
	for word: Dictionary in words:
		var new: String = change.call(word.name) if word.kind == kind else word.name
		if new != word.name:
			text = text.left(word.from) + new.replace("'", "\\'") + text.substr(word.to)
	return text


static func _rewrite_keys(values: Dictionary, change: Callable) -> Dictionary:
	var rewritten := {}
	for key: Variant in values:
		rewritten[_rewrite_name(key, change)] = values[key]
	return rewritten


static func _rewrite_name(value: Variant, change: Callable) -> Variant:
	var title := String(value).strip_edges() if value is String or value is StringName else ""
	var new: String = change.call(title) if title else title
	return value if new == title else type_convert(new, typeof(value))


static func _rewrite_call(callable: Callable, change: Callable) -> Callable:
	var arguments := callable.get_bound_arguments()
	if arguments.is_empty():
		return callable
	arguments[0] = _rewrite_name(arguments[0], change)
	return WitsStep.rebind(callable, callable.get_object(), arguments)
