extends "res://lib/test_case.gd"
## Calls every public method and setter of every class with ordinary mistakes.
##
## Each call may print one error, which must be the addon's own. Each is also printed first, so that
## the output of a crash or a hang ends with its cause.

const Classes := preload("res://lib/classes.gd")
const Mistakes := preload("mistakes.gd")

const RANDOM_CALLS := 300
const MAX_CALL_SECONDS := 20.0
const MAX_MEMORY_BYTES := 4 << 30

var _random := RandomNumberGenerator.new()
var _level: Node
var _outside := Node3D.new()
var _mistakes: Mistakes
var _faults := {}


func _init():
	tick_limit = 1000000
	_random.seed = 7


func _exit_tree():
	_outside.free()
	WitsSenses.set_ray_budget(0)


func test_mistakes_inside_the_tree_do_no_harm():
	for title in Classes.public():
		await _sweep(title, true)


func test_mistakes_outside_the_tree_do_no_harm():
	for title in Classes.public():
		await _sweep(title, false)


## Typed GDScript skips the engine's argument checks, and passes a freed object as a bare pointer.
func test_typed_scripts_may_pass_freed_objects():
	for title in Classes.public():
		for method in ClassDB.class_get_method_list(title, true):
			for argument in [] if method.flags & METHOD_FLAG_VIRTUAL else method.args:
				check(argument.type != TYPE_OBJECT, "%s.%s takes no Variant" % [title, method.name])


func _sweep(title: String, inside: bool):
	var methods := Classes.methods(title)
	for method in methods:
		var subject = await _build(title, inside)
		var choices: Array = method.args.map(_mistakes.of)
		for index in maxi(choices.size(), 1):
			for value in choices[index] if choices else [null]:
				var arguments := choices.map(func(values): return values[0])
				if choices:
					arguments[index] = value
				await _call(subject, method.name, arguments)
		_clear(subject)

	var subject = await _build(title, inside)
	for i in RANDOM_CALLS if methods else 0:
		var method: Dictionary = _pick(methods)
		var pick := func(values): return values[0] if _random.randf() < 0.5 else _pick(values)
		# A setting that an earlier call spoiled is reported at its first use, beside this call's error.
		await _call(subject, method.name, method.args.map(_mistakes.of).map(pick), 2)
	_clear(subject)
	check(_memory_bytes() < MAX_MEMORY_BYTES, "%s used too much memory" % title)


func _call(subject, method: String, arguments: Array, most_errors := 1):
	if not subject:
		return
	var member: String = "%s.%s" % [subject if subject is String else subject.get_class(), method]
	var label := "%s(%s)" % [member, ", ".join(arguments.map(_brief))]
	print(label)
	var start := Time.get_ticks_msec()
	if subject is String:
		ClassDB.class_call_static.callv([subject, method] + arguments)
	else:
		subject.callv(method, arguments)
	var logged := take_errors()
	_judge(member, label, logged, logged.size() <= most_errors)
	if subject is Node and subject.is_inside_tree():
		await get_tree().process_frame
		_judge(member, "the tick after " + label, take_errors(), true)
	check(Time.get_ticks_msec() - start < MAX_CALL_SECONDS * 1000, label + " hangs")


## Reports one fault for each member.
func _judge(member: String, label: String, logged: Array, fine: bool):
	for message in logged:
		var who: String = message.get_slice(": ", 1)
		fine = fine and (who.begins_with("Wits") or who.begins_with("CustomStateMachine"))
		fine = fine and not message.containsn("panic") and message.length() < 2000
	if not fine and member not in _faults:
		_faults[member] = true
		check(false, "%s printed %s" % [label, str(logged).left(500)])


## A subject in working order, in a small level with a floor, a wall, a nav grid and a player.
func _build(title: String, inside: bool):
	var dimension := "2D" if title.ends_with("2D") else "3D"
	_level = add(Node.new())
	var agent = add(ClassDB.instantiate("CharacterBody" + dimension), _level)
	var player = add(ClassDB.instantiate("Node" + dimension), _level)
	player.add_to_group("player")
	_add_ground(dimension)
	var grid := WitsGridPathfinder.new()
	_fill(grid)
	var subject = _subject(title, grid)
	if subject is Node and inside:
		agent.add_child(subject)
	var nav_grid = subject
	if not title.begins_with("WitsNavGrid"):
		nav_grid = add(ClassDB.instantiate("WitsNavGrid" + dimension), _level)
	var others := [player, agent, grid, nav_grid, _outside, Resource.new(), get_tree().root]
	_mistakes = Mistakes.new(others + [subject])
	await ticks(3)
	_judge(title, "making " + title, take_errors(), true)
	return subject


## A class that has only static methods is its name.
func _subject(title: String, grid: WitsGridPathfinder):
	for method in Classes.methods("WitsGridPathfinder"):
		if method["return"]["class_name"] == title:
			return grid.callv(method.name, [Vector2i.ZERO, Vector2i(7, 7)])
	if title == "WitsTask":
		return WitsSequence.new()
	if not ClassDB.can_instantiate(title):
		return title
	var subject = ClassDB.instantiate(title)
	if subject is WitsGridPathfinder:
		_fill(subject)
	elif subject is CustomStateMachine:
		for state in ["Idle", "Chase"]:
			add(Node.new(), subject).name = state
	return subject


func _fill(grid: WitsGridPathfinder):
	var rows := []
	for y in 8:
		rows.append(range(8).map(func(x): return -1 if x == 5 and y > 0 else 0))
	grid.set_cells(rows)


func _add_ground(dimension: String):
	var body = add(ClassDB.instantiate("StaticBody" + dimension), _level)
	var collider = ClassDB.instantiate("CollisionShape" + dimension)
	if dimension == "2D":
		collider.shape = RectangleShape2D.new()
		collider.position = Vector2(64, 64)
	else:
		collider.shape = BoxShape3D.new()
		collider.shape.size = Vector3(8, 1, 8)
		collider.position.y = -0.5
	body.add_child(collider)


func _clear(subject):
	if is_instance_valid(subject) and subject is Node:
		subject.free()
	_level.free()


func _pick(values: Array):
	return values[_random.randi() % values.size()]


func _brief(value) -> String:
	if typeof(value) == TYPE_OBJECT:
		return value.get_class() if is_instance_valid(value) else "freed"
	if value is Dictionary or value is Array and value and value[0] is Array:
		return "%s of %d" % [type_string(typeof(value)), value.size()]
	return str(value).left(40)


## The engine's own figure leaves out what Rust allocates, so Linux is asked for the peak.
func _memory_bytes() -> int:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with("VmHWM:"):
			return line.to_int() * 1024
	return OS.get_static_memory_peak_usage()
