extends "game_case.gd"


func test_it_waits_until_the_player_is_in_range_then_rushes_in_and_swings():
	await open_arena(Vector3(-23, 0, 10))
	var grunt = spawn("grunt", Vector3(-15, 0, 10), Vector3.RIGHT)
	await wait(1)
	check_state(grunt, "Idle")
	check_near(grunt.position, Vector3(-15, 0, 10))
	player.position.x = -20.5
	await until(func(): return wounds.size() > 0, 2, "a hit, though its back was turned")
	check_equal(wounds[0].attacker, grunt)
	check_equal(player.health, player.max_health - 8)
	check(gap(grunt, player) < 2.0)


func test_it_senses_through_a_wall_and_walks_around_it():
	await open_arena(Vector3(-7, 0, 9))
	var grunt = spawn("grunt", Vector3(-3, 0, 9))
	check(is_wall_between(grunt, player))
	await until(func(): return wounds.size() > 0, 5, "a hit")
	check(grunt.position.x < -5.5, "it is on the player's side")


func test_it_gives_up_on_a_player_who_gets_away():
	await open_arena(Vector3(-20, 0, 10))
	var grunt = spawn("grunt", Vector3(-15, 0, 10))
	await enters(grunt, "Chase", 1)
	player.position = Vector3(0, 0, 3)
	await enters(grunt, "Idle", 1)


func test_an_attack_is_telegraphed_and_misses_a_player_who_steps_away():
	await open_arena(Vector3(-20, 0, 10))
	var grunt = spawn("grunt", Vector3(-18, 0, 10))
	await enters(grunt, "Attack", 1)
	await wait(0.3)
	check(grunt.get_node("Blade/Telegraph").visible)
	player.position.x -= 1.0
	await enters(grunt, "Chase", 2)
	check_equal(wounds, [])


func test_a_hit_cancels_its_swing_and_knocks_it_back():
	await open_arena(Vector3(-20, 0, 10))
	var grunt = spawn("grunt", Vector3(-18, 0, 10))
	await enters(grunt, "Attack", 1)
	await wait(0.3)
	var before = gap(grunt, player)
	hit(grunt)
	check_state(grunt, "Hurt")
	check(not grunt.get_node("Blade/Telegraph").visible)
	check(grunt.get_node("HealthBar").visible)
	check(grunt.get_node("Model/Rig/Torso/Chest").material_overlay != null, "it flashes")
	await wait(0.22)
	check(gap(grunt, player) > before + 0.5)
	check_equal(wounds, [])


func test_every_kind_of_enemy_attacks_a_hero_who_is_not_the_player():
	await open_arena(Vector3(-23, 0, 13), ["Companion"])
	var victim = actor("Companion")
	arena.get_node("Party").stop()
	victim.brain.stop()
	var attackers := []
	victim.hit_sensor.hit_received.connect(func(by, _damage, _at, _way): attackers.append(by))
	var places := {
		"grunt": Vector3(16, 0, -3),
		"guard": Vector3(16, 0, -3),
		"archer": Vector3(16, 0, -3),
		"raider": Vector3(20.5, 0, 11),
		"trickster": Vector3(-0.7, 0, -7),
		"sapper": Vector3(-3, 3, -24),
		"warlord": Vector3(16, 3, -22),
	}
	for kind in places:
		attackers.clear()
		victim.position = places[kind]
		victim.heal(100)
		var camp = {"camp": arena.get_node("Level/Camp")} if kind == "raider" else {}
		var enemy = spawn(kind, victim.position + Vector3.FORWARD * 5, Vector3.BACK, camp)
		await until(func(): return attackers.size() > 0, 10, "a hit by the " + kind)
		enemy.free()
	check_equal(wounds, [])
