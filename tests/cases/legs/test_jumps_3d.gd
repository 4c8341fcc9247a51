extends "course_case.gd"
## Character bodies that jump across links, and that find their own jumps and drops.

const JUMPER := {jump_height = 1.2, max_drop = 3.0}


func add_gap(width: float, rise := 0.0):
	add_strip(-6, 0, 0)
	add_strip(width, width + 6, rise)


func check_refusal(mover: WitsMover3D, goal: Vector3, what := ""):
	var height := feet_of(mover).y
	await travel(mover, goal)
	await run_for(0.5)
	check_equal(signals_of(mover), ["path_failed"], what)
	check_near(feet_of(mover).y, height, 0.05, what)


func test_a_link_over_a_gap_is_jumped_both_ways_with_default_settings():
	add_gap(3, 0.8)
	add_link(Vector3(-0.8, 0.2, 0), Vector3(3.8, 1, 0))
	await bake()
	var mover := add_guard(Vector3(-4, 0, 1))
	await check_trip(mover, Vector3(7, 0.8, 0))
	await check_trip(mover, Vector3(-4, 0, 0))
	check_equal(signals_of(mover), ["jumped", "landed", "arrived", "jumped", "landed", "arrived"])


func test_a_link_with_floor_under_it_is_walked():
	add_strip(-6, 0, 0)
	add_block(Rect2(0, -0.4, 3, 0.8), 0)
	add_strip(3, 9, 0)
	add_link(Vector3(-0.8, 0.2, 0), Vector3(3.8, 0.2, 0))
	await bake()
	var mover := add_guard(Vector3(-4, 0, 0))
	await check_trip(mover, Vector3(7, 0, 0))
	check_equal(signals_of(mover), ["arrived"])


func test_a_link_that_is_too_long_or_too_high_for_it_is_never_tried():
	for case in [[6.0, 0.0], [1.0, 2.0], [1.0, -5.0]]:
		start_level()
		add_gap(case[0], case[1])
		add_link(Vector3(-0.8, 0.2, 0), Vector3(case[0] + 0.8, case[1] + 0.2, 0))
		await bake()
		var goal := Vector3(case[0] + 3, case[1], 0)
		await check_refusal(add_guard(Vector3(-3, 0, 0), JUMPER), goal, str(case))


func test_it_finds_no_jump_without_jump_height_or_under_a_low_ceiling():
	add_gap(3)
	await bake()
	await check_refusal(add_guard(Vector3(-3, 0, -1)), Vector3(6, 0, 0))
	add_block(Rect2(-1, -9, 5, 18), 5.9, 4)
	await check_refusal(add_guard(Vector3(-3, 0, 1), JUMPER), Vector3(6, 0, 0), "ceiling")


func test_a_drop_is_one_way():
	add_gap(0, -2.5)
	await bake()
	var mover := add_guard(Vector3(-3, 0, 0), {max_drop = 3.0})
	await check_trip(mover, Vector3(4, -2.5, 0))
	check_equal(signals_of(mover), ["landed", "arrived"])
	signals_of(mover).clear()
	await check_refusal(mover, Vector3(-3, 0, 0))


func test_a_ledge_that_the_mesh_has_rounded_away_is_hopped_or_else_explained():
	add_strip(-6, 0, 0.03)
	add_strip(0, 6, 0.45)
	await bake()
	var mover := add_guard(Vector3(-3, 0.03, -1), JUMPER)
	await check_trip(mover, Vector3(3, 0.45, -1))
	check_equal(signals_of(mover), ["jumped", "landed", "arrived"])
	mover = add_guard(Vector3(-3, 0.03, 1))
	await travel(mover, Vector3(3, 0.45, 1), 5)
	check_equal(signals_of(mover), ["path_failed"])
	check_warning("0.42 m", "step_height")


