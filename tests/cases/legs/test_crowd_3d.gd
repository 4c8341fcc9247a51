extends "level_case.gd"
## Many movers at once. test_crowd_2d.gd runs the same in 2D.


func least_gap(movers: Array) -> float:
	var gap := INF
	for a in movers.size():
		for b in a:
			gap = minf(gap, place_of(movers[a]).distance_to(place_of(movers[b])))
	return gap


func test_two_who_meet_head_on_pass_each_other():
	var movers := [add_walker(0, 0), add_walker(6, 0)]
	movers[0].move_to(at(6, 0))
	movers[1].move_to(at(0, 0))
	var gap := INF
	for i in 120:
		await ticks()
		gap = minf(gap, least_gap(movers))
	check(gap > 0.75, "they came within %s" % gap)
	check(movers[0].has_arrived() and movers[1].has_arrived())


func test_it_walks_around_one_who_stands_unless_that_one_is_ignored():
	var movers := [add_walker(0, 0), add_walker(3, 0)]
	for keep_apart in [true, false]:
		movers[0].get_parent().position = at(0, 0)
		movers[1].keep_apart = keep_apart
		movers[0].move_to(at(6, 0))
		var gap := INF
		for i in 120:
			await ticks()
			gap = minf(gap, least_gap(movers))
		check_equal(gap > 0.75, keep_apart)
		check(movers[0].has_arrived())
	check_equal(place_of(movers[1]), Vector2(3, 0))


func test_a_group_sent_to_one_point_all_hear_that_they_arrived():
	await bake(ROOMS)
	var movers := range(12).map(func(_i): return add_walker(2, 2))
	for mover in movers:
		mover.move_to(at(9.5, 3))
	await ticks(600)
	for mover in movers:
		check_equal(mover.get_meta("signals"), ["arrived"])
		check(mover.get_status() in [mover.STATUS_ARRIVED, mover.STATUS_CROWDED])
	check(least_gap(movers) > 0.6, "two stand within %s" % least_gap(movers))


func test_a_group_sent_to_one_point_on_every_tick_hears_it_about_once():
	var movers := range(8).map(func(i): return add_walker(0, i))
	for i in 400:
		for mover in movers:
			mover.move_to(at(6 + i * 0.0001, 3))
		await ticks()
	for mover in movers:
		check(mover.get_meta("signals").size() in [1, 2, 3], str(mover.get_meta("signals")))


func test_a_pack_follows_through_a_door_and_comes_to_rest():
	await bake(ROOMS)
	var target := add_marker(10, 2)
	var movers := range(25).map(func(i): return add_walker(1.5 + i % 5, 1.5 + i * 0.2))
	for mover in movers:
		mover.stop_distance = unit
		mover.follow(target)
	var room := INF
	for i in 600:
		await ticks()
		for mover in movers:
			room = minf(room, room_at(ROOMS, place_of(mover)))
	check(room > 0.35, "one came within %s of a wall" % room)
	check(least_gap(movers) > 0.6, "two stand within %s" % least_gap(movers))
	for mover in movers:
		check(place_of(mover).x > 4 and "stuck" not in mover.get_meta("signals"))
	check(movers.filter(func(mover): return mover.is_moving()).size() <= 2)


func test_character_bodies_that_wait_at_their_target_let_another_through():
	await bake(["#########", "#...#...#", "#.......#", "#...#...#", "#########"])
	var waiting := add_mover(add_character(4.5, 2.5))
	waiting.follow(add_marker(4.5, 2.5))
	var mover := add_mover(add_character(1.5, 2.5))
	mover.move_to(at(7.5, 1.5))
	await until_status(mover, mover.STATUS_ARRIVED)


func test_a_character_body_finds_its_way_around_a_row_of_idle_ones():
	if is_3d:
		add_box(Rect2(-5, -10, 20, 20), self, -1.0, 0.0)
	for i in 4:
		add_mover(add_character(3, i - 1.5))
	var mover := add_mover(add_character(0, 0))
	mover.move_to(at(6, 0))
	await until(mover.has_arrived, 30)


func test_character_bodies_that_collide_swap_rooms_through_one_door():
	await bake(ROOMS)
	var movers := []
	for i in 8:
		var x := 3.0 if i % 2 else 10.0
		movers.append(add_mover(add_character(x, 1.6 + i * 0.65)))
		# At the far wall: a row of those who have arrived would shut in one who is behind it.
		movers[-1].move_to(at(11.5 if i % 2 else 1.5, 1.6 + i * 0.65))
	await until(func(): return movers.all(func(mover): return mover.has_arrived()), 60)
