extends "game_case.gd"

const MEADOW := Vector3(-20, 0, 10)

var companion
var party


func open_with_companion(player_at := MEADOW):
	await open_arena(player_at, ["Companion"])
	companion = actor("Companion")
	party = arena.get_node("Party")
	player.max_health = 100.0
	player.heal(0)


func test_it_follows_the_player_round_a_wall_and_up_the_stairs():
	await open_with_companion(Vector3(8, 0, -9))
	await walk_through([Vector3(-2, 0, -8), Vector3(-7, 0, -13), Vector3(-7, 3, -24.5)])
	await until(func(): return gap(companion, player) < 3, 2, "catching up")
	check(companion.position.y > 2.5)


func test_it_fights_an_enemy_near_the_player_and_comes_back():
	await open_with_companion()
	var grunt = spawn("grunt", MEADOW + Vector3(-4, 0, 3), Vector3.BACK, {"max_health": 10.0})
	grunt.brain.stop()
	await until(func(): return grunt.health == 0, 5, "two blows")
	await enters(companion, "Follow", 2)
	await until(func(): return gap(companion, player) < 3, 2, "coming back")


func test_it_leaves_a_fight_to_heal_a_deep_wound_but_not_a_scratch():
	await open_with_companion()
	var guard = spawn_sentry(MEADOW + Vector3(-4, 0, 3))
	guard.brain.stop()
	await enters(companion, "Fight", 1)
	player.health = 70.0
	await wait(3)
	check_equal(player.health, 70.0)
	player.health = 40.0
	await until(func(): return player.health == 65.0, 4, "the healing")
	await enters(companion, "Fight", 1)


func test_it_heals_a_scratch_when_there_is_nothing_to_fight():
	await open_with_companion()
	player.health = 70.0
	await until(func(): return player.health == 95.0, 2, "the healing")


func test_it_goes_where_it_is_sent_past_an_enemy_and_stays_until_it_is_called():
	await open_with_companion()
	var spot := Vector3(-3, 0, 3)
	var grunt = spawn("grunt", Vector3(-14, 0, 11))
	grunt.brain.stop()
	party.send_to(spot)
	await until(func(): return companion.position.distance_to(spot) < 0.6, 5, "getting there")
	check_equal(grunt.health, grunt.max_health)
	grunt.free()
	await wait(2)
	check_near(companion.position, spot, 0.6)
	await press("order")
	await until(func(): return gap(companion, player) < 3, 6, "coming back")
	await press("order")
	await until(func(): return companion.position.x > player.position.x + 4, 4, "going ahead")


func test_it_falls_is_left_alone_and_gets_up_again():
	await open_with_companion()
	hit(companion, 1000)
	check_state(companion, "Down")
	var grunt = spawn("grunt", companion.position + Vector3(-5, 0, 3))
	await wait(1)
	check_equal(grunt.target, null)
	await enters(companion, "Live", 10)
	check_equal([companion.health, grunt.target], [25.0, companion])


func test_the_key_sends_it_to_the_floor_under_the_pointer():
	await open_with_companion(Vector3(-7, 0, -12))
	var spot := Vector3(-12, 3, -20)
	var camera = arena.get_node("CameraRig/Camera")
	# A run without a window has no pointer to move, so the camera moves the spot under it.
	arena.get_node("CameraRig").set_physics_process(false)
	var pointer := get_viewport().get_mouse_position()
	camera.global_position = spot - camera.project_ray_normal(pointer) * 20
	for pressed in [true, false]:
		var key := InputEventKey.new()
		key.physical_keycode = KEY_E
		key.pressed = pressed
		Input.parse_input_event(key)
		await ticks()
	await until(func(): return companion.position.distance_to(spot) < 0.6, 6, "getting up there")
