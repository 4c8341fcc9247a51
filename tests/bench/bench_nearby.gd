extends "res://lib/benchmark.gd"
## Cover, smart objects and hearing with 20 nodes near, beside the same with 2,000 more far away.
##
## The baseline is Wits without the distant nodes, so a ratio of 1 means that they cost nothing.

const DISTANT := 2000
const ROUNDS := 5
const CALLS := 200

var _agent: Node3D
var _times := {}


func run():
	for i in ROUNDS:
		for distant in [0, DISTANT]:
			var level := _build(distant)
			await time_frames(5)
			await _measure(distant)
			level.free()
	for case in _times:
		report("%s, with 2,000 far away" % case, _times[case][0], _times[case][DISTANT], "µs", 0.5)


func _build(distant: int) -> Node3D:
	var level := Node3D.new()
	var wall := StaticBody3D.new()
	var holder := CollisionShape3D.new()
	holder.shape = BoxShape3D.new()
	holder.shape.size = Vector3(1, 6, 6)
	wall.add_child(holder)
	level.add_child(wall)
	for type in [WitsCoverPoint3D, WitsSmartObject3D, WitsHearingSensor3D]:
		for i in 20 + distant:
			var node: Node3D = type.new()
			var far := Vector3(60 + i % 50 * 2, 0, i / 25.0)
			node.position = Vector3(2 + i * 0.2, 0, 0) if i < 20 else far
			level.add_child(node)
	_agent = Node3D.new()
	_agent.position = Vector3(2, 0, 3)
	level.add_child(_agent)
	add_child(level)
	return level


func _measure(distant: int):
	var find_cover := func(): return WitsCoverPoint3D.find(_agent, Vector3(-5, 0, 0))
	var find_object := func(): return WitsSmartObject3D.find_best(_agent, "", 15.0)
	_keep("Finding cover", distant, _time_calls(find_cover))
	_keep("Finding a smart object", distant, _time_calls(find_object))
	_keep("A tick with idle objects", distant, await _time_ticks(0))
	_keep("A tick with 10 noises", distant, await _time_ticks(10))


func _time_calls(search: Callable) -> float:
	if search.call() == null:
		push_error("%s found nothing" % search)
	var start := Time.get_ticks_usec()
	for i in CALLS:
		search.call()
	return float(Time.get_ticks_usec() - start) / CALLS


func _time_ticks(noises: int) -> float:
	var times := []
	for i in 60:
		var start := Time.get_ticks_usec()
		for noise in noises:
			WitsHearingSensor3D.make_noise(_agent, _agent.position, 15.0)
		await get_tree().process_frame
		times.append(Time.get_ticks_usec() - start)
	return median(times)


func _keep(case: String, distant: int, time: float):
	var times: Dictionary = _times.get_or_add(case, {})
	times[distant] = minf(times.get(distant, INF), time)
