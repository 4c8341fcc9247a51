extends "game_case.gd"

const FRONT := Vector3(16, 0, -3)
const START := Vector3(19, 0, -11)


func is_in_cover(archer) -> bool:
	var cover = WitsCoverPoint3D.get_claimed_by(archer)
	return cover != null and cover.position.distance_to(archer.position) < 0.4


func test_it_takes_cover_peeks_fires_and_hides_again():
	await open_arena(FRONT)
	var archer = spawn("archer", START)
	var states := record_states(archer)
	await until(is_in_cover.bind(archer), 3, "reaching cover")
	check(is_wall_between(archer, player))
	await enters(archer, "Fire", 4)
	check(not is_wall_between(archer, player))
	await until(func(): return wounds.size() > 0, 2, "an arrow's hit")
	check_equal([wounds[0].attacker, wounds[0].damage], [archer, 10.0])
	check(gap(archer, player) > 5)
	check_equal(states.slice(0, 5), ["TakeCover", "Hide", "Peek", "Fire", "TakeCover"])


func test_its_arrow_takes_time_to_fly_and_can_be_sidestepped():
	await open_arena(FRONT)
	var archer = spawn("archer", START)
	await enters(archer, "Fire", 6)
	await enters(archer, "TakeCover", 1)
	var arrow: WeakRef = weakref(arena.get_node("Actors/Arrow"))
	await ticks(5)
	check(arrow.get_ref().position.distance_to(player.position) > 2)
	player.position.x += 1.5
	await until(func(): return arrow.get_ref() == null, 1.5, "the arrow ending")
	check_equal(wounds, [])


func test_an_arrow_still_hits_after_its_archer_is_freed():
	await open_arena(FRONT)
	var archer = spawn("archer", START)
	await enters(archer, "Fire", 6)
	await enters(archer, "TakeCover", 1)
	archer.free()
	await until(func(): return wounds.size() > 0, 1, "the hit")


func test_it_moves_to_other_cover_when_flanked():
	await open_arena(FRONT)
	var archer = spawn("archer", START)
	archer.get_node("Brain/TakeCover/Hide").duration = 100.0
	await until(is_in_cover.bind(archer), 3, "reaching cover")
	var first = archer.position
	player.position = Vector3(13, 0, -15.5)
	await ticks()
	check(not is_wall_between(archer, player), "it is flanked")
	await wait(0.3)
	await until(is_in_cover.bind(archer), 4, "reaching new cover")
	check(archer.position.distance_to(first) > 1)
	check(is_wall_between(archer, player))


func test_it_keeps_its_distance():
	await open_arena(Vector3(16, 0, -7.5))
	var archer = spawn("archer", Vector3(14, 0, -7.5))
	await enters(archer, "Retreat", 0.5)
	await wait(1.2)
	check(gap(archer, player) > 6)


func test_it_looks_for_a_hidden_target_where_it_last_saw_it():
	await open_arena(FRONT)
	var archer = spawn("archer", START)
	await until(is_in_cover.bind(archer), 3, "reaching cover")
	player.position = Vector3(0, 0, 3)
	await enters(archer, "Peek", 2)
	await ticks(2)
	check_near(archer.mover.get_target_position(), FRONT, 0.1)
	await enters(archer, "Idle", 4)


func test_a_panel_of_the_hud_fades_while_an_archer_is_behind_it():
	await open_arena(Vector3(16, 0, -1.5))
	var caption = arena.get_node("Hud/Screen/Captions/Caption")
	var camera = arena.get_node("CameraRig/Camera")
	await wait(0.3)
	check_equal(caption.self_modulate.a, 1.0)
	var middle = caption.get_global_rect().get_center()
	var behind = Plane(Vector3.UP, 1).intersects_ray(
		camera.project_ray_origin(middle), camera.project_ray_normal(middle)
	)
	var archer = spawn("archer", behind + Vector3.DOWN)
	archer.brain.stop()
	await wait(0.4)
	check(caption.self_modulate.a < 0.3)
	check_equal(arena.get_node("Hud/Screen/Keys").self_modulate.a, 1.0, "the other panels")
	archer.free()
	await wait(0.4)
	check_equal(caption.self_modulate.a, 1.0)
