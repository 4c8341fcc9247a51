extends "res://lib/test_case.gd"
## Builders for the state machine tests. States write "+Name" and "-Name" to [member trace].

var trace := []


class Probe:
	extends Node
	var fsm: CustomStateMachine
	var agent
	var trace := []
	var updates := 0
	var on := {}

	func enter_state():
		trace.append("+" + name)
		_run("enter")

	func exit_state():
		trace.append("-" + name)
		_run("exit")

	func physics_process(_delta):
		updates += 1
		_run("update")

	func _run(hook):
		if hook in on:
			on[hook].call()


class Nest:
	extends CustomStateMachine
	var trace := []
	var on := {}

	func enter_state():
		trace.append("+" + name)
		on.get("enter", func(): pass).call()

	func exit_state():
		trace.append("-" + name)

	func physics_process(_delta):
		on.get("update", func(): pass).call()


## A machine outside the tree, with a state at each path.
func build(paths: Array, fsm = CustomStateMachine.new()) -> CustomStateMachine:
	fsm.name = "Brain"
	for path: String in paths:
		var parent: Node = fsm
		var steps := path.split("/")
		for at in steps.size():
			if not parent.has_node(steps[at]):
				var state = Probe.new() if at == steps.size() - 1 else Nest.new()
				state.name = steps[at]
				state.trace = trace
				parent.add_child(state)
			parent = parent.get_node(steps[at])
	return fsm


func link(fsm: Node, from: String, to: String, settings := {}) -> WitsTransition:
	var transition := WitsTransition.new()
	transition.to = to
	for key in settings:
		transition.set(key, settings[key])
	return add(transition, fsm.get_node(from))


## Puts [param fsm] into the tree under an enemy, and empties the trace.
func spawn(fsm, enemy = Node.new()) -> CustomStateMachine:
	enemy.add_child(fsm)
	add(enemy)
	trace.clear()
	return fsm


func check_trace(expected: String):
	check_equal(" ".join(trace), expected)
	trace.clear()
