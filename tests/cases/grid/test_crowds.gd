extends "res://lib/test_case.gd"
## Many paths at once, and paths in the background.

const QUITTER := """
extends SceneTree
func _initialize():
	var grid := WitsGridPathfinder.new()
	grid.region = Rect2i(0, 0, 700, 700)
	grid.algorithm = WitsGridPathfinder.ALGORITHM_BFS
	grid.update()
	await process_frame
	for i in 3000:
		grid.request_path(Vector2i.ZERO, Vector2i(699, 699)).completed.connect(func(_path): pass)
	print("quitting")
	quit()
"""

var _grid := WitsGridPathfinder.new()
var _starts: Array[Vector2i] = []
var _goals: Array[Vector2i] = []


class Asker:
	extends Node

	func ask(grid: WitsGridPathfinder, answers: Array):
		grid.request_path(Vector2i.ZERO, Vector2i(9, 9)).completed.connect(_keep.bind(answers))

	func _keep(path: WitsPath, answers: Array):
		answers.append(path)


class Dear:
	extends WitsGridPathfinder

	func _compute_cost(_from_id, _to_id):
		return 10.0


func _init():
	# Workers run in real time, while a headless tick takes next to none.
	tick_limit = 1 << 30
	seed(1)
	_grid.region = Rect2i(0, 0, 80, 80)
	_grid.update()
	for i in 2500:
		_grid.set_point_solid(Vector2i(randi() % 80, randi() % 80))
	for i in 60:
		_starts.append(Vector2i(randi() % 80, randi() % 80))
		_goals.append(Vector2i(randi() % 80, randi() % 80))


func test_a_batch_equals_the_plain_calls():
	for partial in [false, true]:
		_grid.smoothing_enabled = partial
		var paths := _grid.find_paths(_starts, _goals, partial)
		check_equal(paths.map(_facts), _plain(partial))


func test_requests_answer_on_the_main_thread_for_the_grid_as_it_was():
	var expected := _plain(true)
	var answers := {}
	for i in _starts.size():
		var keep := func(path): answers[i] = [_facts(path), Thread.is_main_thread()]
		_grid.request_path(_starts[i], _goals[i], true).completed.connect(keep)
		var cell := Vector2i(i, i)
		_grid.set_point_solid(cell, not _grid.is_point_solid(cell))
		_grid.set_point_solid(cell, not _grid.is_point_solid(cell))
	_grid.fill_solid_region(_grid.region)
	_grid = null
	check_equal(answers, {})
	await _wait(func(): return answers.size() == expected.size())
	for i in answers:
		check_equal(answers[i], [expected[i], true])


func test_many_long_requests_are_all_answered_and_on_the_web_in_slices():
	_grid.region = Rect2i(0, 0, 700, 700)
	_grid.algorithm = WitsGridPathfinder.ALGORITHM_BFS
	_grid.update()
	var frames := []
	var note := func(_path): frames.append(Engine.get_process_frames())
	for i in 20:
		_grid.request_path(Vector2i.ZERO, Vector2i(699, 699)).completed.connect(note)
	await _wait(func(): return frames.size() == 20)
	if OS.has_feature("web"):
		check(frames[-1] - frames[0] >= 5, "answered in the frames %s" % [frames])


func test_a_freed_asker_and_a_cancelled_request_hear_nothing():
	var answers := []
	var askers := [add(Asker.new()), add(Asker.new())]
	askers[0].ask(_grid, answers)
	askers[0].free()
	var cancelled := _grid.request_path(_starts[0], _goals[0])
	cancelled.completed.connect(answers.append)
	cancelled.cancel()
	askers[1].ask(_grid, answers)
	await _wait(func(): return not answers.is_empty())
	OS.delay_msec(20)
	await ticks(2)
	check_equal(
		[answers.size(), cancelled.is_completed(), cancelled.get_path() == null], [1, false, true]
	)


func test_a_handler_may_ask_again_while_the_game_is_paused():
	var requests := [_grid.request_path(_starts[0], _goals[0])]
	var again := func(_path): requests.append(_grid.request_path(_starts[1], _goals[1]))
	requests[0].completed.connect(again, CONNECT_ONE_SHOT)
	get_tree().paused = true
	await _wait(func(): return requests.size() == 2 and requests[1].is_completed())
	get_tree().paused = false
	check_equal(_facts(requests[1].get_path()), _plain(false)[1])


func test_a_grid_can_be_searched_and_asked_from_another_thread():
	if lacks("threads"):
		return
	var thread := Thread.new()
	thread.start(func(): return [_plain(false), _grid.request_path(_starts[0], _goals[0])])
	var results: Array = thread.wait_to_finish()
	await _wait(results[1].is_completed)
	check_equal(results[0], _plain(false))
	check_equal(_facts(results[1].get_path()), results[0][0])


func test_batches_and_requests_use_overridden_costs():
	var grid := Dear.new()
	grid.set_cells([[0, 0, 0]])
	check_equal(grid.find_paths([Vector2i.ZERO], [Vector2i(2, 0)])[0].cost, 20.0)
	check_equal((await grid.request_path(Vector2i.ZERO, Vector2i(2, 0)).completed).cost, 20.0)


func test_quitting_with_requests_in_flight_is_quick_and_clean():
	if lacks("pc"):
		return
	var folder := DirAccess.create_temp("wits_quit")
	var path := folder.get_current_dir().path_join("quitter.gd")
	FileAccess.open(path, FileAccess.WRITE).store_string(QUITTER)
	var project := ProjectSettings.globalize_path("res://")
	var output := []
	var arguments := ["--headless", "--path", project, "--script", path]
	if not OS.is_debug_build():
		arguments = ["--headless", "--", "--script=" + path]
	check_equal(OS.execute(OS.get_executable_path(), arguments, output, true), 0)
	check(output[0].strip_edges().ends_with("quitting"), output[0].left(900))


func _wait(condition: Callable):
	var deadline := Time.get_ticks_msec() + 20_000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await ticks()
	check(condition.call(), "no answer")


func _plain(partial: bool) -> Array:
	var ask := func(i): return _facts(_grid.find_path(_starts[i], _goals[i], partial))
	return range(_starts.size()).map(ask)


func _facts(path: WitsPath) -> Array:
	return [path.status, path.cost, path.cells, path.points]
