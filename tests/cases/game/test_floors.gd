extends "game_case.gd"
## The terrace, its stairs and its drops.


func test_the_player_climbs_the_stairs_and_drops_from_the_gap():
	await open_arena(Vector3(-7, 0, -14))
	await walk_through([Vector3(-7, 3, -24), Vector3(1.5, 3, -21)])
	check_near(player.position.y, 3.0, 0.05)
	await walk_through([Vector3(1.5, 0, -12)])
	await wait(0.3)
	check_near(player.position.y, 0.0, 0.05)


func test_an_enemy_takes_the_stairs_to_a_player_above_it():
	await open_arena(Vector3(-3, 3, -18))
	var grunt = spawn("grunt", Vector3(-4.5, 0, -14))
	var has_used_stairs := [false]
	var has_hit := func():
		if absf(grunt.position.y - 1.5) < 0.2:
			has_used_stairs[0] = absf(grunt.position.x + 7) < 2
		return wounds.size() > 0
	await until(has_hit, 7, "a hit")
	check(has_used_stairs[0])
	check_near(grunt.position.y, 3.0, 0.05)


func test_the_grunts_on_the_terrace_drop_on_a_player_below():
	await open_arena(Vector3(0, 0, -3), ["Grunt7", "Grunt8"])
	await wait(0.5)
	var grunts := [actor("Grunt7"), actor("Grunt8")]
	check(grunts.all(func(grunt): return grunt.position.y > 2.9))
	player.position = Vector3(0.5, 0, -11)
	await until(func(): return grunts.all(func(g): return g.position.y < 0.1), 2.5, "the drop")
	await until(func(): return wounds.size() > 0, 2, "a hit")


func test_the_warlord_follows_the_player_over_the_drop():
	await open_arena(Vector3(14, 3, -18))
	var warlord = spawn("warlord", Vector3(14, 3, -24))
	await enters(warlord, "Phase1", 1)
	await walk_through([Vector3(14, 0, -13.5)])
	await until(func(): return warlord.position.y < 0.1, 5, "the drop")
	check(warlord.position.x > 10)
	await until(func(): return wounds.size() > 0, 4, "a hit")