func test_the_debug_drawing_shows_jumps_drops_and_refused_links():
	add_gap(2)
	add_strip(8, 14, -2.5)
	add_link(Vector3(9, -2.3, 1), Vector3(7, 0.2, 1)).bidirectional = false
	await bake()
	add(Camera3D.new()).look_at_from_position(Vector3(4, 9, 14), Vector3(4, 0, 0))
	var overlay: WitsDebugDraw = add(WitsDebugDraw.new())
	var mover := add_guard(Vector3(-3, 0, 0), JUMPER)
	await check_trip(mover, Vector3(12, -2.5, 0))
	await travel(mover, Vector3(-3, 0, 0))
	await ticks(2)
	var names := overlay._get_drawing().map(func(mark): return mark.name)
	for name in ["jumps", "drops", "refused_links"]:
		check(name in names, "%s in %s" % [name, names])


func test_it_jumps_a_fence_but_not_a_wall():
	for height in [0.7, 2.5]:
		start_level()
		add_strip(-6, 6, 0)
		add_strip(0, 0.2, height, height)
		await bake()
		var mover := add_guard(Vector3(-3, 0, 0), JUMPER)
		if height < 1:
			await check_trip(mover, Vector3(3, 0, 0))
		else:
			await check_refusal(mover, Vector3(3, 0, 0))


## Platforms in a row, with gaps, ledges, drops and stairs that the formulas of a throw allow both
## ways. Returns a place on the last one.
func add_course(random: RandomNumberGenerator, speed: float, height: float) -> Vector3:
	var end := Vector3.ZERO
	add_strip(-4, 0, 0)
	for platform in 6:
		var rise := random.randf_range(-height, height)
		var peak := height - absf(rise)
		var reach := speed * (sqrt(2 * height / 9.8) + sqrt(2 * peak / 9.8))
		match random.randi() % 4:
			0:
				for step in 4:
					end += Vector3(0.35, 0.18, 0)
					add_block(Rect2(end.x - 0.35, end.z - 2, 0.35, 4), end.y)
			1:
				end.y += rise
			_:
				end += Vector3(
					random.randf_range(0.3, 0.85) * reach, rise, random.randf_range(-1, 1)
				)
		var length := random.randf_range(2.5, 4)
		add_block(Rect2(end.x, end.z - 2, length, 4), end.y)
		end.x += length
	return end + Vector3.LEFT * 1.2


func test_generated_courses_are_finished_without_a_missed_jump_at_any_tick_rate():
	var random := RandomNumberGenerator.new()
	var count := maxi(6, OS.get_environment("WITS_COURSES").to_int())
	tick_limit *= count
	for course in count:
		random.seed = course
		start_level()
		Engine.physics_ticks_per_second = [30, 60, 120][course % 3]
		var settings := {speed = random.randf_range(3, 7), jump_height = random.randf_range(0.7, 2)}
		var goal := add_course(random, settings.speed, settings.jump_height)
		await bake()
		var shape: Shape3D = (
			[CapsuleShape3D, CapsuleShape3D, CylinderShape3D, BoxShape3D][course % 4].new()
		)
		var mover := add_guard(Vector3(-3, 0, 0), settings, shape)
		var what := "course %d" % course
		if await check_trip(mover, goal, what, 30):
			await check_trip(mover, Vector3(-3, 0, 0), what + " back", 30)
		var signals := signals_of(mover)
		check("landed" in signals and not "stuck" in signals, "%s: %s" % [what, signals])


func test_a_pack_follows_its_target_over_a_gap_and_down_a_drop():
	add_gap(2.5, 0.6)
	add_block(Rect2(8.5, -5, 10, 10), -1.8)
	await bake()
	var target: Node3D = add(Node3D.new())
	target.position = Vector3(14, -1.8, 0)
	var movers := []
	for index in 6:
		movers.append(add_guard(Vector3(-5 + index % 3, 0, -1 if index < 3 else 1), JUMPER))
		movers[-1].follow(target)
	var is_near := func(mover): return feet_of(mover).distance_to(target.position) < 2.5
	await until(func(): return movers.all(is_near), 15)
	check(movers.all(func(mover): return not "path_failed" in signals_of(mover)))


