extends "res://lib/benchmark.gd"
## 1,000 moving sight sensors among 200 walls, beside Area3D + cone + ray in GDScript.
##
## Each figure is the median tick of the quietest round, less that of the scene without sensors.

const Field := preload("senses/field.gd")
const ROUNDS := 5

var _times := {}
var _sightings := {}


func run():
	for i in ROUNDS:
		for targets in [20, 500]:
			for kind in Field.Sensors.values():
				await _measure(kind, targets, 1, 90)
	for i in 2:
		for kind in [Field.Sensors.NONE, Field.Sensors.WITS, Field.Sensors.WITS_ON_GRID]:
			await _measure(kind, 500, 10, 20)
	_compare("Sight, 20 targets", Field.Sensors.WITS, 20, 10.0)
	_compare("Sight, 500 targets", Field.Sensors.WITS, 500, 10.0)
	_compare("Sight on a grid, 500 targets", Field.Sensors.WITS_ON_GRID, 500, 10.0)
	# A grid that was not baked in time would hide everything, at no cost.
	_check_sightings("10,000 agents", Field.Sensors.WITS_ON_GRID, Field.Sensors.WITS, 500, 10)
	for kind in [Field.Sensors.WITS, Field.Sensors.WITS_ON_GRID]:
		var walls := "" if kind == Field.Sensors.WITS else " on a grid"
		var case := "Sight%s per agent, 1,000 against 10,000" % walls
		report(case, _cost(kind, 500, 1), _cost(kind, 500, 10) / 10.0, "µs", 0.5)


func _measure(kind: int, targets: int, size: int, frames: int):
	var field := Field.new(kind, targets, size)
	add_child(field)
	await time_frames(10)
	var times := []
	for i in frames:
		var start := Time.get_ticks_usec()
		await get_tree().process_frame
		times.append((Time.get_ticks_usec() - start) / 1000.0)
	var key := [kind, targets, size]
	_times[key] = minf(_times.get(key, INF), median(times))
	_sightings[key] = field.sightings()
	field.free()


func _cost(kind: int, targets: int, size: int) -> float:
	return _times[[kind, targets, size]] - _times[[Field.Sensors.NONE, targets, size]]


func _compare(case: String, kind: int, targets: int, goal: float):
	_check_sightings(case, kind, Field.Sensors.AREAS, targets, 1)
	var label := "%s (%d sightings)" % [case, _sightings[[kind, targets, 1]].size()]
	report(label, _cost(Field.Sensors.AREAS, targets, 1), _cost(kind, targets, 1), "ms", goal)


func _check_sightings(case: String, kind: int, other: int, targets: int, size: int):
	var ours: Dictionary = _sightings[[kind, targets, size]]
	var theirs: Dictionary = _sightings[[other, targets, size]]
	if ours != theirs:
		push_error("%s: %d sightings differ from %d" % [case, ours.size(), theirs.size()])
