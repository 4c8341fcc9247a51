extends "rule_case.gd"
## Threads that use Wits while the game goes on.

const BusyLevel := preload("busy_level.gd")
const Files := preload("res://lib/files.gd")

const PATIENCE_MSEC := 5000

var _stop := false


class Asker:
	extends Node
	var ask: Callable
	var wrong := {}
	var rounds := 0

	func _physics_process(_delta):
		for i in 5:
			wrong.merge(ask.call())
		rounds += int(not Thread.is_main_thread())


class Waiter:
	extends Node
	var hook: Callable

	func enter_state():
		hook.call()

	func physics_process(_delta):
		hook.call()

	func exit_state():
		hook.call()


## Things to ask, whose answers stay the same through every change that [method change] makes.
class Shared:
	var s
	var grid
	var door
	var mover
	var machine: CustomStateMachine
	var field := WitsFlowField.new()
	var cells := WitsGridPathfinder.new()
	var graph := WitsGraphPathfinder.new()

	func prepare():
		field.grid = grid
		field.set_goal(s.at(-8))
		cells.region = Rect2i(0, 0, 16, 16)
		cells.update()
		for id in 3:
			graph.add_point(id, Vector2(id, 0))
		graph.connect_points(0, 1)
		graph.connect_points(1, 2)
		machine.set_value("name", "guard")
		change(0)

	func change(turn: int):
		cells.set_point_solid(Vector2i(9, 9), turn % 2 == 0)
		graph.add_point(10 + turn, Vector2(turn, 50))
		graph.connect_points(2, 10 + turn)
		machine.set_value("pair", [turn, -turn])
		machine.set_value("key %d" % turn, turn)
		machine.get_active_paths()
		machine.notification(Node.NOTIFICATION_PROCESS)
		mover.speed = 1 + turn % 2

	func rebake(turn: int):
		door.position = s.at(9, 6 + turn % 2 * 2)
		if turn % 8 == 0:
			grid.bake()
		elif s.is_3d:
			grid.rebake_region(AABB(Vector3(4, -3, -11), Vector3(7, 6, 4)))
		else:
			grid.rebake_region(Rect2(s.at(7, 4), s.at(4, 7)))

	## The questions that got a wrong answer, as keys.
	func ask() -> Dictionary:
		var way = field.get_direction_3d(s.at(0)) if s.is_3d else field.get_direction_2d(s.at(0))
		var walk: float = grid.get_walking_distance(s.at(0), s.at(-8)) / s.unit
		var pair = machine.get_value("pair")
		var right := {
			floor = grid.is_walkable(s.at(0)),
			wall = not grid.is_walkable(s.at(4)),
			sight = not grid.has_line_of_sight(s.at(0), s.at(6)),
			detour = grid.get_point_path(s.at(0), s.at(6)).size() > 2,
			walk = absf(walk - 8) < 0.5,
			field = way.dot(s.at(-1).normalized()) > 0.9,
			cells = cells.find_path(Vector2i.ZERO, Vector2i(5, 0)).cost == 5,
			graph = graph.get_id_path(0, 2) == PackedInt64Array([0, 1, 2]),
			name = machine.get_value("name") == "guard",
			pair = pair is Array and pair[0] == -pair[1],
			speed = mover.speed in [1.0, 2.0],
		}
		for question in right.keys():
			if right[question]:
				right.erase(question)
		return right


func _init():
	lacks("threads")


func test_threads_get_right_answers_while_the_main_thread_changes_things():
	for s in stages():
		var shared := await _share(s)
		var keep_asking := func():
			var wrong := shared.ask()
			while not _stop:
				wrong.merge(shared.ask())
			return wrong
		_stop = false
		var threads := _start(3, keep_asking.unbind(1))
		await _keep_changing(shared)
		_stop = true
		for thread in threads:
			check_equal(thread.wait_to_finish(), {}, "wrong answers:")


func test_sub_thread_process_groups_get_right_answers():
	for s in stages():
		var shared := await _share(s)
		var askers := []
		for i in 8:
			var asker := Asker.new()
			asker.ask = shared.ask
			asker.process_thread_group = PROCESS_THREAD_GROUP_SUB_THREAD
			askers.append(add(asker))
		await _keep_changing(shared)
		for asker in askers:
			check(asker.rounds > 0, "it ran on another thread")
			check_equal(asker.wrong, {}, "wrong answers:")
			asker.free()


func test_threads_may_edit_and_search_one_grid_at_once():
	var cells := WitsGridPathfinder.new()
	cells.region = Rect2i(0, 0, 32, 32)
	cells.update()
	var work := func(index):
		var found := 0
		for turn in 300:
			var cell := Vector2i(turn % 30, 4 + index * 4)
			cells.set_point_solid(cell, turn >= 270 or turn % 7 < 3)
			cells.set_point_weight_scale(cell + Vector2i.DOWN, 1 + turn % 3)
			found += int(cells.find_path(Vector2i.ZERO, Vector2i(0, 31)).is_found())
		return found
	for thread in _start(4, work):
		check_equal(thread.wait_to_finish(), 300)
	for index in 4:
		var is_solid := func(x): return cells.is_point_solid(Vector2i(x, 4 + index * 4))
		check(range(30).all(is_solid), "no edit was lost")


