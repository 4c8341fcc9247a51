extends "level_case.gd"
## How a mover turns, flips and pushes its parent. The 2D file runs the same.


func front_of(body: Node) -> Vector2:
	return spot(-body.global_basis.z if is_3d else body.global_transform.x * unit).normalized()


func add_floor():
	level = add(make("Node"))
	if is_3d:
		add_box(Rect2(-30, -30, 60, 60), level, -1.0, 0.0)


func test_it_strafes_with_its_front_to_a_node_and_looks_ahead_again_after_null():
	var mover := add_walker(0, 0)
	var body := mover.get_parent()
	var enemy := add_marker(0, 1000)
	mover.face(enemy)
	await ticks(30)
	check_near(front_of(body), Vector2.DOWN, 0.01, "without an order")
	mover.move_to(at(20, 0))
	await ticks(30)
	check_near(front_of(body), Vector2.DOWN, 0.01)
	# It looks down the screen and walks to the right of it, which is its own left.
	var leftward = Vector3.LEFT if is_3d else Vector2.UP
	check_near(mover.get_local_velocity(), leftward * 4 * unit, 0.05 * unit)
	mover.face(null)
	await ticks(30)
	check_near(front_of(body), Vector2.RIGHT, 0.01)
	var forward = Vector3.FORWARD if is_3d else Vector2.RIGHT
	check_near(mover.get_local_velocity(), forward * 4 * unit, 0.05 * unit)
	mover.face(enemy)
	enemy.free()
	await ticks(30)
	check_near(front_of(body), Vector2.RIGHT, 0.01, "after the node was freed")


func test_flip_mirrors_the_sprite_and_never_rotates_the_body():
	add_floor()
	var body := add_character(0, 0)
	var sprite: Node = add(make("Sprite"), body)
	var mover := add_mover(body)
	mover.facing_mode = mover.FACING_FLIP
	var flips := []
	for goal in [at(-2, 0), at(-1.95, 2), at(2, 2), at(0, 0)]:
		mover.move_to(goal)
		await mover.arrived
		flips.append(sprite.flip_h)
	check_equal(flips, [true, true, false, true])
	check_equal(body.transform, make_transform(body.position))
	mover.facing_mode = mover.FACING_NONE
	mover.move_to(at(-2, 2))
	await mover.arrived
	check(not sprite.flip_h)
	check_equal(body.transform, make_transform(body.position))


func make_transform(origin):
	return Transform3D(Basis(), origin) if is_3d else Transform2D(0, origin)


func test_art_that_faces_left_flips_on_the_way_right():
	var sprite: Node = add(make("Sprite"))
	var mover := add_mover(sprite)
	mover.facing_mode = mover.FACING_FLIP
	mover.facing_offset = 180
	mover.move_to(at(2, 0))
	await mover.arrived
	check(sprite.flip_h)


func test_the_walk_waits_for_a_slow_turn_and_is_not_stuck():
	var mover := add_walker(0, 0)
	var body := mover.get_parent()
	var behind := -front_of(body) * 3
	mover.turn_speed = 45
	mover.max_walk_angle = 30
	mover.move_to(at(behind.x, behind.y))
	var widest := 0.0
	for i in 360:
		var before := place_of(mover)
		await ticks()
		var step := place_of(mover) - before
		check_near(spot(mover.get_velocity()) / 60, step, 0.001)
		if step.length() > 0.001:
			widest = maxf(widest, absf(rad_to_deg(step.angle_to(front_of(body)))))
	check(widest > 20 and widest <= 30.1, "it walked %s degrees off its front" % widest)
	check_equal(mover.get_meta("signals"), ["arrived"])


func test_always_turn_steers_a_body_that_moves_itself():
	var mover := add_walker(0, 0)
	var body := mover.get_parent()
	var first := front_of(body)
	mover.move_parent = false
	mover.move_to(at(-3, 3))
	await ticks(10)
	check_equal(front_of(body), first)
	mover.always_turn = true
	for i in 200:
		if mover.is_moving():
			body.position += at(front_of(body).x, front_of(body).y) * 3.0 / 60
		await ticks()
	check_equal(mover.get_meta("signals"), ["arrived"])


func test_a_push_fades_needs_no_order_and_leaves_no_velocity():
	add_floor()
	var movers := [add_walker(0, 0), add_mover(add_character(0, 5))]
	for mover in movers:
		mover.push_time = 0.5
		mover.push(at(3, 0))
		mover.push(at(5, 0))
	await ticks(2)
	check(spot(movers[0].get_velocity()).x > 7)
	await ticks(60)
	for mover in movers:
		check_near(place_of(mover).x, 2.0, 0.15)
		check_equal(mover.get_velocity(), at(0, 0))
	check_near(movers[1].get_parent().velocity, at(0, 0))


func test_a_push_stops_at_walls_and_the_order_goes_on():
	await bake(ROOMS)
	for mover in [add_walker(4.5, 2), add_mover(add_character(4.5, 2))]:
		mover.keep_apart = false
		mover.move_to(at(2, 2))
		mover.push_time = 3.0
		mover.push(at(200, 0))
		var farthest := 0.0
		for i in 170:
			await ticks()
			farthest = maxf(farthest, place_of(mover).x)
		check(farthest > 5.0 and farthest < 5.7, "it got to %s" % farthest)
		await until_status(mover, mover.STATUS_ARRIVED)
		check_equal(mover.get_meta("signals"), ["arrived"])


func test_bad_pushes_and_targets_are_refused():
	var mover := add_walker(0, 0)
	mover.push(at(NAN, 0))
	check_error("velocity", "finite")
	mover.face("player")
	check_error("target", "String")
	await ticks(5)
	check_equal(place_of(mover), Vector2.ZERO)


func test_a_shape_that_is_off_the_origin_fits_through_a_door():
	await bake(["#########", "#...#...#", "#...#...#", "#.......#", "#...#...#", "#########"])
	for turn_speed in [0, 720]:
		var body := add_character(1.5, 1)
		body.get_child(0).position += at(0, 0.6)
		var mover := add_mover(body)
		mover.turn_speed = turn_speed
		mover.move_to(at(6.5, 1.5))
		await until_status(mover, mover.STATUS_ARRIVED, 4)
		check_near(spot(body.get_child(0) if turn_speed else body), Vector2(6.5, 1.5), 0.21)
		body.free()


func test_settings_that_can_have_no_effect_get_a_warning():
	var mover := add_walker(0, 0)
	for case in [["jump_height", 1.0, 0.0], ["idle_gravity", true, false], ["facing_mode", 1, 0]]:
		mover.set(case[0], case[1])
		var warnings: PackedStringArray = mover._get_warnings()
		check(warnings.size() == 1 and warnings[0].containsn(case[0]), str(warnings))
		mover.set(case[0], case[2])
	check_equal(mover._get_warnings().size(), 0)
