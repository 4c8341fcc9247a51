extends "rule_case.gd"
## A mistake that repeats is one error, and later a line that says how often it was made.

const FRAMES_TO_COUNT := 70
const A_FEW := 12

var _printed := Printed.new()


## Collects what `printerr` prints.
class Printed:
	extends Logger
	var lines := []

	func _log_message(message: String, is_error: bool):
		if is_error:
			lines.append(message)


func _ready():
	OS.add_logger(_printed)


func clean_up():
	OS.remove_logger(_printed)
	super()


func test_a_repeated_mistake_is_one_error_at_once_and_a_count_later():
	await _settle()
	for title in makeable():
		var numbers := settings(title).filter(func(property): return property.type == TYPE_FLOAT)
		if numbers:
			var subject = make(title)
			for i in 37:
				subject.set(numbers[0].name, NAN)
			var error := _take_one_error(title)
			check_equal(_printed.lines, [], "before the frame's end")
			await ticks(FRAMES_TO_COUNT)
			check_equal(_printed.lines.size(), 1, title)
			_check_count(error, 37)
			_printed.lines.clear()


func test_a_single_mistake_gets_no_count():
	await _settle()
	make("WitsMover2D").speed = NAN
	check_error("speed cannot be")
	await ticks(FRAMES_TO_COUNT)
	check_equal(_printed.lines, [])


func test_another_object_line_or_mistake_gets_its_own_error():
	var movers := [make("WitsMover2D"), make("WitsMover2D")]
	for mover in movers:
		mover.speed = NAN
		check_error("speed cannot be")
	movers[0].speed = NAN
	check_error("speed cannot be")
	for property in ["radius", "acceleration"]:
		movers[0].set(property, NAN)
		check_error(property + " cannot be")


func test_a_flood_of_noises_is_one_error_and_a_few_lines():
	for s in stages():
		await _settle()
		var make_noise: Callable = (
			WitsHearingSensor3D.make_noise if s.is_3d else WitsHearingSensor2D.make_noise
		)
		var place = s.at(1)
		for i in 100_000:
			make_noise.call(s.level, place, 1.0)
		var error := _take_one_error("the noises")
		await ticks(FRAMES_TO_COUNT)
		check(_printed.lines.size() <= A_FEW, "%d lines" % _printed.lines.size())
		_check_count(error, 100_000 - 4096)


func test_a_mistake_on_every_frame_is_one_error_and_a_few_lines():
	await _settle()
	var s = stage(false)
	var mover = add_mover(s, add_node(s))
	for frame in 600:
		await ticks()
		mover.move_to(Vector2(NAN, 0))
	await ticks(FRAMES_TO_COUNT)
	_check_count(_take_one_error("move_to"), 600)
	check(_printed.lines.size() <= A_FEW, "%d lines" % _printed.lines.size())


func test_a_flood_of_different_mistakes_from_one_line_is_cut_short():
	await _settle()
	var cells: WitsGridPathfinder = make("WitsGridPathfinder")
	for i in 100_000:
		cells.set_point_solid(Vector2i(10 + i, 0))
	await ticks(FRAMES_TO_COUNT)
	var errors := take_errors()
	check(errors and errors[0].contains("(10, 0)"), "the first mistake is told")
	var count := errors.size() + _printed.lines.size()
	check(count <= 220, "%d lines" % count)
	cells.set_point_solid(Vector2i(-1, 0))
	check_error("(-1, 0)")


## Lets the counts of earlier mistakes come out.
func _settle():
	await ticks(FRAMES_TO_COUNT)
	_printed.lines.clear()


func _take_one_error(what: String) -> String:
	var errors := take_errors()
	check_equal(errors.size(), 1, "errors from %s:" % what)
	return errors[0].trim_prefix("error: ") if errors else ""


func _check_count(error: String, total: int):
	var line: String = _printed.lines[-1] if _printed.lines else ""
	var rest := line.replace(error, "").replace(",", "")
	var has_total := RegEx.create_from_string("\\b%d\\b" % total).search(rest) != null
	check(
		line.contains(error) and has_total, 'expected %d of "%s", got "%s"' % [total, error, line]
	)
