extends SceneTree
## Runs the `test_*` methods of every `cases/**/test_*.gd`.
##
## User arguments: `--files=PATTERN` picks files by name, and `--filter=TEXT` picks the tests whose
## `folder/file.gd::method` holds TEXT.

const ErrorLog := preload("lib/error_log.gd")
const Files := preload("lib/files.gd")

var _log := ErrorLog.new()
var _passed := 0
var _failed := 0


func _initialize():
	OS.add_logger(_log)
	await process_frame
	var pattern := Files.argument("files")
	for path in Files.find("res://cases", pattern if pattern else "test_*.gd"):
		await _run_file(path)
	OS.remove_logger(_log)
	print("%d passed, %d failed" % [_passed, _failed])
	quit(1 if _failed else 0)


func _run_file(path: String):
	var filter := Files.argument("filter")
	var label := path.trim_prefix("res://cases/")
	var declaration := RegEx.create_from_string("(?m)^func (test_\\w+)")
	for found in declaration.search_all(FileAccess.get_file_as_string(path)):
		var title := "%s::%s" % [label, found.get_string(1)]
		if filter and not title.contains(filter):
			continue
		print("RUN ", title)
		var script: GDScript = load(path)
		if script == null or not script.can_instantiate():
			_finish(title, ["the file does not compile"])
			return
		_finish(title, await _run_test(script, found.get_string(1)))


func _run_test(script: GDScript, method: String) -> Array:
	var test = script.new()
	test.name = "Test"
	test.error_log = _log
	root.add_child(test)
	var done := [false]
	var body := func():
		await test.call(method)
		done[0] = true
	body.call()
	var first_tick := Engine.get_physics_frames()
	while not done[0] and Engine.get_physics_frames() - first_tick < test.tick_limit:
		await process_frame
	var failures: Array = test.failures.duplicate()
	if not done[0]:
		failures.append("it did not end within %d ticks" % test.tick_limit)
	if test.checks == 0:
		failures.append("it checked nothing")
	paused = false
	Engine.time_scale = 1.0
	test.queue_free()
	await physics_frame
	await process_frame
	return failures


func _finish(title: String, failures: Array):
	for message in _log.take_all():
		failures.append("unexpected " + message)
	for failure in failures.slice(0, 20):
		print("  - ", failure)
	if failures:
		_failed += 1
	else:
		_passed += 1
	print("FAIL " if failures else "PASS ", title)
