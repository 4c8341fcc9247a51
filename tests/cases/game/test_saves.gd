extends "game_case.gd"
## Saving in the middle of a fight, and loading into a fresh arena.

var _real_path := SaveGame.path


func _init():
	SaveGame.path = "user://test_save_%d.dat" % OS.get_process_id()


func clean_up():
	DirAccess.remove_absolute(SaveGame.path)
	SaveGame.path = _real_path


func load_game():
	arena.restarted.connect(func(next): arena = next)
	arena.load_game()
	player = arena.player
	wounds = []
	player.hit_sensor.hit_received.connect(
		func(attacker, damage, _at, _way): wounds.append({"attacker": attacker, "damage": damage})
	)


func snapshot() -> Dictionary:
	var seen := {}
	for fighter in arena.get_node("Actors").get_children():
		if fighter is Fighter:
			seen[fighter.name] = [fighter.position, fighter.health]
		if fighter is Npc:
			seen[fighter.name].append(fighter.brain.get_active_path())
			seen[fighter.name].append(String(fighter.target.name) if fighter.target else "")
	return seen


func test_a_raider_goes_on_with_its_turn_and_another_with_its_rest():
	await open_arena(Vector3(18, 0, 11.5), ["Raider1", "Raider2"])
	await until(func(): return wounds.size() > 0, 4, "a first blow")
	var names := ["Raider1", "Raider2"]
	if wounds[0].attacker.name != "Raider1":
		names.reverse()
	await enters(actor(names[1]), "CloseIn", 3)
	var rest = actor(names[0]).rest.time_left
	player.health = 60.0
	arena.save_game()
	var saved := snapshot()
	await wait(1)
	load_game()
	check_equal(snapshot(), saved)
	check_near(actor(names[0]).rest.time_left, rest, 0.05)
	await until(func(): return wounds.size() > 0, 2, "the second blow")
	check_equal(wounds[0].attacker, actor(names[1]))


func test_the_warlord_keeps_its_phase_and_its_bomb_still_lands():
	await open_arena(Vector3(16, 3, -22), ["Warlord1"])
	hit(actor("Warlord1"), 400)
	await until(func(): return actor("Bomb") != null, 12, "a bomb")
	await wait(0.4)
	arena.save_game()
	load_game()
	var states := record_states(actor("Warlord1"))
	await until(func(): return wounds.size() > 0, 0.75, "the blast")
	await wait(2)
	check_state(actor("Warlord1"), "Phase3")
	check("Roar" not in states)


func test_the_sapper_goes_on_with_its_plan():
	await open_arena(Vector3(-7, 0, -12), ["Sapper1"])
	player.position = Vector3(-3, 3, -24)
	await enters(actor("Sapper1"), "LightFuse", 4)
	arena.save_game()
	load_game()
	var states := record_states(actor("Sapper1"))
	await enters(actor("Sapper1"), "Throw", 4)
	check("TakeKeg" not in states and "TakePick" not in states, str(states))


func test_a_guard_keeps_chasing_a_player_whom_it_would_not_notice_anew():
	await open_arena(Vector3(1, 0, 3), ["Guard2"])
	actor("Guard2").get_node("Sight").close_radius = 9.0
	await enters(actor("Guard2"), "Chase", 2)
	player.position = Vector3(8, 0, 3)
	await ticks(2)
	arena.save_game()
	load_game()
	await wait(0.5)
	check_state(actor("Guard2"), "Chase")


func test_what_was_broken_opened_and_ordered_stays_so():
	await open_arena(Vector3(-20, 0, 10), ["Companion", "Grunt6"])
	for path in ["Actors/Pot1", "Level/Supplies/Rack/Stand"]:
		WitsHitSensor3D.deliver_hit(arena.get_node(path), player, 10, Vector3.ZERO)
	hit(actor("Grunt6"), 100)
	arena.get_node("Level/Gate").toggle()
	arena.get_node("Party").send_to(Vector3(-3, 0, 3))
	await wait(0.3)
	await press("save_game")
	arena.restarted.connect(func(next): arena = next)
	await press("load_game")
	check_equal(arena.round_number, 3)
	await wait(4)
	for gone in ["Pot1", "Grunt6", "Grunt1"]:
		check(actor(gone) == null, gone)
	check_equal(get_tree().get_node_count_in_group("hearts"), 1)
	check_equal(arena.get_node("Hud/%Enemies").text, "1")
	check(not arena.get_node("Level/Supplies/Rack").enabled)
	grid = arena.get_node("Level/NavGrid")
	check(grid.get_walking_distance(Vector3(0, 0, 3), Vector3(0, 0, -3)) < 7, "the gate is open")
	check_near(actor("Companion").position, Vector3(-3, 0, 3), 0.6)


func test_a_save_that_cannot_be_read_leaves_the_round_as_it_is():
	await open_arena(Vector3(-20, 0, 10))
	FileAccess.open(SaveGame.path, FileAccess.WRITE).store_var("no save")
	await press("load_game")
	check(arena.is_inside_tree())
	check_equal(arena.get_node("Hud/%CaptionTitle").text, "Not loaded")


func test_every_fight_of_the_whole_arena_loads_as_it_was_saved():
	var everyone: Node = load("res://game/arena.tscn").instantiate()
	var names := everyone.get_node("Actors").get_children().map(func(n): return String(n.name))
	everyone.free()
	await open_arena(Vector3(-17, 0, 8), names)
	for place in [Vector3(0, 0, 4), Vector3(16, 0, -3), Vector3(-1, 0, -12), Vector3(12, 3, -25)]:
		player.position = place
		player.heal(100)
		actor("Companion").position = place + Vector3.LEFT * 1.5
		await wait(2.3)
		player.health = 100.0
		arena.save_game()
		var saved := snapshot()
		load_game()
		var loaded := snapshot()
		for fighter in saved:
			check_equal(loaded.get(fighter), saved[fighter], fighter)
		await wait(0.3)
