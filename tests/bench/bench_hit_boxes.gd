extends "res://lib/benchmark.gd"
## 500 active hit boxes, against areas whose overlaps one script reads on each tick. In 3D they lie
## on a floor.
##
## The baseline goes by the last physics step and sweeps nothing, so it does less.

const COUNT := 500
## How many metres, or 32 pixels, the boxes move in a second.
const CASES := {"nobody near": 0.0, "a bystander at each": 0.0, "all drift": 1.0, "all fly": 40.0}

var _is_3d := false
var _areas: Array[Node] = []
var _movers: Array[Node] = []
var _step: Variant
var _struck := {}


func run():
	for suffix in ["2D", "3D"]:
		_is_3d = suffix == "3D"
		for case in CASES:
			var times := [INF, INF]
			for attempt in 6:
				var level := _build(case, attempt % 2 == 1)
				await time_frames(12)
				times[attempt % 2] = minf(times[attempt % 2], await time_frames(24))
				_areas.clear()
				_movers.clear()
				level.free()
			report("500 active hit boxes in %s, %s" % [suffix, case], times[0], times[1], "ms")


func _physics_process(_delta: float):
	for mover in _movers:
		mover.position += _step
	for area in _areas:
		for body in area.get_overlapping_bodies():
			_strike(body)
		for other in area.get_overlapping_areas():
			_strike(other)


func _strike(collider: Node):
	if not _struck.has(collider) and collider.has_method(&"register_hit"):
		_struck[collider] = true


func _build(case: String, uses_wits: bool) -> Node:
	var level := _make("Node")
	if _is_3d:
		_place("StaticBody", level, Vector3(0, -0.5, 0), Vector3(1000, 1, 1000))
	_step = _vector(Vector3.RIGHT * CASES[case] / 60.0)
	for i in COUNT:
		var at := Vector3(i % 25 * 10, 0.4, i / 25 * 10)
		var area := _place("WitsHitBox" if uses_wits else "Area", level, at)
		if uses_wits:
			area.active = true
		else:
			_areas.append(area)
		if CASES[case] > 0.0:
			_movers.append(area)
		if case == "a bystander at each":
			var body := _place("CharacterBody", level, at + Vector3.RIGHT * 1.2)
			body.add_child(_make("WitsHitSensor"))
	add_child(level)
	return level


func _place(kind: String, level: Node, at: Vector3, size := Vector3.ONE) -> Node:
	var node := _make(kind)
	var holder := _make("CollisionShape")
	holder.shape = BoxShape3D.new() if _is_3d else RectangleShape2D.new()
	holder.shape.size = _vector(size)
	node.add_child(holder)
	node.position = _vector(at)
	level.add_child(node)
	return node


func _make(kind: String) -> Node:
	return ClassDB.instantiate(kind + ("3D" if _is_3d else "2D"))


func _vector(metres: Vector3) -> Variant:
	return metres if _is_3d else Vector2(metres.x, metres.z) * 32.0
