extends "res://lib/test_case.gd"
## WitsGridPathfinder has every member of AStarGrid2D, with the same signature.

const OURS := &"WitsGridPathfinder"
const THEIRS := &"AStarGrid2D"

const SCRIPT := """
extends AStarGrid2D
var mode: AStarGrid2D.DiagonalMode = AStarGrid2D.DIAGONAL_MODE_NEVER
var guess: Heuristic = Heuristic.HEURISTIC_MANHATTAN
func _compute_cost(from_id: Vector2i, to_id: Vector2i) -> float:
	return 5.0 if from_id.y == 0 and to_id.y == 0 else 1.0
func _estimate_cost(from_id, end_id):
	return absi(from_id.x - end_id.x)
func run() -> Array:
	region = Rect2i(0, 0, 5, 2)
	cell_size = Vector2i(16, 16)
	diagonal_mode = mode
	default_estimate_heuristic = guess
	update()
	var other: AStarGrid2D = self
	other.set_point_weight_scale(Vector2(2, 1), 2)
	var cells: Array[Vector2i] = get_id_path(Vector2.ZERO, Vector2i(4, 0))
	var points := other.get_point_path(Vector2i.ZERO, Vector2i(4, 0))
	return [cells, points, call("is_in_bounds", 4.5, 1.0), call("is_point_solid", Vector2(1, 1))]
"""


func test_every_method_has_the_same_signature():
	# A release template knows no names of arguments.
	if lacks("debug"):
		return
	var ours := {}
	for method in ClassDB.class_get_method_list(OURS, true):
		ours[method.name] = _signature(method)
	for method in ClassDB.class_get_method_list(THEIRS, true):
		check_equal(ours.get(method.name), _signature(method), method.name)


func test_every_property_has_the_same_type_and_default():
	var ours := WitsGridPathfinder.new()
	var theirs := AStarGrid2D.new()
	for property in ClassDB.class_get_property_list(THEIRS, true):
		check_equal(typeof(ours.get(property.name)), property.type, property.name)
		check_equal(ours.get(property.name), theirs.get(property.name), property.name)


func test_every_constant_has_the_same_value_and_enum():
	for constant in ClassDB.class_get_integer_constant_list(THEIRS, true):
		for ask in [ClassDB.class_get_integer_constant, ClassDB.class_get_integer_constant_enum]:
			check_equal(ask.call(OURS, constant), ask.call(THEIRS, constant), constant)


func test_a_script_gives_the_same_after_replacing_the_word():
	var results := []
	for source in [SCRIPT, SCRIPT.replace(THEIRS, OURS)]:
		var script := GDScript.new()
		script.source_code = source
		check_equal(script.reload(), OK)
		results.append(script.new().run())
	check_equal(results[0][0].size(), 7)
	check_equal(results[1], results[0])


func _signature(method: Dictionary) -> Array:
	var arguments: Array = method.args.map(func(argument): return [argument.name, argument.type])
	var element: String = method.return.hint_string if method.return.type == TYPE_ARRAY else ""
	return [arguments, method.default_args, method.return.type, element]
