@tool
extends Node
## The base of every in-engine test file.
##
## Each `test_*` method runs on a fresh instance inside the tree, which is freed afterwards with its
## children. A test fails when it checks nothing, or prints an error or warning it did not expect.

## Physics ticks after which the test counts as hung.
var tick_limit := 60 * 120
var error_log: Logger
var failures: Array[String] = []
var checks := 0
## What this platform lacks for the test, if it gave up for that reason.
var lacked := ""


## Runs after each test, whether it passed or not. It may await.
func clean_up():
	pass


## Adds [param node] under [param parent], or under the test, and returns it.
func add(node, parent = null):
	(parent if parent else self).add_child(node)
	return node


## Whether this engine lacks the feature tag or the class. The test then returns, and is reported as
## skipped. In [code]_init[/code], it skips every test of the file.
func lacks(feature: String) -> bool:
	if not OS.has_feature(feature) and not ClassDB.class_exists(feature):
		lacked = feature
	return lacked != ""


## Waits until [param count] whole physics ticks have run.
func ticks(count := 1):
	for i in count:
		await get_tree().physics_frame
		await get_tree().process_frame


## Ticks until [param condition] holds, and fails after [param seconds] of game time.
func until(condition: Callable, seconds: float, what := "the condition") -> bool:
	for i in ceili(seconds * Engine.physics_ticks_per_second):
		if condition.call():
			break
		await ticks()
	return check(condition.call(), "%s: not within %s s" % [what, seconds])


func check(holds: bool, what := "check failed") -> bool:
	checks += 1
	if not holds:
		failures.append("%s (%s)" % [what, _caller()])
	return holds


func check_equal(actual, expected, what := "") -> bool:
	var texts := [TYPE_STRING, TYPE_STRING_NAME]
	var numbers := [TYPE_INT, TYPE_FLOAT]
	var comparable: bool = (
		typeof(actual) == typeof(expected)
		or (typeof(actual) in texts and typeof(expected) in texts)
		or (typeof(actual) in numbers and typeof(expected) in numbers)
	)
	if (comparable and actual == expected) or (actual == null and expected == null):
		return check(true)
	return check(false, "%s expected %s, got %s" % [what, expected, actual])


## Compares numbers or vectors.
func check_near(actual, expected, tolerance := 0.001, what := "") -> bool:
	var gap = actual - expected
	var size: float = absf(gap) if gap is float or gap is int else gap.length()
	if size <= tolerance:
		return check(true)
	return check(false, "%s expected %s ± %s, got %s" % [what, expected, tolerance, actual])


## Checks that exactly one error was printed since the last look, and that it holds every part.
func check_error(...parts) -> bool:
	return _check_logged("error", parts)


## Like [method check_error], for a warning.
func check_warning(...parts) -> bool:
	return _check_logged("warning", parts)


## Returns the errors and warnings printed since the last look, which then count as expected.
func take_errors() -> Array[String]:
	return error_log.take_all()


func _check_logged(kind: String, parts: Array) -> bool:
	var logged := take_errors()
	var holds := logged.size() == 1 and logged[0].begins_with(kind)
	holds = holds and not logged[0].containsn("panic")
	for part in parts:
		holds = holds and logged[0].contains(part)
	return check(holds, "expected one %s with %s, got %s" % [kind, parts, logged])


func _caller() -> String:
	for frame in get_stack():
		if not frame.source.ends_with("/test_case.gd"):
			return "%s:%d" % [frame.source, frame.line]
	return "after an await"
