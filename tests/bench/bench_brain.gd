extends "res://lib/benchmark.gd"
## 5,000 machines whose state polls one value each frame. The cost of an empty frame is subtracted.
##
## One baseline forwards both hooks, as hand-written machines do; the other only `_process`.

const COUNT := 5000


class PlainMachine:
	extends Node
	var db := {}
	var current_state: PlainState

	func _ready():
		current_state = get_child(0)
		current_state.fsm = self

	func _process(delta: float):
		current_state.process(delta)

	func _physics_process(delta: float):
		current_state.physics_process(delta)

	func get_value(key: String) -> Variant:
		return db.get(key)


class PlainState:
	extends Node
	var fsm: PlainMachine

	func process(_delta: float):
		if fsm.get_value("is_moving"):
			queue_free()

	func physics_process(_delta: float):
		pass


class ScriptState:
	extends Node
	var fsm: CustomStateMachine

	func process(_delta: float):
		if fsm.get_value("is_moving"):
			queue_free()


class TwoHookState:
	extends ScriptState

	func physics_process(_delta: float):
		pass


func run():
	var times := {}
	for kind in ["plain", "polling_only", "two_hooks", "script", "declared", "shared", "empty"]:
		times[kind] = []
	for turn in 5:
		for kind: String in times:
			var crowd := Node.new()
			for i in 0 if kind == "empty" else COUNT:
				crowd.add_child(_machine(kind))
			add_child(crowd)
			if kind == "polling_only":
				crowd.propagate_call("set_physics_process", [false])
			await time_frames(3)
			for sample in 10:
				times[kind].append(await time_frames(4))
			crowd.free()
	var cost := func(kind): return times[kind].min() - times.empty.min()
	var plain: float = cost.call("plain")
	var lean: float = cost.call("polling_only")
	report("Brain: script states, two hooks", plain, cost.call("two_hooks"), "ms", 2.5)
	report("Brain: script states, process only", lean, cost.call("script"), "ms", 2.5)
	report("Brain: declared condition, against two hooks", plain, cost.call("declared"), "ms", 25)
	report("Brain: declared condition, against process", lean, cost.call("declared"), "ms", 25)
	report("Brain: the same once a script has used db", lean, cost.call("shared"), "ms")


func _machine(kind: String) -> Node:
	var is_plain := kind in ["plain", "polling_only"]
	var fsm = PlainMachine.new() if is_plain else CustomStateMachine.new()
	if is_plain or kind == "shared":
		fsm.db["is_moving"] = false
	else:
		fsm.set_value("is_moving", false)
	if kind in ["declared", "shared"]:
		var transition := WitsTransition.new()
		transition.to = "Move"
		transition.condition = "is_moving"
		fsm.add_child(Node.new())
		fsm.get_child(0).add_child(transition)
	elif kind == "two_hooks":
		fsm.add_child(TwoHookState.new())
	else:
		fsm.add_child(PlainState.new() if is_plain else ScriptState.new())
	var other := Node.new()
	other.name = "Move"
	fsm.add_child(other)
	return fsm
