extends "res://lib/benchmark.gd"
## 500 active hit boxes on a floor, against areas whose overlaps one script reads on each tick.
##
## The baseline goes by the last physics step and sweeps nothing, so it does less.

const COUNT := 500

var _areas: Array[Area3D] = []
var _movers: Array[Node3D] = []
var _struck := {}


func run():
	for case in ["nobody near", "a bystander at each", "all moving"]:
		var times := [INF, INF]
		for attempt in 4:
			var level := _build(case, attempt % 2 == 1)
			await time_frames(10)
			times[attempt % 2] = minf(times[attempt % 2], await time_frames(20))
			_areas.clear()
			_movers.clear()
			level.free()
		report("500 active hit boxes, %s" % case, times[0], times[1], "ms")


func _physics_process(delta: float):
	for mover in _movers:
		mover.position.x += delta
	for area in _areas:
		for body in area.get_overlapping_bodies():
			_strike(body)
		for other in area.get_overlapping_areas():
			_strike(other)


func _strike(collider: Node):
	if not _struck.has(collider) and collider.has_method(&"register_hit"):
		_struck[collider] = true


func _build(case: String, uses_wits: bool) -> Node3D:
	var level := Node3D.new()
	_place(StaticBody3D.new(), level, Vector3(0, -0.5, 0), Vector3(1000, 1, 1000))
	for i in COUNT:
		var at := Vector3(i % 25 * 10, 0.4, i / 25 * 10)
		var area: Area3D = WitsHitBox3D.new() if uses_wits else Area3D.new()
		_place(area, level, at)
		if uses_wits:
			area.active = true
		else:
			_areas.append(area)
		if case == "all moving":
			_movers.append(area)
		if case == "a bystander at each":
			var body := _place(CharacterBody3D.new(), level, at + Vector3.RIGHT * 1.2)
			body.add_child(WitsHitSensor3D.new())
	add_child(level)
	return level


func _place(node: Node3D, level: Node, at: Vector3, size := Vector3.ONE) -> Node3D:
	var holder := CollisionShape3D.new()
	holder.shape = BoxShape3D.new()
	holder.shape.size = size
	node.add_child(holder)
	node.position = at
	level.add_child(node)
	return node
