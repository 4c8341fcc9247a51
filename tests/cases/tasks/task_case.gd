extends "res://lib/test_case.gd"
## Builders for the tests of tasks. Each task writes "+Name" to [member trace] at its entry, and
## "-Name" or "-Name!" when it finishes with success or failure.

var trace := []
var brain: CustomStateMachine


## Lasts until it is told to end.
class Lasting:
	extends WitsAction
	var fsm: CustomStateMachine
	var agent
	var updates := 0

	func physics_process(_delta):
		updates += 1


## Calls [member body], and ends with its result.
class Running:
	extends WitsAction
	var fsm: CustomStateMachine
	var body := func(): return true
	var runs := 0

	func run():
		runs += 1
		return await body.call()


func task(node: Node, title: String, settings := {}, children := []) -> Node:
	node.name = title
	for key in settings:
		node.set(key, settings[key])
	for child in children:
		node.add_child(child)
	if node is WitsTask:
		node.entered.connect(func(): trace.append("+" + title))
		node.finished.connect(func(success): trace.append("-" + title + ("" if success else "!")))
	return node


func sequence(title: String, children: Array, settings := {}) -> WitsSequence:
	return task(WitsSequence.new(), title, settings, children)


func selector(title: String, children: Array, settings := {}) -> WitsSelector:
	return task(WitsSelector.new(), title, settings, children)


func parallel(title: String, children: Array, settings := {}) -> WitsParallel:
	return task(WitsParallel.new(), title, settings, children)


func action(title: String, settings := {}, children := []) -> WitsAction:
	return task(WitsAction.new(), title, settings, children)


func lasting(title: String, settings := {}, children := []) -> Lasting:
	return task(Lasting.new(), title, settings, children)


func running(title: String, body: Callable, settings := {}) -> Running:
	return task(Running.new(), title, settings.merged({body = body}))


func failing(title: String, settings := {}) -> Running:
	return running(title, func(): return false, settings)


func state(title: String, children := []) -> Node:
	return task(Node.new(), title, {}, children)


func transition(to: String, settings := {}) -> WitsTransition:
	return task(WitsTransition.new(), "To" + to.get_file(), settings.merged({to = to}))


## Starts a machine that ticks by hand, unless [param settings] say otherwise.
func start(states: Array, values := {}, settings := {}, enemy = Node.new()) -> CustomStateMachine:
	var own := {tick_mode = CustomStateMachine.TICK_MANUAL, initial_values = values}
	brain = task(CustomStateMachine.new(), "Brain", settings.merged(own), states)
	enemy.add_child(brain)
	add(enemy)
	return brain


func start_ticking(states: Array, values := {}, enemy = Node.new()) -> CustomStateMachine:
	return start(states, values, {tick_mode = CustomStateMachine.TICK_AUTOMATIC}, enemy)


func find(title: String):
	return brain.find_child(title, true, false)


## Sets [param values], ticks once, and checks what happened since the last check.
func step(values: Dictionary, expected: String, delta := 1.0):
	for key in values:
		brain.set_value(key, values[key])
	brain.tick(delta)
	check_trace(expected)


func check_trace(expected: String):
	check_equal(" ".join(trace), expected)
	trace.clear()
