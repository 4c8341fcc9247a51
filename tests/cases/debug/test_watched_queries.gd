extends "res://cases/decisions/yard.gd"
## Showing a query's candidates does not change its search.


class Prey:
	extends Node2D
	var reads := 0
	var worth: float:
		get:
			reads += 1
			return position.y


func test_a_watched_search_ends_in_the_same_tick_with_the_same_pick_and_shows_every_score():
	var runs := []
	for is_watched in [false, true]:
		await build("grid 2D")
		var settings := {filter = "not sees(target, it)", prefer = "-walk(it)", key = "spot"}
		var query := WitsQuery.new()
		var fsm := agent(0, 1, query, settings.merged({radius = 400.0, spacing = 10.0}))
		fsm.db.target = body(-4, 0)
		await ticks(3)
		WitsDebugDraw._set_traced(fsm, is_watched)
		fsm.start()
		var count := 0
		while not fsm.db.has("spot") and count < 100:
			await ticks(1)
			count += 1
		runs.append([count, fsm.db.spot])
		if is_watched:
			var shown: Dictionary = WitsDebugDraw._get_trace(fsm, 0).query
			check_equal(shown.passed[0], fsm.db.spot)
			check(not WitsDebugDraw._get_trace(fsm, shown.number).has("query"), "it is sent once")
			check_equal(shown.passed.size(), query.find_all().size())
	check_equal(runs[1], runs[0])


func test_a_watched_search_calls_no_getter_more_often():
	var runs := []
	for is_watched in [false, true]:
		await build("grid 2D")
		var herd := []
		for y in 5:
			herd.append(add(tune(Prey.new(), {position = at(1, y)}), level))
			herd[-1].add_to_group("prey")
		var query := WitsQuery.new()
		var fsm := agent(0, 1, query, {group = "prey", prefer = "it.worth", key = "meal"})
		WitsDebugDraw._set_traced(fsm, is_watched)
		check_equal(query.find(), herd[-1])
		runs.append(herd.map(func(prey): return prey.reads))
		if is_watched:
			var scores := Array(WitsDebugDraw._get_trace(fsm, 0).query.scores)
			check_equal(scores, [128.0, 96.0, 64.0, 32.0, 0.0])
	check_equal(runs[1], runs[0])
