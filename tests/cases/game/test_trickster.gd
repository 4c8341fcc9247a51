extends "game_case.gd"

const THRONE := Vector3(-7, 0, -13)
const OPEN_FLOOR := Vector3(-6.5, 0, -3.0)

var used := []


func open_keep(player_at: Vector3):
	await open_arena(player_at)
	for trick in arena.get_node("Level/Tricks").get_children():
		trick.used.connect(func(_user): used.append(String(trick.name)))
	return spawn("trickster", THRONE)


func test_it_hurls_a_barrel_at_a_player_in_the_open():
	var trickster = await open_keep(OPEN_FLOOR)
	await enters(trickster, "UseObject", 1)
	await until(func(): return wounds.size() > 0, 5, "a blast")
	check(used[0].begins_with("Barrel"), str(used))
	check_equal(wounds[0].damage, 25)
	check(not arena.get_node("Level/Tricks/" + used[0]).is_available(), "the barrel is spent")


func test_it_springs_the_trap_that_the_player_stands_on():
	await open_keep(Vector3(-0.7, 0, -7))
	await until(func(): return wounds.size() > 0, 4, "the spikes")
	check_equal(used[0], "Trap1")
	check_equal(wounds[0].damage, 20)


func test_when_wounded_it_rings_the_alarm_which_brings_a_guard():
	var trickster = await open_keep(OPEN_FLOOR)
	var guard = arena.get_node("Actors/Guard4")
	hit(trickster)
	await until(func(): return used.size() > 0, 6, "a use")
	check_equal(used[0], "Alarm")
	await enters(guard, "Search", 0.2)
	await until(func(): return guard.position.x > -16, 5, "the guard coming into the keep")


func test_a_hit_interrupts_a_use():
	var trickster = await open_keep(OPEN_FLOOR)
	var started := []
	for trick in arena.get_node("Level/Tricks").get_children():
		trick.use_started.connect(func(_user): started.append(trick))
	await until(func(): return started.size() > 0, 4, "a use starting")
	hit(trickster)
	await wait(0.8)
	check_equal(used, [])
	check(started[0].is_available())


func test_it_uses_a_new_kind_of_object_unchanged():
	await open_arena(OPEN_FLOOR)
	var gong := WitsSmartObject3D.new()
	gong.tags = ["trick"]
	gong.score = 9.0
	gong.position = Vector3(-14, 0, -12)
	gong.used.connect(func(user): used.append(user.position))
	add(gong, arena)
	spawn("trickster", THRONE)
	await until(func(): return used.size() > 0, 5, "the use")
	check_near(used[0], gong.position, 0.6)


func test_it_walks_on_the_navmesh_and_not_on_the_grid():
	await open_arena(OPEN_FLOOR)
	var level = arena.get_node("Level")
	level.enabled = false
	await wait(0.5)
	var trickster = spawn("trickster", THRONE)
	await wait(2)
	check_near(trickster.position, THRONE, 0.01, "without a navmesh")
	level.enabled = true
	await until(func(): return trickster.position.distance_to(THRONE) > 3, 4, "walking")
