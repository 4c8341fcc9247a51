extends "side_case.gd"
## Real bodies on generated courses.


func test_every_edge_is_completed_at_30_ticks():
	await check_edges(30, [1, 2, 3, 4])


func test_every_edge_is_completed_at_60_ticks():
	await check_edges(60, [5, 6, 7, 8])


func test_every_edge_is_completed_at_120_ticks():
	await check_edges(120, [9, 10, 11, 12])


func test_every_reachable_goal_is_reached_at_30_ticks():
	await check_goals(30, [21, 22, 23, 24])


func test_every_reachable_goal_is_reached_at_60_ticks():
	await check_goals(60, [25, 26, 27, 28])


func test_every_reachable_goal_is_reached_at_120_ticks():
	await check_goals(120, [29, 30])


func test_every_edge_is_completed_by_fast_slow_and_round_kinds():
	for kind in [["ball", 400, 130], ["box", 300, 20], ["capsule", 50, 100]]:
		await build(Course.generate(kind[1], 36, 16))
		var scout := course.add_enemy(Vector2.ZERO, kind[0])
		scout.speed = kind[1]
		scout.jump_height = kind[2]
		var trips := []
		for edge in scout._get_edges():
			trips.append(begin_trip(edge.points[0], edge.points[-1], scout, kind[0]))
			trips[-1].name = "%s, %s" % [kind, edge.kind]
		await finish_trips(trips)


## Odd numbers get a box and even ones a capsule. Every other pair is made of static bodies.
func build_numbered(number: int) -> String:
	await build(Course.generate(number), number % 4 >= 2)
	return "box" if number % 2 else "capsule"


func check_edges(rate: int, numbers: Array):
	Engine.physics_ticks_per_second = rate
	for number in numbers:
		var form := await build_numbered(number)
		var scout := course.add_enemy(Vector2.ZERO, form)
		var trips := []
		for edge in scout._get_edges():
			trips.append(begin_trip(edge.points[0], edge.points[-1], scout, form))
			trips[-1].name = "course %d, %s, %s" % [number, form, edge.kind]
		check(trips.size() > 40, "course %d has only %d edges" % [number, trips.size()])
		await finish_trips(trips)


func check_goals(rate: int, numbers: Array):
	Engine.physics_ticks_per_second = rate
	for number in numbers:
		var form := await build_numbered(number)
		var tiles := course.standing_tiles()
		var scout := course.add_enemy(Vector2.ZERO, form)
		var trips := []
		for start in [tiles[tiles.size() / 3], tiles[-1]]:
			var sure := course.surely_reachable(start)
			for index in tiles.size():
				var from := Course.foot(start.x, start.y)
				var to := Course.foot(tiles[index].x, tiles[index].y)
				var title := "course %d, %s, %s to %s" % [number, form, start, tiles[index]]
				if is_inf(scout.query_distance(from, to)):
					check(not tiles[index] in sure, title + " has a way that it does not find")
				elif index % 3 == 0:
					trips.append(begin_trip(from, to, scout, form))
					trips[-1].name = title
		check(trips.size() > 10, "course %d has only %d goals" % [number, trips.size()])
		await finish_trips(trips)


func begin_trip(from: Vector2, to: Vector2, like: WitsMover2D, form: String) -> Dictionary:
	var mover := course.add_enemy(from, form)
	mover.speed = like.speed
	mover.jump_height = like.jump_height
	mover.keep_apart = false
	mover.stop_distance = 1.0
	mover.move_to(to)
	var length := mover.query_distance(from, to)
	return {"mover": mover, "from": from, "to": to, "heard": listen(mover), "length": length}


## A body that misses a jump goes a longer way than the one that it was told.
func finish_trips(trips: Array):
	var waiting := trips.duplicate()
	for trip in trips:
		trip.last = trip.from
		trip.walked = 0.0
	for tick in 40 * Engine.physics_ticks_per_second:
		await get_tree().physics_frame
		for trip in waiting:
			trip.walked += trip.last.distance_to(trip.mover.get_parent().position)
			trip.last = trip.mover.get_parent().position
		waiting = waiting.filter(func(trip): return not trip.mover.is_finished())
		if waiting.is_empty():
			break
	for trip in trips:
		var body: CharacterBody2D = trip.mover.get_parent()
		var has_arrived: bool = trip.mover.has_arrived() and body.is_on_floor()
		var is_there := (
			absf(body.position.x - trip.to.x) < 8 and absf(body.position.y - trip.to.y) < 8
		)
		var is_direct: bool = trip.walked < trip.length * 1.05 + 10 and not "stuck" in trip.heard
		var facts := [
			trip.name, trip.from, trip.to, body.position, trip.walked, trip.length, trip.heard
		]
		check(
			has_arrived and is_there and is_direct,
			"%s: %s to %s ends at %s after %d of %d: %s" % facts
		)
		check_equal(body.rotation, 0.0)
