@tool
extends RefCounted
# What may be typed at a place in a text. A choice is {text, kind, detail}.

const WitsLanguage := preload("language.gd")

# The usages of a text that is only a name.
const EVENT := "event"
const VALUE := "value"

const KEYWORDS: PackedStringArray = ["true", "false", "null", "not"]
const JOINTS: PackedStringArray = ["and", "or"]
const SENT := r"""(?:send_event|relay_event\.bind)\(\s*&?["']([^"']+)["']"""
const SET := r"""set_value\(\s*&?["'](\w+)["']|\bdb\[&?["'](\w+)["']\]|\bdb\.(\w+)\s*[-+]?=[^=]"""
const PARTS := {
	TYPE_VECTOR2: "xy",
	TYPE_VECTOR2I: "xy",
	TYPE_VECTOR3: "xyz",
	TYPE_VECTOR3I: "xyz",
	TYPE_COLOR: "rgba"
}
const HEADINGS := PROPERTY_USAGE_CATEGORY | PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP

# The part of the text that a choice replaces.
var from := 0
var to := 0
var found: Array[Dictionary] = []

var _node: Node
var _brain: CustomStateMachine
var _names := {}


func _init(node: Node, text: String, usage: String, caret: int) -> void:
	_node = node
	_brain = WitsLanguage.brain_of(node)
	if _brain:
		_names = _brain.call(&"_get_names")
	if usage in [EVENT, VALUE]:
		to = text.length()
		_add_whole_names(text, usage)
	else:
		_add_words(text, usage, caret)
	_keep_matches(text.substr(from, caret - from).to_lower())


func _add_whole_names(text: String, usage: String) -> void:
	var is_event := usage == EVENT
	if is_event and _node is WitsTransition and _node.get_parent() is WitsTask:
		_add_all(["succeeded", "failed"], EVENT, "this task ends")
	var known := _known("events", SENT) if is_event else _known("values", SET)
	if not _node is WitsTransition:
		# What is typed so far counts as sent by this very node.
		known.erase(text.strip_edges())
	_add_all(known, usage)
	# A sender is offered what the brain waits for.
	if _brain == null or _node is WitsTransition:
		return
	for part in WitsLanguage.parts_of(_brain):
		if part is WitsTransition and is_event:
			_add(part.event.strip_edges(), EVENT, "")
		elif not is_event and "condition" in part:
			for word in WitsLanguage.split(part.get(&"condition"), ""):
				if word.kind == VALUE:
					_add(word.name, VALUE, "")


func _add_words(text: String, usage: String, caret: int) -> void:
	var earlier: Array[Dictionary] = []
	var kind := VALUE
	from = caret
	to = caret
	for word in WitsLanguage.split(text, usage):
		if word.from <= caret and caret <= word.to and word.kind != "symbol":
			kind = word.kind
			from = word.from
			to = word.to
			break
		if word.to <= caret:
			earlier.append(word)
	var last: Dictionary = earlier.back() if earlier else {"kind": "symbol", "name": ""}
	if kind == "state":
		_add_all(_names.get("states", []), "state")
	elif kind in ["number", "text"]:
		return
	elif last.name == ".":
		_add_properties(earlier)
	elif last.name == ")" or not (last.kind == "symbol" or last.name in ["and", "or", "not"]):
		_add_all(JOINTS, "keyword")
	else:
		_add_all(_known("values", SET), VALUE)
		_add("agent", "keyword", "the character")
		if usage == "wits_query":
			_add("it", "keyword", "the candidate")
		_add_all(_names.get("squad_values", []), VALUE, "from a squad")
		for form: String in CustomStateMachine._get_functions():
			_add(form.get_slice("(", 0), "function", form)
		_add_all(KEYWORDS, "keyword")


# The words end in such as "agent", ".", "velocity", ".".
func _add_properties(words: Array[Dictionary]) -> void:
	var path: Array[String] = []
	while words.size() > 1 and words.pop_back().name == ".":
		path.push_front(words.pop_back().name)
	if path.is_empty() or _brain == null:
		return
	# What a value will hold is unknown before the game runs. Most hold a character.
	var holder: Variant = _brain.initial_values.get(path[0])
	var properties := _properties_of(_names.agent if holder == null else holder)
	for step: String in path.slice(1):
		var named := properties.filter(func(it: Dictionary) -> bool: return it.name == step)
		properties = _properties_in(named[0]) if named else []
	for property: Dictionary in properties:
		if not property.get("usage", 0) & HEADINGS and property.name.is_valid_identifier():
			_add(property.name, "property", type_string(property.type) if property.type else "")


func _properties_of(holder: Variant) -> Array:
	var properties := []
	if holder is Dictionary:
		for key: Variant in holder:
			properties.append({"name": str(key), "type": typeof(holder[key]), "value": holder[key]})
	elif holder is Object:
		properties = _declared_by(holder.get_script())
		properties += ClassDB.class_get_property_list(holder.get_class())
	else:
		for part: String in PARTS.get(typeof(holder), ""):
			properties.append({"name": part, "type": TYPE_FLOAT})
	return properties


func _properties_in(property: Dictionary) -> Array:
	if property.type != TYPE_OBJECT or "value" in property:
		return _properties_of(property.get("value", type_convert(null, property.type)))
	for global in ProjectSettings.get_global_class_list():
		if global["class"] == property["class_name"]:
			var script: Script = load(global.path)
			var native := ClassDB.class_get_property_list(script.get_instance_base_type())
			return _declared_by(script) + native
	return ClassDB.class_get_property_list(property["class_name"])


# In the editor, a node whose script is no tool shows only the exported variables.
func _declared_by(script: Script) -> Array:
	return (
		script.get_script_property_list() + _declared_by(script.get_base_script()) if script else []
	)


# The names that the scene's nodes give, and those that the pattern finds in its scripts.
func _known(list: String, pattern: String) -> Array:
	var names := Array(_names.get(list, []))
	var regex := RegEx.create_from_string(pattern)
	for script: Script in _names.get("scripts", []):
		for hit in regex.search_all(script.source_code):
			names.append("".join(hit.strings.slice(1)))
	return names


func _add_all(texts: Array, kind: String, detail := "") -> void:
	for text: String in texts:
		_add(text, kind, detail)


func _add(text: String, kind: String, detail: String) -> void:
	found.append({"text": text, "kind": kind, "detail": detail})


# Those that begin with what was typed come before those that hold it.
func _keep_matches(typed: String) -> void:
	var seen := {}
	var first: Array[Dictionary] = []
	var later: Array[Dictionary] = []
	for choice in found:
		var at: int = choice.text.to_lower().find(typed) if typed else 0
		if at >= 0 and not seen.has(choice.text + choice.kind) and choice.text:
			seen[choice.text + choice.kind] = true
			(first if at == 0 else later).append(choice)
	found = first + later
