extends "yard.gd"
## WitsQuery, on each kind of ground.

const HIDE := {filter = "not sees(target, it)", prefer = "-walk(it)"}


func test_it_finds_the_nearest_hidden_place_that_can_be_reached():
	for kind in KINDS:
		await build(kind)
		var query := WitsQuery.new()
		var fsm := agent(0, 1, query, HIDE)
		fsm.db.target = body(-4, 0)
		await ticks(10)
		var all := query.find_all()
		check(all.size() > 10, kind)
		check_equal(query.find(), all[0], kind)
		check(flat(all[0]).distance_to(Vector2(4, 4)) < 2.0, "%s: %s" % [kind, all[0]])
		for place in all.map(flat):
			check(is_hidden(Vector2(-4, 0), place), "%s: %s is seen" % [kind, place])
			check(not WALLS.any(func(wall): return wall.has_point(place)), kind)
		tune(query, {filter = "", around = "room", prefer = "-distance(it, room)"})
		fsm.db.room = at(-8, -8)
		var nearest := flat(query.find())
		check(not Rect2(-11, -10, 6, 4).has_point(nearest), "%s: the room is sealed" % kind)


func test_skipping_far_places_never_changes_the_winner():
	var likings := [
		"",
		"-walk(it)",
		"-walk(it, target)",
		"-distance(target, it) - walk(it) / 2",
		"behind(target, it) * distance(target) - walk(it)",
	]
	for kind in KINDS:
		await build(kind)
		var query := WitsQuery.new()
		var fsm := agent(0.3, 1.4, query, HIDE)
		fsm.db.target = body(-4, 0)
		await ticks(10)
		for around in ["", "target"]:
			for prefer in likings:
				tune(query, {around = around, prefer = prefer})
				check_equal(query.find(), query.find_all()[0], "%s: %s" % [kind, prefer])


func test_agents_hide_on_separate_spots():
	for kind in KINDS:
		await build(kind)
		var target := body(-4, 0)
		var brains := []
		for nth in 3:
			var sequence := WitsSequence.new()
			sequence.add_child(tune(WitsQuery.new(), HIDE))
			sequence.add_child(tune(WitsAction.new(), {go_to = "spot"}))
			sequence.add_child(tune(WitsAction.new(), {duration = 99.0}))
			brains.append(agent(-1 + nth, 2, sequence))
			brains[-1].db.target = target
		await ticks(10)
		brains.map(func(it): it.start())
		await ticks(150)
		for nth in 3:
			var spot := flat(brains[nth].db.spot)
			check(spot.distance_to(flat(brains[nth - 1].db.spot)) > 0.7, kind)
			check(spot.distance_to(flat(brains[nth].get_parent())) < 1.0, kind)


func test_a_place_is_free_again_when_its_agent_is_gone():
	await build("grid 2D")
	var queries := [WitsQuery.new(), WitsQuery.new()]
	for nth in 2:
		agent(0, nth, queries[nth], {around = "Vector2(0, 160)", prefer = "-abs(it.y - 160)"})
	check_equal(queries[0].find(), at(0, 5))
	check_equal(queries[0].find(), at(0, 5), "its own claim is no obstacle")
	check(queries[1].find() != at(0, 5))
	queries[0].get_parent().get_parent().free()
	check_equal(queries[1].find(), at(0, 5))


func test_the_recipes_of_the_manual_flank_flee_and_snipe():
	await build("grid 2D")
	var query := WitsQuery.new()
	agent(0, 8, query).db.target = body(-4, 8)
	await ticks(2)
	var flank := "behind(target, it) - walk(it) / 1000"
	tune(query, {around = "target", filter = "sees(it, target)", prefer = flank})
	check_near(flat(query.find()), Vector2(-5.25, 8), 0.1)
	tune(query, {around = "", filter = "walk(it) < walk(target, it)"})
	query.prefer = "distance(target, it)"
	check(flat(query.find()).x > 9)
	tune(query, {filter = "sees(it, target) and distance(it, target) > 200", prefer = "-walk(it)"})
	check_near(flat(query.find()), Vector2(2.5, 8), 0.1)


