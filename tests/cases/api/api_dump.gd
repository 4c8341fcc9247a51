## Describes the public API as text, one fact on each line, so that an addition only adds lines.

const Classes := preload("res://lib/classes.gd")

const FLAGS := {
	"static": METHOD_FLAG_STATIC, "vararg": METHOD_FLAG_VARARG, "virtual": METHOD_FLAG_VIRTUAL
}


## The sorted facts. With [param plain_enums], every enum is written as the int that it is.
static func lines(plain_enums := false) -> PackedStringArray:
	var facts := {}
	for title in Classes.public():
		var own := _class(title) + _methods(title, plain_enums) + _properties(title, plain_enums)
		for fact in own + _signals(title, plain_enums) + _constants(title):
			facts["%s %s" % [title, fact]] = true
	var sorted := PackedStringArray(facts.keys())
	sorted.sort()
	return sorted


static func _class(title: String) -> Array:
	var kind := "can" if ClassDB.can_instantiate(title) else "cannot"
	return ["class extends " + ClassDB.get_parent_class(title), "class %s be instantiated" % kind]


static func _methods(title: String, plain_enums: bool) -> Array:
	var facts := []
	var setters := Classes.properties(title).map(
		func(property): return String(ClassDB.class_get_property_setter(title, property.name))
	)
	for method in ClassDB.class_get_method_list(title, true):
		# The help shows a setter under its property, so its argument's name means nothing.
		if method.name in setters:
			method.args[0].name = "value"
		if method.name.begins_with("_") and not method.flags & METHOD_FLAG_VIRTUAL:
			continue
		var kinds := FLAGS.keys().filter(func(kind): return method.flags & FLAGS[kind])
		var own := ["is " + (" ".join(kinds) if kinds else "plain")]
		own.append("returns " + _type(method["return"], plain_enums, "void"))
		own.append_array(_arguments(method, plain_enums))
		var required: int = method.args.size() - method.default_args.size()
		# A new required argument takes one of these lines away, and an optional one adds one.
		for count in range(required, method.args.size() + 1):
			own.append("can be called with %d" % count)
		for index in method.default_args.size():
			var value := _text(method.default_args[index])
			own.append("argument %d defaults to %s" % [required + index, value])
		facts.append_array(own.map(func(fact): return "method %s %s" % [method.name, fact]))
	return facts


static func _properties(title: String, plain_enums: bool) -> Array:
	var facts := []
	var fresh = ClassDB.instantiate(title) if ClassDB.can_instantiate(title) else null
	for property in Classes.properties(title):
		var own := ["is " + _type(property, plain_enums)]
		own.append("is stored" if property.usage & PROPERTY_USAGE_STORAGE else "is not stored")
		if property.usage & PROPERTY_USAGE_EDITOR:
			own.append("is in the inspector")
		own.append("has the getter " + ClassDB.class_get_property_getter(title, property.name))
		var setter := ClassDB.class_get_property_setter(title, property.name)
		if setter:
			own.append("has the setter " + setter)
		if fresh:
			own.append("defaults to " + _text(fresh.get(property.name)))
		facts.append_array(own.map(func(fact): return "property %s %s" % [property.name, fact]))
	if fresh is Node:
		fresh.free()
	return facts


static func _signals(title: String, plain_enums: bool) -> Array:
	var facts := []
	for info in ClassDB.class_get_signal_list(title, true):
		for fact in ["passes %d" % info.args.size()] + _arguments(info, plain_enums):
			facts.append("signal %s %s" % [info.name, fact])
	return facts


static func _constants(title: String) -> Array:
	var facts := []
	for constant in ClassDB.class_get_integer_constant_list(title, true):
		var value := ClassDB.class_get_integer_constant(title, constant)
		facts.append("constant %s is %d" % [constant, value])
	for group in ClassDB.class_get_enum_list(title, true):
		for constant in ClassDB.class_get_enum_constants(title, group, true):
			facts.append("enum %s holds %s" % [group, constant])
	return facts


static func _arguments(method: Dictionary, plain_enums: bool) -> Array:
	var facts := []
	for index in method.args.size():
		var argument: Dictionary = method.args[index]
		facts.append("argument %d is %s: %s" % [index, argument.name, _type(argument, plain_enums)])
	return facts


static func _type(info: Dictionary, plain_enums: bool, nil := "Variant") -> String:
	if info.type == TYPE_NIL:
		return "Variant" if info.usage & PROPERTY_USAGE_NIL_IS_VARIANT else nil
	if info["class_name"] and not (info.type == TYPE_INT and plain_enums):
		return info["class_name"]
	if info.type == TYPE_ARRAY and info.hint_string:
		return "Array[%s]" % _element(info.hint_string)
	return type_string(info.type)


## An exported array names its element as `type/hint:class`, and any other by the type's name.
static func _element(hint: String) -> String:
	if not hint.contains(":"):
		return hint
	var named := hint.get_slice(":", 1)
	return named if named else type_string(hint.get_slice(":", 0).get_slice("/", 0).to_int())


static func _text(value) -> String:
	return var_to_str(value).replace("\n", "")
