extends "recipe_case.gd"


func test_guards_patrol_and_overlook_a_thief_in_the_dark():
	await open("stealth")
	await steer(node("Thief"), [_at(9.5, 14)])
	for guard in group("guards"):
		for point in guard.route.points:
			await until(func(): return guard.position.distance_to(point) < 12.0, 25.0, guard.name)
			check_equal(_doing(guard), "Patrol")


func test_a_stone_draws_a_guard_off_its_route_and_it_goes_back():
	await open("stealth")
	var guard = node("HallGuard")
	await click(_at(3, 9))
	await until(func(): return guard.position.distance_to(_at(3, 9)) < 40.0, 6.0)
	check_equal(_doing(guard), "Check")
	await until(func(): return _doing(guard) == "Patrol", 4.0)


func test_a_stone_in_a_wall_is_heard_and_forgotten():
	await open("stealth")
	await click(_at(5, 10))
	await until(func(): return _doing(node("HallGuard")) == "Check", 0.2)
	await until(func(): return _doing(node("HallGuard")) == "Patrol", 10.0)


func test_a_guard_stares_chases_calls_another_and_catches_a_thief_who_stands():
	await _be_seen()
	await until(func(): return _doing(node("StoreGuard")) == "Chase", 1.0, "the alarm")
	check_equal(_doing(node("VaultGuard")), "Patrol", "too far to hear it:")
	await until(func(): return ending() == "Caught", 5.0)


func test_guards_who_lose_the_thief_search_and_then_patrol_again():
	await _be_seen()
	await ticks(45)
	node("Thief").position = _at(30, 1)
	await until(func(): return _doing(node("HallGuard")) == "Search", 1.0)
	await until(func(): return _doing(node("StoreGuard")) == "Search", 2.0)
	var calm := func(): return group("guards").all(func(guard): return _doing(guard) == "Patrol")
	await until(calm, 16.0, "all patrol again")


func test_a_second_stone_turns_a_guard_who_is_looking_at_the_first():
	await open("stealth")
	var guard = node("HallGuard")
	await click(_at(3, 9))
	await until(func(): return guard.position.distance_to(_at(3, 9)) < 26.0, 6.0)
	await ticks(30)
	await click(_at(1, 10))
	await until(func(): return guard.position.distance_to(_at(1, 10)) < 30.0, 2.0)


func test_a_thief_who_waits_in_the_shadows_gets_the_crown_past_the_guards():
	tick_limit = 60 * 240
	await open("stealth")
	var thief = node("Thief")
	await steer(thief, [_at(9.5, 14)])
	# Each leg starts some ticks after a guard has come to a corner of its route.
	for leg in [
		["Hall", 0, 60, [_at(13, 14), _at(14, 12), _at(17, 12), _at(17, 14)]],
		["Vault", 0, 0, [_at(17, 12), _at(20, 12), _at(20, 14)]],
		["Vault", 3, 0, [_at(29, 14), _at(30, 12)]],
		["Vault", 2, 60, [_at(30, 6), _at(26.5, 6), _at(26.5, 4), _at(28, 2), _at(28.5, 4)]],
		["Vault", 2, 60, [_at(26.5, 4), _at(26.5, 6), _at(30, 6), _at(30, 12)]],
		["Vault", 0, 0, [_at(29, 14), _at(20, 14)]],
		["Hall", 3, 0, [_at(20, 12), _at(17, 12), _at(17, 14)]],
		["Hall", 3, 0, [_at(17, 12), _at(14, 12), _at(13, 14), _at(9.5, 14)]],
		["Hall", 1, 0, [_at(1, 14)]],
	]:
		var guard = node(leg[0] + "Guard")
		await until(func(): return guard.position.distance_to(guard.route.points[leg[1]]) < 8, 30.0)
		await ticks(leg[2])
		await steer(thief, leg[3])
	check_equal(ending(), "You got away with it")


func _be_seen():
	await open("stealth")
	var guard = node("HallGuard")
	await steer(node("Thief"), [_at(6, 14), _at(6, 12)])
	await until(func(): return _doing(guard) == "Stare", 20.0)
	await until(func(): return _doing(guard) == "Chase", 3.0)


func _doing(guard) -> String:
	return guard.get_node("Brain").get_active_path().get_slice("/", 1)


func _at(x: float, y: float) -> Vector2:
	return Vector2(x * 36 + 18, y * 36 + 90)
