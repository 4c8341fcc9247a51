extends "course_case.gd"
## Character bodies on kerbs, stairs, ramps and lifts.


func test_every_shape_walks_stairs_up_and_down_on_the_floor_at_any_tick_rate():
	add_strip(-4, 0, 0)
	for step in 8:
		add_strip(step * 0.3, 6, (step + 1) * 0.2)
	await bake()
	for rate in [30, 60, 120]:
		Engine.physics_ticks_per_second = rate
		for shape in [CapsuleShape3D.new(), CylinderShape3D.new(), BoxShape3D.new()]:
			var mover := add_guard(Vector3(-3, 0, -1), {}, shape)
			var what := "%s at %d" % [shape.get_class(), rate]
			mover.hold()
			await run_for(0.2)
			for goal in [Vector3(4.5, 1.6, 1), Vector3(-3, 0, -1)]:
				var count := 0
				var in_air := 0
				mover.move_to(goal)
				while not mover.is_finished() and count < rate * 5:
					await get_tree().physics_frame
					count += 1
					in_air += int(not mover.get_parent().is_on_floor())
				check_near(feet_of(mover), goal, 0.3, what)
				check(count < rate * 2.3, "%s took %d ticks" % [what, count])
				check_equal(in_air, 0, what + ": ticks in the air")
			check_equal(signals_of(mover), ["arrived", "arrived"], what)
			mover.get_parent().free()


func test_it_climbs_what_step_height_allows_and_nothing_higher():
	for case in [[0.24, 0.25, true], [0.3, 0.25, false], [0.45, 0.5, true], [0.2, 0.0, false]]:
		for speed in [0.7, 8.0]:
			start_level()
			add_strip(-4, 0, 0)
			add_strip(0, 4, case[0])
			var settings := {step_height = case[1], speed = speed, navigation = 3}
			var mover := add_guard(Vector3(-1, 0, 0), settings)
			var is_up := await travel(mover, Vector3(1, case[0], 0.5), 3.5)
			check_equal(is_up, case[2], "%s at speed %s" % [case, speed])


func test_it_stands_still_on_a_stair():
	add_strip(-4, 0, 0)
	for step in 8:
		add_strip(step * 0.3, 6, (step + 1) * 0.22)
	for x in [0.6, 0.7, 0.8]:
		var mover := add_guard(Vector3(-1, 0, 0), {navigation = 3, stop_distance = 0.01})
		await travel(mover, Vector3(x, 0.6, 0))
		mover.hold()
		var place := feet_of(mover)
		await run_for(1)
		check(place.y > 0.4 and mover.get_parent().is_on_floor())
		check_near(feet_of(mover), place, 0.03)
		mover.get_parent().free()


func test_it_climbs_neither_a_steep_slope_nor_another_character():
	add_strip(-4, 9, 0)
	add_ramp(Vector2(0, 0), Vector2(1.5, 3))
	var mover := add_guard(Vector3(-2, 0, 0), {navigation = 3})
	await travel(mover, Vector3(5, 0, 0), 2)
	check(feet_of(mover).y < 0.1, "at %s" % feet_of(mover))
	add_block(Rect2(5, -2, 1, 4), 0.2, 0.2, "CharacterBody3D")
	mover = add_guard(Vector3(8, 0, 0), {navigation = 3, keep_apart = false})
	await travel(mover, Vector3(4, 0, 0), 2)
	check(feet_of(mover).x > 6, "at %s" % feet_of(mover))


func test_it_gets_onto_a_ramp_from_the_side_and_runs_down_it_without_hopping():
	add_block(Rect2(-12, -8, 24, 16), 0)
	add_strip(0, 6, 3, 0.2)
	add_ramp(Vector2(-6, 0), Vector2(0, 3))
	await bake()
	Engine.physics_ticks_per_second = 30
	var mover := add_guard(Vector3(3, 0, 5), {speed = 9.0})
	await check_trip(mover, Vector3(3, 3, 0))
	await check_trip(mover, Vector3(-10, 0, 0))
	check_equal(signals_of(mover), ["arrived", "arrived"])


func test_it_climbs_a_kerb_on_a_nav_grid():
	add_strip(-5, 5, 0, 0.2)
	add_strip(0, 5, 0.2, 0.2)
	add(WitsNavGrid3D.new(), region)
	await check_trip(add_guard(Vector3(-3, 0, 0)), Vector3(3, 0.2, 0))


func test_a_standing_body_falls_and_rides_a_lift_under_an_order_or_idle_gravity():
	var lift := add_block(Rect2(-9, -9, 18, 18), 0, 1, "AnimatableBody3D")
	var lost: Node3D = add(Node3D.new())
	var movers := []
	for index in 4:
		movers.append(add_guard(Vector3(index * 2, 0.01, 0), {navigation = 3, stop_distance = 9.0}))
	movers[0].hold()
	movers[1].follow(movers[0].get_parent())
	movers[2].idle_gravity = true
	movers[3].follow(lost)
	await ticks(10)
	lost.process_mode = PROCESS_MODE_DISABLED
	var left_alone := add_guard(Vector3(20, 0, 0))
	for speed in [2.0, -1.0]:
		for i in 60:
			await get_tree().physics_frame
			lift.position.y += speed / 60
		for mover in movers:
			check_near(feet_of(mover).y, lift.position.y + 0.5, 0.1)
	lift.free()
	await run_for(1.5)
	check(movers.all(func(mover): return feet_of(mover).y < -5))
	check_equal(feet_of(left_alone).y, 0.0)


func test_a_push_upward_throws_it_in_an_arc_without_an_order():
	add_strip(-4, 12, 0)
	var mover := add_guard(Vector3.ZERO)
	mover.push(Vector3(3, 4.9, 0))
	await run_for(0.5)
	check_near(feet_of(mover), Vector3(1.5, 1.22, 0), 0.12)
	await run_for(1.5)
	check_near(feet_of(mover), Vector3(3.45, 0, 0), 0.2)
	check_equal(signals_of(mover), ["landed"])
	check_near(mover.get_parent().velocity, Vector3.ZERO)
