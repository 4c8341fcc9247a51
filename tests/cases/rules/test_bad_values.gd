extends "rule_case.gd"
## Every class takes and refuses masks, numbers, freed objects and wrong types alike.

const MASK_HINTS := [
	PROPERTY_HINT_LAYERS_2D_PHYSICS,
	PROPERTY_HINT_LAYERS_2D_NAVIGATION,
	PROPERTY_HINT_LAYERS_3D_PHYSICS,
	PROPERTY_HINT_LAYERS_3D_NAVIGATION,
]
## The arguments for which no type is wrong.
const TAKE_ANYTHING := ["payload", "value", "default", "key"]


func test_a_negative_mask_stands_for_its_low_32_bits():
	for found in _settings_where(_is_mask):
		for mask in [~1, -1, 0xFFFFFFFF, 0]:
			var subject = make(found.title)
			subject.set(found.name, 5)
			subject.set(found.name, mask)
			check_equal(subject.get(found.name), mask & 0xFFFFFFFF, found.label)
			check_quiet(found.label)


func test_a_mask_of_more_than_32_bits_is_refused():
	for found in _settings_where(_is_mask):
		_check_refused(make(found.title), found, 1 << 40, found.name)


func test_a_number_that_is_not_finite_is_refused():
	for found in _settings_where(func(property): return property.type == TYPE_FLOAT):
		for number in [NAN, INF, -INF]:
			_check_refused(make(found.title), found, number, found.name + " cannot be")


func test_a_freed_node_is_refused_and_the_link_is_kept():
	var holds_node := func(property): return property.type == TYPE_OBJECT or property.name == "grid"
	for found in _settings_where(holds_node):
		var type: String = found["class_name"] if found["class_name"] else "WitsNavGrid2D"
		var subject = make(found.title)
		var nodes := [0, 1].map(
			func(_i): return make_body(found.title) if type == "Node" else make(type)
		)
		subject.set(found.name, nodes[0])
		check_equal(subject.get(found.name), nodes[0], found.label)
		nodes[1].free()
		_check_refused(subject, found, nodes[1], found.name + " cannot be a freed object")


func test_an_argument_of_the_wrong_type_gets_one_error_from_its_class():
	for title in Classes.public():
		for method in Classes.methods(title):
			for index in method.args.size():
				var argument: Dictionary = method.args[index]
				var takes_anything: bool = (
					argument.type == TYPE_NIL and argument.name in TAKE_ANYTHING
				)
				if (
					method.name.begins_with("set_") and method.args.size() == 1
					or not takes_anything
				):
					_check_wrong_type(title, method, index)


func _check_wrong_type(title: String, method: Dictionary, index: int):
	if not is_static(method) and not ClassDB.can_instantiate(title):
		title = ClassDB.get_inheriters_from_class(title)[0]
	var body: Node = add(make_body(title))
	var arguments := arguments_for(method, body)
	# No argument takes a Plane, and the engine converts it to nothing else.
	arguments[index] = Plane()
	var label := "%s.%s, argument %d" % [title, method.name, index]
	if is_static(method):
		ClassDB.class_call_static.callv([title, method.name] + arguments)
	else:
		var subject = make(title)
		if subject is Node:
			body.add_child(subject)
			take_errors()
		var before := snapshot(subject)
		subject.callv(method.name, arguments)
		check_equal(snapshot(subject), before, label)
	check_our_error(title, [], label)
	body.free()


func _is_mask(property: Dictionary) -> bool:
	return property.hint in MASK_HINTS or property.name.ends_with("_mask")


func _settings_where(wanted: Callable) -> Array:
	var found := []
	for title in makeable():
		for property in settings(title).filter(wanted):
			found.append(property.merged({title = title, label = title + "." + property.name}))
	return found


func _check_refused(subject: Object, found: Dictionary, value, words: String):
	var before = subject.get(found.name)
	subject.set(found.name, value)
	check_our_error(found.title, [words], found.label)
	check_equal(subject.get(found.name), before, found.label)
