extends "../legs/level_case.gd"
## With always_slide off, a character body skips move_and_slide() where nothing is near.

var _floor: Node


func test_it_walks_the_same_way_with_few_slides():
	_build_plain()
	var ways := []
	for always_slide in [true, false]:
		var mover := _add_body(0, 0, always_slide)
		var body := mover.get_parent()
		# Each slide notes how fast it went, so one without a slide keeps an older speed.
		mover.acceleration = 1.0 * unit
		await ticks(5)
		mover.move_to(at(15, 5))
		var way := {slides = 0}
		for i in 180:
			var before = body.get_real_velocity()
			await ticks()
			way.slides += int(body.get_real_velocity() != before)
		way.end = spot(body)
		ways.append(way)
		check_near(body.velocity, mover.get_velocity(), 0.01 * unit)
		check(not is_3d or body.is_on_floor() and absf(body.position.y) < 0.01)
		body.free()
	check_near(ways[1].end, ways[0].end, 0.01)
	check(ways[0].slides > 170 and ways[1].slides < 30, str(ways))


func test_a_thin_wall_that_no_map_knows_still_stops_it():
	_build_plain()
	add_box(Rect2(6, -15, 0.05, 30))
	for speed in [2.0, 12.0, 40.0]:
		var mover := _add_body(0, 0)
		mover.speed = speed * unit
		mover.move_to(at(15, 0))
		for i in 240:
			await ticks()
			check(place_of(mover).x < 5.62, "at a speed of %d" % speed)
		check(place_of(mover).x > 5.5)
		mover.get_parent().free()


func test_a_thin_wall_that_appears_before_it_is_not_passed():
	_build_plain()
	for moment in 12:
		var mover := _add_body(0, 0)
		mover.move_to(at(15, 0))
		await ticks(30 + moment)
		var line := place_of(mover).x + 0.42
		var wall := add_box(Rect2(line, -15, 0.05, 30))
		await ticks(30)
		check_near(place_of(mover).x, line - 0.4, 0.05, "moment %d" % moment)
		wall.free()
		mover.get_parent().free()


func test_it_does_not_walk_into_the_player_who_comes_at_it():
	_build_plain()
	var player := add_character(9, 0)
	var mover := _add_body(0, 0)
	mover.follow(player)
	for i in 150:
		player.velocity = at(-5, 0)
		player.move_and_slide()
		await ticks()
		check(place_of(mover).distance_to(spot(player)) > 0.7)


func test_a_body_that_is_put_beside_a_wall_slides_at_once():
	_build_plain()
	add_box(Rect2(6, 8, 0.05, 8))
	var mover := _add_body(0, 0)
	mover.move_to(at(15, 12))
	await ticks(20)
	mover.get_parent().position = at(5.55, 12)
	await ticks(10)
	check(place_of(mover).x < 5.62)


func test_bodies_that_meet_keep_apart_and_arrive():
	_build_plain()
	var movers := []
	for i in 12:
		var start := Vector2.from_angle(i * TAU / 12) * 6
		movers.append(_add_body(start.x, start.y))
		movers[i].move_to(at(-start.x, -start.y))
	var closest := INF
	for i in 900:
		await ticks()
		for a in movers.size():
			for b in a:
				closest = minf(closest, place_of(movers[a]).distance_to(place_of(movers[b])))
	check(closest > 0.7, str(closest))
	check(movers.all(func(mover): return mover.has_arrived()))


func test_it_walks_over_a_step_falls_off_an_edge_and_rides_a_lift():
	if not is_3d:
		check(true, "a top-down level has no heights")
		return
	_build_plain()
	add_box(Rect2(4, -5, 6, 10), level, 0.0, 0.2)
	var mover := _add_body(0, 0)
	var body := mover.get_parent()
	mover.move_to(at(30, 0))
	for stretch in [[7, 0.2], [12, 0.0]]:
		await until(func(): return body.position.x > stretch[0], 5)
		check_near(body.position.y, stretch[1], 0.02)
	await until(func(): return body.position.x > 22, 5)
	check(body.position.y < -0.3, "it has fallen")

	var lift := AnimatableBody3D.new()
	add(_floor.get_child(0).duplicate(), lift)
	lift.position = Vector3(100, -0.5, 0)
	add(lift)
	var rider := _add_body(100, 0)
	rider.idle_gravity = true
	await ticks(30)
	for i in 120:
		await get_tree().physics_frame
		lift.position.y += 1 / 60.0
	check_near(rider.get_parent().position.y, 2.0, 0.1)


func _build_plain():
	level = add(make("Node"))
	if is_3d:
		_floor = add_box(Rect2(-20, -20, 40, 40), level, -1.0, 0.0)


func _add_body(x: float, y: float, always_slide := false) -> Node:
	var mover := add_mover(add_character(x, y))
	mover.always_slide = always_slide
	return mover
