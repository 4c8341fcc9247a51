extends "../decisions/yard.gd"
## A crowd's queries take turns.


func test_many_queries_are_spread_over_ticks_and_none_starves():
	await build("grid 2D")
	var answered := {}
	var brains := []
	for i in 120:
		var query := WitsQuery.new()
		brains.append(
			agent(
				-12 + i % 12,
				2 + floori(i / 12.0),
				query,
				{prefer = "-walk(it)", repeat = 0, search_interval = 0.0}
			)
		)
		query.finished.connect(func(_success): answered[i] = answered.get(i, 0) + 1)
	await ticks(5)
	for brain in brains:
		brain.start()
	await ticks()
	check(answered.size() < 60, str(answered.size()))
	await until(func(): return brains.all(func(it): return it.get_value("spot") != null), 1.5)
