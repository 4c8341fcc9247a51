extends "game_case.gd"

const FAR_AWAY := Vector3(-23, 0, 13)


func test_it_patrols_the_stops_of_its_route_in_order():
	await open_arena(FAR_AWAY)
	var route = arena.get_node("Level/Routes/Inner")
	var guard = spawn("guard", Vector3(-2, 0, 5), Vector3.RIGHT, {"route": route})
	await ticks(2)
	var states := record_states(guard)
	for stop in route.get_children() + [route.get_child(0)]:
		await until(func(): return guard.position.distance_to(stop.position) < 0.5, 6, stop.name)
	check_equal(states, [])
	check_state(guard, "Patrol")


func test_it_sees_only_what_is_in_its_cone_and_not_behind_a_wall():
	await open_arena(Vector3(-7, 0, 9))
	var guard = spawn_sentry(Vector3(-3, 0, 9), Vector3.LEFT)
	for hidden in [Vector3(-7, 0, 9), Vector3(-3, 0, 6), Vector3(2, 0, 6)]:
		player.position = hidden
		await wait(1)
		check_equal(guard.target, null)
	player.position = Vector3(-3, 0, 4)
	guard.face(player.position)
	await enters(guard, "Chase", 1)
	await enters(guard, "Attack", 2)
	await until(func(): return wounds.size() > 0, 1, "a hit")
	check_equal(wounds[0].damage, 15)


func test_it_paths_around_the_fountain_that_it_sees_over():
	await open_arena(Vector3(-0.5, 0, 13))
	var guard = spawn_sentry(Vector3(-0.5, 0, 5))
	var widest := [0.0]
	var has_hit := func():
		widest[0] = maxf(widest[0], absf(guard.position.x + 0.5))
		return wounds.size() > 0
	await until(has_hit, 5, "a hit")
	check(widest[0] > 1.4)


func test_it_searches_where_it_last_saw_the_player_then_returns_to_its_post():
	var last_seen := Vector3(3, 0, 3)
	await open_arena(last_seen)
	var guard = spawn("guard", Vector3(-4, 0, 3), Vector3.RIGHT)
	guard.get_node("Sight").close_radius = 8.0
	await enters(guard, "Chase", 1)
	player.position = FAR_AWAY
	await until(func(): return guard.position.distance_to(last_seen) < 1.0, 3, "the last place")
	check_state(guard, "Search")
	await until(func(): return guard.position.distance_to(last_seen) > 2, 4, "looking around")
	check_state(guard, "Search")
	await enters(guard, "Patrol", 10)
	await until(func(): return guard.position.distance_to(Vector3(-4, 0, 3)) < 2, 8, "its post")


func test_it_investigates_a_broken_pot_then_goes_back_to_its_route():
	await open_arena(FAR_AWAY)
	var route = arena.get_node("Level/Routes/Inner")
	var guard = spawn("guard", Vector3(-2, 0, 4.8), Vector3.RIGHT, {"route": route})
	var pot = arena.get_node("Actors/Pot3")
	var noise = pot.position
	WitsHitSensor3D.deliver_hit(pot, player, 10, noise)
	await enters(guard, "Search", 0.2)
	await until(func(): return guard.position.distance_to(noise) < 1.5, 4, "reaching the pot")
	await enters(guard, "Patrol", 10)
	var stop = route.get_child(0).position
	await until(func(): return guard.position.distance_to(stop) < 0.5, 8, "the route")


func test_it_turns_on_a_hit_from_behind_and_strikes_back():
	await open_arena(Vector3(-2, 0, 3))
	var guard = spawn_sentry(Vector3(0, 0, 3), Vector3.RIGHT)
	await wait(1)
	check_equal(guard.target, null)
	hit(guard)
	await ticks(2)
	check(guard.forward().dot(Vector3.LEFT) > 0.9, "it faces the attacker")
	await until(func(): return wounds.size() > 0, 2, "a blow in return")
	check_equal(guard.health, guard.max_health - 10)


func test_it_alerts_the_guards_nearby_after_a_moment():
	await open_arena(Vector3(-7, 0, 3))
	var watch = {"squad": arena.get_node("Watch")}
	var witness = spawn_sentry(Vector3(-1, 0, 3), Vector3.LEFT, watch)
	var near = spawn_sentry(Vector3(6, 0, 6), Vector3.RIGHT, watch)
	var far = spawn_sentry(Vector3(18, 0, 4), Vector3.RIGHT, watch)
	await enters(witness, "Chase", 1)
	await wait(0.3)
	check_equal(near.target, null)
	await until(func(): return near.target == player, 0.5, "the alert")
	await until(func(): return gap(near, player) < 4, 5, "coming to help")
	check_equal(far.target, null)


func test_the_second_guard_goes_round_and_strikes_from_behind():
	await open_arena(Vector3(-18, 0, 10))
	player.knockback = 0.0
	player.hit_sensor.invulnerability_time = 0.0
	player.face(player.position + Vector3.RIGHT)
	var first = spawn_sentry(Vector3(-14.5, 0, 10), Vector3.LEFT)
	var second = spawn_sentry(Vector3(-12, 0, 9), Vector3.LEFT)
	await until(func(): return wounds.any(func(w): return w.attacker == second), 6, "its hit")
	check(first.position.x > player.position.x + 1, "the first is in front")
	check(second.position.x < player.position.x - 1, "the second is behind")


func test_guards_who_lose_the_player_search_in_different_places():
	await open_arena(Vector3(0, 0, 3))
	var watch = {"squad": arena.get_node("Watch")}
	var guards = [-6, -7.5].map(
		func(x): return spawn_sentry(Vector3(x, 0, 3), Vector3.RIGHT, watch)
	)
	await until(func(): return guards.all(func(guard): return guard.target), 2, "both see it")
	player.position = FAR_AWAY
	for guard in guards:
		await enters(guard, "Search", 2)
	await until(func(): return gap(guards[0], guards[1]) > 4, 7, "splitting up")
	for guard in guards:
		check_state(guard, "Search")
