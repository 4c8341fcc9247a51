extends "lesson_case.gd"


func test_guards_walk_their_routes_and_do_not_see_the_thief_on_the_stairs():
	await open("09_stealth")
	for title in ["Hall", "Vault", "Store"]:
		var guard = node(title + "Guard")
		for point in guard.route.points:
			await until(func(): return guard.position.distance_to(point) < 12.0, 16.0, title)
			check(guard.brain.is_in_state("Patrol"))


func test_a_guard_grows_aware_chases_searches_where_it_lost_the_thief_and_gives_up():
	var guard = await _be_noticed()
	var thief = node("Thief")
	check(guard.brain.is_in_state("Patrol"), "a glimpse is not enough")
	await until(guard.brain.is_in_state.bind("Chase"), 2.0)
	await walk(thief, [_at(1, 12), _at(1, 10), _at(3, 10)])
	await until(guard.brain.is_in_state.bind("Search"), 3.0)
	var spot = guard.eyes.get_last_known_position(thief)
	check(spot.distance_to(thief.position) > 20.0, "it does not know where the thief is")
	check_near(guard.mover.get_target_position(), spot, 1.0)
	await until(guard.brain.is_in_state.bind("Patrol"), 6.0)


func test_a_thief_who_stands_still_is_caught_and_starts_again():
	var guard = await _be_noticed()
	await until(func(): return status().begins_with("Caught"), 5.0)
	await ticks(30)
	check(guard.brain.is_in_state("Patrol"))
	check_near(node("Thief").position, node("Stairs").position, 1.0)


func test_the_gem_can_be_fetched_past_the_guards():
	await open("09_stealth")
	var way := [_at(3, 12.5), _at(7, 12), _at(17, 12), _at(17, 6), _at(16, 2)]
	await ticks(60)
	await walk(node("Thief"), way)
	check(lesson.has_gem)
	way.reverse()
	await walk(node("Thief"), way + [_at(1, 14)])
	check(status().begins_with("You got away"), status())


func _be_noticed():
	await open("09_stealth")
	var guard = node("HallGuard")
	await walk(node("Thief"), [_at(3, 12.5), _at(5, 12)])
	await until(func(): return guard.eyes.get_awareness(node("Thief")) > 0.0, 20.0)
	return guard


func _at(x: float, y: float) -> Vector2:
	return node("Tiles").position + Vector2(x + 0.5, y + 0.5) * 40.0
