extends "res://lib/benchmark.gd"
## 5,000 machines whose state polls one value each frame. The cost of an empty frame is subtracted.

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


func run():
	var times := {plain = [], polling_only = [], script = [], declared = [], empty = []}
	for turn in 7:
		for kind: String in times:
			var crowd := Node.new()
			for i in 0 if kind == "empty" else COUNT:
				crowd.add_child(_machine(kind))
			add_child(crowd)
			if kind == "polling_only":
				crowd.propagate_call("set_physics_process", [false])
			await time_frames(3)
			times[kind].append(await time_frames(20))
			crowd.free()
	var cost := func(kind): return times[kind].min() - times.empty.min()
	var plain: float = cost.call("plain")
	var lean: float = cost.call("polling_only")
	report("Brain: script states", plain, cost.call("script"), "ms", 1.5)
	report("Brain: declared condition", plain, cost.call("declared"), "ms", 5.0)
	report("Brain: script states, baseline without physics", lean, cost.call("script"), "ms")
	report("Brain: declared, baseline without physics", lean, cost.call("declared"), "ms")


func _machine(kind: String) -> Node:
	var is_plain := kind in ["plain", "polling_only"]
	var fsm = PlainMachine.new() if is_plain else CustomStateMachine.new()
	fsm.db["is_moving"] = false
	if kind == "declared":
		var transition := WitsTransition.new()
		transition.to = "Move"
		transition.condition = "is_moving"
		fsm.add_child(Node.new())
		fsm.get_child(0).add_child(transition)
	else:
		fsm.add_child(PlainState.new() if is_plain else ScriptState.new())
	var other := Node.new()
	other.name = "Move"
	fsm.add_child(other)
	return fsm
