extends "game_case.gd"
## The player, the gate and the menus, driven through the input map.

const MEADOW := Vector3(-20, 0, 10)


func test_every_move_has_a_key_and_a_gamepad_control():
	var moves := ["move_left", "move_right", "move_up", "move_down", "slash", "dash"]
	for action in moves + ["pause", "show_thoughts", "order"]:
		var classes := InputMap.action_get_events(action).map(func(e): return e.get_class())
		check("InputEventKey" in classes and "InputEventJoypadButton" in classes, action)


func test_a_stick_moves_the_player():
	await open_arena(MEADOW)
	for tilt in [1.0, 0.0]:
		var event := InputEventJoypadMotion.new()
		event.axis = JOY_AXIS_LEFT_X
		event.axis_value = tilt
		Input.parse_input_event(event)
		await wait(0.5)
	check_near(player.position, MEADOW + Vector3.RIGHT * player.speed * 0.5, 0.25)


func test_a_dash_is_quick_and_untouchable_but_stops_at_a_wall():
	await open_arena(MEADOW)
	player.face(MEADOW + Vector3.RIGHT)
	await press("dash")
	check(not player.hit_sensor.register_hit(null, 10, MEADOW))
	await wait(0.7)
	check_near(player.position.x - MEADOW.x, 3.8, 0.4)
	player.position = Vector3(-11.5, 0, 14.5)
	await press("dash")
	await wait(0.3)
	check(player.position.x < -10.8)
	check(player.hit_sensor.register_hit(null, 10, MEADOW))


func test_a_combo_deals_ten_ten_and_twenty():
	await open_arena(MEADOW)
	var guard = spawn_sentry(MEADOW + Vector3.RIGHT * 1.5)
	var healths := []
	guard.health_changed.connect(func(health, _most): healths.append(health))
	await ticks(2)
	for i in 3:
		await press("slash")
		await wait(0.3)
	check_equal(healths, [70.0, 60.0, 40.0])


func test_a_slash_does_not_reach_through_a_wall():
	await open_arena(Vector3(-5.95, 0, 9))
	var guard = spawn_sentry(Vector3(-4.05, 0, 9))
	await ticks(2)
	player.slash(guard.position)
	await wait(0.2)
	check_equal(guard.health, guard.max_health)


func test_a_pot_holds_a_heart_that_heals():
	await open_arena(Vector3(-24.5, 0, 15.7))
	player.hit_sensor.register_hit(null, 30, player.position)
	player.slash(arena.get_node("Actors/Pot1").position)
	await wait(0.3)
	player.position = Vector3(-25.5, 0, 15.5)
	await ticks(5)
	check_equal(player.health, player.max_health - 10)


func test_the_lever_opens_the_gate_and_changes_both_kinds_of_path():
	await open_arena(Vector3(4.6, 0, 2.6))
	var ends := [Vector3(0, 0, 3), Vector3(0, 0, -3)]
	var map = arena.get_world_3d().navigation_map
	for is_open in [false, true, false]:
		await until(
			func():
				var path = NavigationServer3D.map_get_path(map, ends[0], ends[1], true)
				return path.size() > 1 and Array(path).all(func(p): return p.x < 3) == is_open,
			20,
			"the navmesh path, open: %s" % is_open
		)
		check_equal(grid.get_walking_distance(ends[0], ends[1]) < 7, is_open)
		player.slash(arena.get_node("Level/SouthLever").position)
		await wait(1.5)


func test_an_enemy_takes_the_short_way_once_the_gate_opens():
	await open_arena(Vector3(0, 0, -2))
	var grunt = spawn("grunt", Vector3(0, 0, 2))
	await wait(0.8)
	check(grunt.position.x > 2, "it sets out on the long way")
	arena.get_node("Level/Gate").toggle()
	await until(func(): return wounds.size() > 0, 3, "a hit")


func test_the_gate_does_not_shut_on_anybody():
	await open_arena(Vector3(0, 0, 3))
	var gate = arena.get_node("Level/Gate")
	gate.toggle()
	player.position = Vector3.ZERO
	await wait(1.5)
	gate.toggle()
	check(gate.is_open)


func test_the_game_starts_on_its_menu():
	arena = add(load("res://game/arena.tscn").instantiate())
	await ticks(2)
	check(get_tree().paused and arena.get_node("Menu").visible)
	await press("ui_accept")
	check(not get_tree().paused and not arena.get_node("Menu").visible)


func test_pause_freezes_the_fight():
	await open_arena(MEADOW)
	var grunt = spawn("grunt", Vector3(-15, 0, 10))
	await wait(0.2)
	await press("pause")
	var frozen = grunt.position
	await wait(3)
	check_equal([grunt.position, wounds], [frozen, []])
	await press("pause")
	await until(func(): return wounds.size() > 0, 3, "a hit")


func test_the_last_kill_wins():
	await open_arena(MEADOW)
	var results := []
	arena.ended.connect(results.append)
	hit(arena.get_node("Actors/Guard4"), 1000)
	await wait(2)
	check_equal(results, [true])
	check_equal(arena.get_node("Menu/%Title").text, "Victory")


func test_death_loses_and_restart_brings_a_fresh_round():
	await open_arena(MEADOW)
	var results := []
	arena.ended.connect(results.append)
	arena.restarted.connect(func(next): arena = next)
	player.hit_sensor.register_hit(null, player.health, MEADOW)
	await wait(2)
	check_equal(results, [false])
	check(get_tree().paused)
	await press("ui_accept")
	await ticks(2)
	check_equal([arena.round_number, arena.player.health, get_tree().paused], [3, 100.0, false])
	check_equal(get_tree().get_node_count_in_group("enemies"), 21)


func test_one_key_shows_what_the_ai_thinks():
	await open_arena(MEADOW)
	for is_showing in [true, false]:
		await press("show_thoughts")
		check_equal(arena.get_node("Level/Camp/Rings").visible, is_showing)
		check_equal(arena.get_node("Thoughts").enabled, is_showing)
