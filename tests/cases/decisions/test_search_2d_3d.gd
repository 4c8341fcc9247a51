extends "yard.gd"
## WitsSearch, on each kind of ground.


func test_it_finds_a_target_that_hides_behind_a_wall():
	for kind in KINDS:
		await build(kind)
		body(4.2, 0).add_to_group("hiders")
		var fsm := _searcher(-6, 0, at(0, 0))
		await until(func(): return fsm.db.get("target") != null, 30.0, kind)


func test_it_ends_when_all_reachable_ground_was_seen_and_stops_its_mover():
	await build("grid 2D")
	var fsm := _searcher(0, -6, at(-4, -4))
	check(await _seconds_to_end([fsm]) < 40.0)
	await ticks(30)
	check(fsm.get_parent().velocity.is_zero_approx())


func test_it_goes_first_the_way_that_the_target_was_seen_to_go():
	for way in [-1, 1]:
		await build("grid 2D")
		var fsm := _searcher(-6, 8, null)
		var runner := body(-3, 8)
		runner.add_to_group("hiders")
		await ticks(3)
		for step in 10:
			runner.position += at(0, 0.05 * way)
			await ticks(1)
		runner.position = at(12, -12)
		await until(func(): return fsm.db.get("last_known_position") != null, 1.0)
		var guard: Node = fsm.get_parent()
		await until(func(): return absf(flat(guard).y - 8) > 2.0, 8.0)
		check_equal(signf(flat(guard).y - 8), float(way))


func test_searchers_split_up_and_finish_sooner():
	await build("grid 2D")
	var alone := await _seconds_to_end([_searcher(0, 8, at(0, 5))])
	await build("grid 2D")
	var party := [-1, 0, 1].map(func(x): return _searcher(x, 8, at(0, 5)))
	await ticks(120)
	for nth in 3:
		check(flat(party[nth].get_parent()).distance_to(flat(party[nth - 1].get_parent())) > 2.0)
	var together := 2.0 + await _seconds_to_end(party)
	check(together < 0.6 * alone, "%s s against %s s" % [together, alone])


func test_a_freed_searcher_leaves_its_ground_to_the_others():
	await build("grid 2D")
	var party := [_searcher(0, 8, at(0, 5)), _searcher(1, 8, at(0, 5))]
	await ticks(30)
	party.pop_front().get_parent().free()
	check(await _seconds_to_end(party) < 40.0)


func test_a_new_place_starts_it_over_and_an_abort_stops_the_walk():
	await build("grid 2D")
	var fsm := _searcher(0, 8, at(-10, 8))
	var guard: Node = fsm.get_parent()
	await ticks(20)
	fsm.db.last_known_position = at(10, 8)
	await until(func(): return flat(guard).x > 9, 4.0)
	fsm.db.last_known_position = at(-10, 8)
	await ticks(20)
	fsm.db.last_known_position = null
	await ticks(40)
	check(guard.velocity.is_zero_approx() and flat(guard).x > 4)


func test_a_save_in_the_middle_goes_on_with_the_ground_that_is_left():
	for kind in KINDS:
		await build(kind)
		var party := [_searcher(0, 8, at(0, 5)), _searcher(1, 8, at(0, 5))]
		var whole := await _seconds_to_end(party)
		await build(kind)
		party = [_searcher(0, 8, at(0, 5)), _searcher(1, 8, at(0, 5))]
		await ticks(roundi(whole * 0.7 * 60))
		var places := party.map(func(it): return flat(it.get_parent()))
		var saves := party.map(func(it): return JSON.stringify(it.save_state()))
		await build(kind)
		party = places.map(func(it): return _searcher(it.x, it.y, null))
		for nth in 2:
			check(party[nth].load_state(JSON.parse_string(saves[nth])))
		var rest := await _seconds_to_end(party)
		check(rest > 0.1 * whole and rest < 0.6 * whole, "%s: %s s of %s" % [kind, rest, whole])


func test_a_load_during_the_same_search_forgets_what_was_seen_since():
	await build("grid 2D")
	var party := [_searcher(0, 8, at(0, 5)), _searcher(1, 8, at(0, 5))]
	var whole := await _seconds_to_end(party)
	for fsm in party:
		fsm.db.last_known_position = at(0, 5)
	await ticks(10)
	var saves := party.map(func(it): return it.save_state())
	await ticks(roundi(whole * 0.7 * 60))
	for nth in 2:
		party[nth].load_state(saves[nth])
		await ticks()
	check(await _seconds_to_end(party) > 0.7 * whole)


func test_a_save_from_a_signal_of_the_mover_has_the_search():
	await build("grid 2D")
	var fsm := _searcher(0, 8, at(0, 5))
	var saves := []
	fsm.get_parent().get_node("Mover").finished.connect(func(_ok): saves.append(fsm.save_state()))
	await ticks(200)
	check(saves.size() > 2)
	for save in saves:
		check(save.tasks[0].get("data") != null)


func test_a_damaged_search_in_a_save_starts_again():
	await build("grid 2D")
	var fsm := _searcher(0, 8, at(0, 5))
	await ticks(60)
	var save := fsm.save_state()
	for nth in 3:
		var damaged := save.duplicate(true)
		damaged.tasks[0].data.items[nth] = "?"
		check(fsm.load_state(damaged))
		check(await _seconds_to_end([fsm]) > 5.0)


func test_an_agent_without_a_mover_gets_one_error():
	await build("grid 2D")
	var search := WitsSearch.new()
	var fsm := agent(0, 0, search)
	fsm.get_parent().get_node("Mover").free()
	check(search._get_warnings()[0].contains("no mover"))
	fsm.db.last_known_position = at(1, 1)
	fsm.start()
	await ticks(10)
	check_error("no mover")


func _searcher(x: float, y: float, place: Variant) -> CustomStateMachine:
	var settings := {
		name = "Search",
		condition = "last_known_position != null",
		effect = "last_known_position = null"
	}
	var fsm := agent(x, y, WitsSearch.new(), settings)
	var eyes := make("WitsSightSensor")
	tune(eyes, {radius = 5.0 * metre, target_group = "hiders", state_machine = fsm})
	if is_3d:
		eyes.position.y = 1.5
	fsm.get_parent().add_child(eyes)
	fsm.db.last_known_position = place
	fsm.start()
	return fsm


func _seconds_to_end(party: Array) -> float:
	var count := 0
	while count < 3600 and party.any(func(it): return it.db.last_known_position != null):
		count += 6
		await ticks(6)
	return count / 60.0