func test_it_picks_among_the_nodes_of_a_group():
	for kind in ["grid 2D", "navmesh 3D"]:
		await build(kind)
		var foes := [body(6, 0), body(-4, 0), body(0, 9), body(0, -12)]
		for nth in foes.size():
			foes[nth].add_to_group("foes")
			foes[nth].process_priority = nth
		var settings := {group = "foes", filter = "sees(it)", prefer = "-it.process_priority"}
		var queries := [WitsQuery.new(), WitsQuery.new()]
		var fsm := agent(0, 0, queries[0], settings)
		fsm.get_parent().add_to_group("foes")
		agent(0, 1, queries[1], settings).get_parent()
		await ticks(10)
		check_equal(queries[0].find_all(), foes.slice(1))
		queries[0].radius = 10 * metre
		check_equal(queries[0].find_all(), foes.slice(1, 3))
		fsm.get_parent().remove_from_group("foes")
		check_equal([queries[0].find(), queries[1].find()], [foes[1], foes[1]])
		queries[1].share_nodes = false
		check_equal(queries[1].find(), foes[2])
		queries[0].key = "target"
		fsm.start()
		await ticks(2)
		check_equal(fsm.db.target, foes[1])
		foes[1].free()
		await ticks(2)
		check_equal(fsm.db.target, foes[2], "a freed pick is not kept")


func test_with_nothing_to_find_its_gate_is_shut_until_there_is():
	await build("grid 2D")
	var selector := WitsSelector.new()
	var query: WitsQuery = add(tune(WitsQuery.new(), {group = "coins", key = "coin"}), selector)
	var idle: WitsAction = add(tune(WitsAction.new(), {name = "Idle", duration = 99.0}), selector)
	var fsm := agent(0, 0, selector)
	var exits := []
	idle.exited.connect(exits.append.bind(1))
	fsm.start()
	await ticks(40)
	check(query.find() == null and query.find_all().is_empty() and fsm.is_in_state("Idle"))
	check_equal(exits, [])
	body(1, 1).add_to_group("coins")
	await until(func(): return fsm.db.has("coin"), 0.6)


func test_a_large_query_is_spread_over_ticks_and_finds_the_same():
	await build("grid 2D")
	var sequence := WitsSequence.new()
	sequence.add_child(WitsAction.new())
	var query: WitsQuery = add(tune(WitsQuery.new(), HIDE), sequence)
	tune(query, {spacing = 6.0, prefer = "walk(it)"})
	var fsm := agent(0, 1, sequence)
	fsm.db.target = body(-4, 0)
	await ticks(2)
	var results := []
	sequence.finished.connect(results.append)
	fsm.start()
	await ticks(1)
	check(not fsm.db.has("spot"))
	await until(func(): return fsm.db.has("spot"), 1.0)
	check_equal([results[0], fsm.db.spot], [true, query.find()])


func test_mistakes_get_one_error():
	await build("grid 2D")
	var query := WitsQuery.new()
	var fsm := agent(0, 0, query, {filter = "sees(it"})
	fsm.start()
	await ticks(40)
	check_error("filter, column 5")
	tune(query, {filter = "", radius = 1000.0, spacing = 1.0})
	check(query._get_warnings()[0].contains("10000 places"))
	await ticks(40)
	check_error("10000 places")
	fsm.stop()
	tune(query, {spacing = 0.0, around = "metre"})
	check_equal(query.find(), null)
	check_error("around", "no place")
	query.around = "nobody"
	check_equal(query.find(), null)


func test_the_debug_drawing_shows_every_score():
	await build("grid 2D")
	add(Camera2D.new(), level)
	var drawing: WitsDebugDraw = add(WitsDebugDraw.new(), level)
	var query := WitsQuery.new()
	agent(0, 1, query, HIDE).db.target = body(-4, 0)
	await ticks(3)
	var count := query.find_all().size()
	var best = query.find()
	await ticks(2)
	var points := {score = [], pick = []}
	for mark in drawing._get_drawing():
		points.get(mark.name, []).append_array(mark.get("points", []))
	check_equal([points.score.size(), points.pick], [count, [best]])
	drawing.show_queries = false
	await ticks(2)
	check(not drawing._get_drawing().any(func(mark): return mark.name == "score"))
