@tool
extends RefCounted
## Runs test files, in a game or in the editor, and prints what xtask reads.

const ErrorLog := preload("error_log.gd")
const Files := preload("files.gd")

var _tree: SceneTree
var _folder := ""
var _log := ErrorLog.new()
var _passed := 0
var _failed := 0
## Tests are passed over until this one has been.
var _after := Files.argument("after")
## What the latest test lacked.
var _lacked := ""


func _init(tree: SceneTree, folder: String):
	_tree = tree
	_folder = folder
	OS.add_logger(_log)


## Returns whether every test passed.
func run() -> bool:
	var pattern := Files.argument("files")
	for path in Files.find(_folder, pattern if pattern else "test_*.gd"):
		await _run_file(path)
	OS.remove_logger(_log)
	print("%d passed, %d failed" % [_passed, _failed])
	return _failed == 0


func _run_file(path: String):
	var filters := Array(Files.argument("filter").split(",", false))
	var without := Files.argument("without")
	var label := path.trim_prefix(_folder + "/")
	for method in _tests_in(path):
		var title := "%s::%s" % [label, method]
		if _after:
			_after = "" if title == _after else _after
			continue
		var is_wanted: bool = not filters or filters.any(func(text): return text in title)
		if not is_wanted or without and title.contains(without):
			continue
		print("RUN ", title)
		var script: GDScript = load(path)
		if script == null or not script.can_instantiate():
			finish(title, ["the file does not compile"])
			return
		finish(title, await _run_test(script, method))


## Reads the text, so that a filtered run compiles only the files that it needs. A file inherits
## the tests of the file that it extends, which lets 2D and 3D share theirs.
func _tests_in(path: String) -> Array:
	var text := FileAccess.get_file_as_string(path)
	var tests := []
	var base := RegEx.create_from_string('(?m)^extends "(.+)"').search(text)
	if base:
		var named := base.get_string(1)
		tests = _tests_in(
			named if named.is_absolute_path() else path.get_base_dir().path_join(named)
		)
	for found in RegEx.create_from_string("(?m)^func (test_\\w+)").search_all(text):
		if found.get_string(1) not in tests:
			tests.append(found.get_string(1))
	return tests


func _run_test(script: GDScript, method: String) -> Array:
	var test = script.new()
	test.name = "Test"
	test.error_log = _log
	_tree.root.add_child(test)
	var done := [false]
	var body := func():
		if not test.lacked:
			await test.call(method)
		done[0] = true
	body.call()
	var first_tick := Engine.get_physics_frames()
	while not done[0] and Engine.get_physics_frames() - first_tick < test.tick_limit:
		await _tree.process_frame
	var failures: Array = test.failures.duplicate()
	if not done[0]:
		failures.append("it did not end within %d ticks" % test.tick_limit)
	_lacked = test.lacked
	if test.checks == 0 and not _lacked:
		failures.append("it checked nothing")
	_tree.paused = false
	Engine.time_scale = 1.0
	await test.clean_up()
	test.queue_free()
	await _tree.physics_frame
	await _tree.process_frame
	return failures


func finish(title: String, failures: Array):
	for message in _log.take_all():
		failures.append("unexpected " + message)
	for failure in failures.slice(0, 20):
		print("  - ", failure)
	if failures:
		_failed += 1
		print("FAIL ", title)
	elif _lacked:
		print("SKIP %s (it needs %s)" % [title, _lacked])
	else:
		_passed += 1
		print("PASS ", title)
	_lacked = ""