func test_threads_may_edit_and_search_one_graph_at_once():
	var graph := WitsGraphPathfinder.new()
	graph.add_point(0, Vector2.ZERO)
	var work := func(index):
		var found := 0
		for turn in 300:
			var id: int = 1 + index * 1000 + turn
			graph.add_point(id, Vector2(index, turn))
			graph.connect_points(0, id)
			found += int(graph.get_id_path(id, 0) == PackedInt64Array([id, 0]))
			if turn % 2 == 0:
				graph.remove_point(id)
		return found
	for thread in _start(4, work):
		check_equal(thread.wait_to_finish(), 300)
	check_equal(graph.get_point_count(), 601)


func test_a_scene_of_every_class_loads_on_a_thread():
	var paths := Files.find("res://cases/api/released", "*.tscn")
	for path in paths:
		ResourceLoader.load_threaded_request(path, "", true, ResourceLoader.CACHE_MODE_IGNORE)
	for path in paths:
		var scene: PackedScene = ResourceLoader.load_threaded_get(path)
		var levels := [add(on_thread(scene.instantiate)), add(scene.instantiate())]
		await ticks()
		for property in settings(path.get_file().get_basename()):
			var values := []
			for level in levels:
				var value = level.find_child("Subject").get(property.name)
				values.append(level.get_path_to(value) if value is Node else value)
			check_equal(values[0], values[1], "%s %s" % [path.get_file(), property.name])
		for level in levels:
			level.free()


func test_a_level_may_be_made_on_one_thread_and_freed_on_another():
	for s in stages():
		var scene := BusyLevel.pack(s.is_3d)
		for play in 2:
			var level = add(await _in_background(scene.instantiate))
			var start = level.enemies[0].position
			await ticks(90)
			check(level.enemies[0].position != start, "the movers ran")
			for part in level.notes:
				check(not level.notes[part].is_empty(), "the %s ran" % part)
			remove_child(level)
			await _in_background(func(): level.free())
			await ticks(5)
			check(not is_instance_valid(level), "the level is gone")


func test_a_hook_may_wait_for_a_thread_that_uses_wits():
	var machine := CustomStateMachine.new()
	machine.initial_values = {"health": 7}
	var threads := []
	var in_time := []
	var state := Waiter.new()
	state.hook = func():
		var thread: Thread = _start(1, _use_everything.bind(machine).unbind(1))[0]
		threads.append(thread)
		# Joining would hang the whole run if the thread were blocked.
		var deadline := Time.get_ticks_msec() + PATIENCE_MSEC
		while thread.is_alive() and Time.get_ticks_msec() < deadline:
			OS.delay_msec(1)
		in_time.append(not thread.is_alive())
	add(state, machine)
	add(machine)
	await ticks()
	machine.stop()
	check(in_time.size() >= 3 and false not in in_time, "ended in time: %s" % [in_time])
	for thread in threads:
		check_equal(thread.wait_to_finish(), [7, 2.0, "Chase"])


func _use_everything(running: CustomStateMachine) -> Array:
	for title in makeable():
		var object = ClassDB.instantiate(title)
		if object is Node:
			object.free()
	var cells := WitsGridPathfinder.new()
	cells.set_cells([[0, 0, 0]])
	var field := WitsFlowField.new()
	field.grid = cells
	field.set_goal(Vector2i(2, 0))
	var agent := Node.new()
	var machine := add_machine(agent, 100)
	machine.start()
	machine.change_state("Chase")
	var path := machine.get_active_path()
	agent.free()
	return [running.get_value("health"), field.get_cost(Vector2i.ZERO), path]


## The game goes on meanwhile, because the engine's servers may make the thread wait for a frame.
func _in_background(work: Callable):
	var thread := Thread.new()
	thread.start(work)
	while thread.is_alive():
		OS.delay_msec(1)
		await ticks()
	return thread.wait_to_finish()


func _start(count: int, work: Callable) -> Array:
	var threads := []
	for index in count:
		threads.append(Thread.new())
		threads[index].start(work.bind(index))
	return threads


func _share(s) -> Shared:
	var shared := Shared.new()
	shared.s = s
	s.wall(4)
	shared.door = s.wall(9, 6, 2)
	shared.grid = add_grid(s)
	shared.mover = add_mover(s, add_node(s))
	shared.machine = add_machine(s.level, 0.05)
	await shared.grid.baked
	shared.prepare()
	check_equal(shared.ask(), {}, "wrong answers on the main thread:")
	return shared


func _keep_changing(shared: Shared):
	for tick in 40:
		shared.rebake(tick)
		for turn in 25:
			shared.change(1 + tick * 25 + turn)
		await ticks()
	check_equal(shared.ask(), {}, "wrong answers on the main thread, at the end:")
