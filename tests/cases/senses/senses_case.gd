extends "res://lib/test_case.gd"
## The base of the sensor tests, whose bodies run once in 2D and once in 3D.

const Stage := preload("stage.gd")
const KINDS := ["Range", "Fov", "Ray", "Sight"]

var _dimension := ""


## Yields a fresh 2D stage, then a 3D one, and names the current one in failures.
class Stages:
	var test: Node

	func _iter_init(state):
		state[0] = 0
		return true

	func _iter_next(state):
		state[0] += 1
		return state[0] < 2

	func _iter_get(state):
		return test.stage(state == 1)


func stages() -> Stages:
	var both := Stages.new()
	both.test = self
	return both


func stage(in_3d: bool):
	_dimension = "3D" if in_3d else "2D"
	return add(Stage.new(in_3d))


func check(holds: bool, what := "check failed") -> bool:
	return super(holds, "%s: %s" % [_dimension, what])


## A list that grows by `[word, target]` on each of the sensor's signals.
func record(sensor) -> Array:
	var heard := []
	for word in ["entered", "exited", "forgotten"]:
		if sensor.has_signal("target_" + word):
			sensor.connect("target_" + word, func(target): heard.append([word, target]))
	return heard


## A list that grows by the arguments of each emission.
func record_signal(source: Signal) -> Array:
	var heard := []
	source.connect(func(...arguments): heard.append(arguments))
	return heard


func _caller() -> String:
	for frame in get_stack():
		if not frame.source.ends_with("_case.gd"):
			return "%s:%d" % [frame.source, frame.line]
	return "after an await"