func test_two_crowds_jump_one_gap_from_both_sides():
	add_gap(2.5)
	add_link(Vector3(-0.8, 0.2, 0), Vector3(3.3, 0.2, 0))
	await bake()
	var movers := []
	for index in 8:
		var places := [Vector3(-4 + index / 4, 0, index % 4 / 2 * 2 - 1), Vector3.ZERO]
		places[1] = Vector3(2.5 - places[0].x, 0, places[0].z)
		movers.append(add_guard(places[index % 2]))
		movers[-1].move_to(places[1 - index % 2])
	await until(func(): return movers.all(func(it): return it.is_finished()), 20)
	await run_for(1.5)
	for index in 8:
		var feet := feet_of(movers[index])
		check(absf(feet.y) < 0.1 and (feet.x > 1) == (index % 2 == 0), "%d at %s" % [index, feet])
		check_equal(movers[index].get_parent().get_collision_exceptions(), [])


func test_one_that_is_knocked_off_plans_again_from_where_it_lands():
	add_block(Rect2(-12, -9, 26, 18), 0)
	add_strip(0, 12, 3, 0.2)
	add_ramp(Vector2(-8, 0), Vector2(0, 3))
	await bake()
	var mover := add_guard(Vector3(2, 3, 0))
	mover.move_to(Vector3(11, 3, 0))
	await run_for(0.5)
	mover.push(Vector3(0, 3, 6))
	await mover.landed
	check_near(feet_of(mover).y, 0.0, 0.05)
	await until(mover.is_finished, 15)
	check_near(feet_of(mover), Vector3(11, 3, 0), 0.3)
	check_equal(signals_of(mover), ["landed", "arrived"])


func test_a_jump_is_finished_after_stop_and_in_slow_motion():
	add_gap(3)
	await bake()
	Engine.time_scale = 0.3
	var mover := add_guard(Vector3(-2, 0, 0), JUMPER)
	mover.move_to(Vector3(7, 0, 0))
	await mover.jumped
	mover.stop()
	await run_for(5)
	check(feet_of(mover).x > 3 and absf(feet_of(mover).y) < 0.05, "at %s" % feet_of(mover))
	check_equal(signals_of(mover), ["jumped", "landed"])
	check_near(mover.get_parent().velocity, Vector3.ZERO)


func test_it_waits_while_the_player_is_in_the_way_of_a_jump():
	add_gap(3)
	add_link(Vector3(-0.8, 0.2, 0), Vector3(3.8, 0.2, 0))
	await bake()
	var player := add_block(Rect2(3, -2, 1, 4), 4, 4, "CharacterBody3D")
	var mover := add_guard(Vector3(-3, 0, 0), JUMPER)
	mover.move_to(Vector3(7, 0, 0))
	await run_for(4)
	check(not "jumped" in signals_of(mover))
	player.free()
	await until(mover.has_arrived, 12)


func test_in_manual_mode_the_game_takes_it_up_a_ladder_that_it_could_not_jump():
	add_gap(0, 5)
	add_link(Vector3(-0.8, 0.2, 0), Vector3(0.8, 5.2, 0))
	await bake()
	var mover := add_guard(Vector3(-3, 0, 0), JUMPER.merged({link_mode = WitsMover3D.LINK_MANUAL}))
	var climb := func(_from: Vector3, to: Vector3, _link: Node):
		await create_tween().tween_property(mover.get_parent(), "position", to, 3.0).finished
		mover.finish_link()
	mover.link_reached.connect(climb)
	await check_trip(mover, Vector3(4, 5, 0))
	check(not "stuck" in signals_of(mover) and not "jumped" in signals_of(mover))
