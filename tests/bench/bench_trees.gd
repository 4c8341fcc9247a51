extends "res://lib/benchmark.gd"
## 1,000 brains, against the same nodes in typed GDScript. The cost of an empty frame is subtracted.
##
## The tree has 20 nodes: four guarded branches, whose conditions are false, above one that runs.
## Spawning is instancing the scene, adding it, and its first tick.

const Plain := preload("trees/plain_tree.gd")

const COUNT := 1000
const KEYS: Array[StringName] = [&"fear", &"anger", &"hunger", &"thirst", &"noise", &"cold"]


class Count:
	extends WitsAction
	var seconds := 0.0

	func physics_process(delta: float) -> void:
		seconds += delta


func run():
	await _compare("Tree: 20 nodes, a script leaf running", _tree.bind(true), 10.0)
	await _compare("Tree: 20 nodes, no script", _tree.bind(false), 25.0)
	await _compare("Utility: 8 options of 4 factors", _utility, 10.0)
	await _compare_spawning()


func _compare(case: String, build: Callable, target: float):
	var scenes := [_pack(build.call(true)), _pack(build.call(false)), null]
	var times := [INF, INF, INF]
	for turn in 3:
		for side in scenes.size():
			var crowd := _spawn(scenes[side])
			await time_frames(3)
			for sample in 10:
				times[side] = minf(times[side], await time_frames(4))
			crowd.free()
	report(case, times[0] - times[2], times[1] - times[2], "ms", target)


func _compare_spawning():
	var scenes := [_pack(_tree(true, true)), _pack(_tree(false, true))]
	var times := [INF, INF]
	for turn in 7:
		for side in scenes.size():
			# What is left of the crowd before is freed in these frames.
			await time_frames(2)
			var start := Time.get_ticks_usec()
			var crowd := _spawn(scenes[side])
			await get_tree().process_frame
			times[side] = minf(times[side], float(Time.get_ticks_usec() - start) / COUNT)
			crowd.free()
	report("Spawning: a brain with a tree of 20 nodes", times[0], times[1], "µs", 1.0)


func _spawn(scene: PackedScene) -> Node:
	var crowd := Node.new()
	add_child(crowd)
	for i in COUNT if scene else 0:
		crowd.add_child(scene.instantiate())
	return crowd


func _tree(is_plain: bool, has_script: bool) -> Node:
	var sequence: Variant = Plain.Sequence if is_plain else WitsSequence
	var wait: Variant = Plain.Wait if is_plain else WitsAction
	var branches := []
	for key in KEYS.slice(0, 4):
		var check := (
			_make(Plain.IsAbove, {key = key, limit = 90.0})
			if is_plain
			else _make(WitsAction, {condition = "%s > 90" % key})
		)
		var steps := [check, _make(wait, {duration = 1.0}), _make(wait, {duration = 2.0})]
		branches.append(_make(sequence, {}, steps))
	var leaf: Variant = Plain.Count if is_plain else Count
	var first := _make(leaf, {}) if has_script else _make(wait, {duration = 1000.0})
	branches.append(_make(sequence, {}, [first, _make(wait, {duration = 1.0})]))
	return _brain(is_plain, _make(Plain.Selector if is_plain else WitsSelector, {}, branches))


func _utility(is_plain: bool) -> Node:
	var options := []
	for index in 8:
		var keys: Array[StringName] = []
		keys.assign(range(4).map(func(nth): return KEYS[(index + nth) % KEYS.size()]))
		var ramps := keys.map(func(key): return "ramp(%s, %d, 100)" % [key, index])
		if is_plain:
			options.append(
				_make(Plain.Option, {duration = 1000.0, keys = keys, from = index, to = 100.0})
			)
		else:
			options.append(_make(WitsAction, {duration = 1000.0, score = " * ".join(ramps)}))
	if is_plain:
		return _brain(true, _make(Plain.Best, {}, options))
	return _brain(false, _make(WitsSelector, {pick = WitsSelector.PICK_BEST}, options))


func _brain(is_plain: bool, root: Node) -> Node:
	var values := {}
	for key in KEYS:
		values[key] = 20.0 + 10.0 * values.size()
	var type: Variant = Plain.Brain if is_plain else CustomStateMachine
	return _make(Node, {}, [_make(type, {initial_values = values}, [root])])


func _make(type: Variant, settings: Dictionary, children := []) -> Node:
	var node: Node = type.new()
	for key in settings:
		node.set(key, settings[key])
	for child: Node in children:
		child.name = "Node%d" % node.get_child_count()
		node.add_child(child)
	return node


func _pack(enemy: Node) -> PackedScene:
	for node in enemy.find_children("*", "", true, false):
		node.owner = enemy
	var scene := PackedScene.new()
	scene.pack(enemy)
	enemy.free()
	return scene
