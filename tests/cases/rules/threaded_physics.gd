extends "rule_case.gd"
## Wits with physics on its own thread. That is a project setting, so xtask gives the files named
## `threaded_*.gd` a run of their own. After `ticks()`, a test is outside the physics tick.


class InTick:
	extends Node
	signal done(result)
	var work: Callable

	func _physics_process(_delta):
		set_physics_process(false)
		done.emit.call_deferred(work.call())


func test_physics_has_its_own_thread():
	for server in ["2d", "3d"]:
		check(ProjectSettings.get_setting("physics/%s/run_on_separate_thread" % server), server)


func test_sensors_respect_walls():
	for s in stages():
		s.wall(3)
		s.target(6)
		var seen = s.target(2)
		var eyes := [s.sensor("Sight"), s.sensor("Ray")]
		var noises := record_signal(s.sensor("Hearing", {wall_damping = 1.0}).noise_heard)
		await ticks(4)
		for ahead in [2, 6]:
			s.call_static("Hearing", "make_noise", s.level, s.at(ahead), 9 * s.unit)
		await ticks(2)
		check_equal(eyes.map(func(sensor): return sensor.get_targets()), [[seen], [seen]])
		check_equal(noises.map(func(noise): return noise[0]), [s.at(2)])


func test_a_hit_box_lands_a_hit():
	for s in stages():
		var hits := record_signal(s.sensor("Hit", {}, s.body()).hit_received)
		var blade = s.body(0.6, 0, "WitsHitBox")
		blade.occlusion_mask = 2
		await ticks(3)
		blade.active = true
		await ticks(4)
		check_equal(hits.size(), 1)


func test_a_character_body_walks_around_a_wall():
	for s in stages():
		s.wall(3)
		add_grid(s)
		var enemy = s.body()
		var mover = add_mover(s, enemy)
		mover.radius = 0.8 * s.unit
		mover.move_to(s.at(6))
		await until(mover.has_arrived, 4, "the arrival")
		check_near(enemy.position, s.at(6), 0.5 * s.unit)


func test_a_walking_body_may_be_enabled_in_the_tick():
	for s in stages():
		var enemy = s.body()
		add_mover(s, enemy).move_to(s.at(500))
		for life in 30:
			enemy.process_mode = PROCESS_MODE_DISABLED
			await ticks()
			var pool := InTick.new()
			pool.work = func(): enemy.process_mode = PROCESS_MODE_INHERIT
			await add(pool).done
		check(enemy.position != s.at(0), "it has walked")


func test_a_claimed_point_notices_that_it_is_exposed():
	for s in stages():
		s.wall(3)
		var enemy = add_node(s)
		var threat = s.target(6)
		var point = add_node(s, 1.5, 0, "WitsCoverPoint")
		var exposures := record_signal(point.exposed)
		await ticks(3)
		check(point.claim(enemy, threat), "the claim")
		await ticks(15)
		check_equal(exposures, [])
		threat.position = s.at(-5)
		await ticks(15)
		check_equal(exposures, [[enemy]])


func test_questions_in_the_tick_get_right_answers():
	for s in stages():
		for question in await _questions(s):
			var asker := InTick.new()
			asker.work = question.ask
			check_equal(await add(asker).done, question.answer, question.label)


func test_questions_outside_the_tick_get_a_right_answer_or_our_error():
	for s in stages():
		for question in await _questions(s):
			var answer = question.ask.call()
			var logged := take_errors()
			if logged.is_empty():
				check_equal(answer, question.answer, question.label)
				continue
			var is_ours := logged[0].begins_with("error: Wits") and "_physics_process" in logged[0]
			check(is_ours and logged.size() == 1, "%s printed %s" % [question.label, logged])


func test_a_bake_outside_the_tick_ends_with_baked():
	for s in stages():
		s.wall(3)
		var grid = add_grid(s, false)
		var bakes := record_signal(grid.baked)
		await ticks(3)
		grid.bake()
		await until(func(): return bakes.size() == 1, 1, "baked")
		check_equal([grid.is_walkable(s.at(0)), grid.is_walkable(s.at(3))], [true, false])
		check_equal(grid.get_cells(grid.CELL_WALL).size(), 2 * 12, "cells under the wall:")


## Each is put to a node of its own, so that no error is the repeat of another.
func _questions(s) -> Array:
	s.wall(3)
	var questions := []
	var note := func(label, ask, answer):
		questions.append({label = label, ask = ask, answer = answer})
	for ahead in [2, 6]:
		var target = s.target(ahead)
		for kind in ["Sight", "Ray"]:
			for method in ["can_see", "has_line_of_sight"]:
				note.call(method, Callable(s.sensor(kind), method).bind(target), ahead == 2)
		var point = add_node(s, 0, 0, "WitsCoverPoint")
		point.enabled = ahead == 6
		note.call("is_hidden_from", point.is_hidden_from.bind(target), ahead == 6)
		if ahead == 6:
			var find := call_twin.bind(s, "CoverPoint", "find", [add_node(s, -1), target])
			note.call("find", find, point)
	await ticks(4)
	return questions
