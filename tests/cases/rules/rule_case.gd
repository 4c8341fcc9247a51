extends "../senses/senses_case.gd"
## The base of the tests of rules that hold on every class.

const Classes := preload("res://lib/classes.gd")
const Mistakes := preload("../api/mistakes.gd")

var _made := []


func clean_up():
	for object in _made:
		if is_instance_valid(object) and object is Node:
			object.free()
	WitsSenses.set_ray_budget(0)


func on_thread(work: Callable):
	var thread := Thread.new()
	thread.start(work)
	return thread.wait_to_finish()


## The public classes that scripts can make.
func makeable() -> Array:
	return Classes.public().filter(ClassDB.can_instantiate)


func node_classes() -> Array:
	return makeable().filter(func(title): return ClassDB.is_parent_class(title, "Node"))


## The properties that have a setter.
func settings(title: String) -> Array:
	return Classes.properties(title).filter(
		func(property): return ClassDB.class_get_property_setter(title, property.name) != &""
	)


func is_static(method: Dictionary) -> bool:
	return method.flags & METHOD_FLAG_STATIC != 0


## A new object outside the tree, which is freed after the test.
func make(title: String):
	var object = ClassDB.instantiate(title)
	_made.append(object)
	if object is CustomStateMachine:
		object.random_seed = 1
		for state in ["Idle", "Chase"]:
			add(Node.new(), object).name = state
	elif object is WitsGridPathfinder:
		object.set_cells([[0, 0, 0], [0, 0, 0], [0, 0, 0]])
	return object


## A new body of the dimension that suits the class [param title].
func make_body(title: String) -> Node:
	return make("Node2D" if title.ends_with("2D") else "Node3D")


## Arguments of the right types, with [param node] wherever any value is taken.
func arguments_for(method: Dictionary, node: Node) -> Array:
	var mistakes := Mistakes.new([node])
	return method.args.map(func(argument): return mistakes.of(argument)[0])


func snapshot(subject: Object) -> Array:
	var read := func(property): return str(subject.get(property.name))
	return settings(subject.get_class()).map(read)


## Checks that exactly one error was printed, by the class [param title], with every part in it.
func check_our_error(title: String, parts: Array, what: String) -> bool:
	var logged := take_errors()
	var holds := logged.size() == 1 and logged[0].begins_with("error: " + title)
	holds = holds and parts.all(func(part): return logged[0].contains(part))
	return check(
		holds, "%s: expected one error with %s, got %s" % [what, parts, logged.slice(0, 3)]
	)


func check_quiet(what: String) -> bool:
	var logged := take_errors()
	return check(logged.is_empty(), "%s printed %s" % [what, logged.slice(0, 3)])


## Calls a static method of the stage's twin of `Wits<kind>`.
func call_twin(s, kind: String, method: String, arguments: Array):
	var title := "Wits%s%s" % [kind, "3D" if s.is_3d else "2D"]
	return ClassDB.class_call_static.callv([title, method] + arguments)


## A nav grid of 24 by 24 units that needs no floor.
static func add_grid(s, auto_bake := true):
	var grid = s.make("WitsNavGrid")
	grid.bounds = Rect2(Vector2.ONE * -12 * s.unit, Vector2.ONE * 24 * s.unit)
	grid.require_floor = false
	grid.auto_bake = auto_bake
	return s.put(grid)


## A mover under [param body] that walks 8 units a second.
static func add_mover(s, body: Node):
	var mover = s.make("WitsMover")
	mover.speed = 8 * s.unit
	if s.is_3d:
		mover.use_gravity = false
	body.add_child(mover)
	return mover


static func add_node(s, ahead := 0.0, side := 0.0, kind := "Node"):
	return s.put(s.make(kind), ahead, side)


## A machine under [param agent] that goes back and forth between Idle and Chase.
static func add_machine(agent: Node, delay: float, delay_max := 0.0) -> CustomStateMachine:
	var machine := CustomStateMachine.new()
	machine.random_seed = 3
	for pair in [["Idle", "Chase"], ["Chase", "Idle"]]:
		var state := Node.new()
		state.name = pair[0]
		machine.add_child(state)
		var transition := WitsTransition.new()
		transition.to = pair[1]
		transition.delay = delay
		transition.delay_max = delay_max
		state.add_child(transition)
	agent.add_child(machine)
	return machine
