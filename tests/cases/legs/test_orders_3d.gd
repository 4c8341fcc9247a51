extends "level_case.gd"
## The result of an order, holding and waypoints. test_orders_2d.gd runs the same in 2D.

const SEALED := ["#########", "#...#...#", "#...#...#", "#...#...#", "#########"]


func results_of(mover: Node) -> Array:
	var results := []
	mover.finished.connect(func(success): results.append(success))
	return results


func test_each_order_has_one_result():
	await bake(SEALED)
	var mover := add_walker(1.5, 1.5)
	var results := results_of(mover)
	check(mover.is_finished())
	mover.move_to(at(3, 3))
	check(not mover.is_finished())
	mover.move_to(at(7, 2))
	check_equal(results, [false], "inside the call that replaces it")
	await until_status(mover, mover.STATUS_NO_PATH)
	check_equal([results, mover.is_finished()], [[false, false], true])
	mover.move_to(at(2, 2))
	await until(mover.has_arrived, 3)
	mover.stop()
	check_equal(results, [false, false, true])
	mover.move_to(at(3, 3))
	mover.stop()
	await ticks(3)
	check_equal(results, [false, false, true, false])


func test_a_follower_finishes_at_its_first_arrival_and_goes_on():
	var mover := add_walker(0, 0)
	var results := results_of(mover)
	var target := add_marker(1, 0)
	mover.follow(target)
	await until(mover.has_arrived, 2)
	target.position = at(3, 0)
	await until(func(): return mover.get_meta("signals").size() == 2, 2)
	target.free()
	await ticks(2)
	check_equal(results, [true])
	target = add_marker(9, 0)
	mover.follow(target)
	await ticks(2)
	target.free()
	await ticks(2)
	check_equal(results, [true, false])


func test_an_order_from_a_handler_of_arrived_leaves_the_last_a_success():
	var mover := add_walker(0, 0)
	var results := results_of(mover)
	mover.arrived.connect(mover.move_to.bind(at(0, 0)), CONNECT_ONE_SHOT)
	mover.move_to(at(1, 0))
	await until(func(): return results.size() == 2, 2)
	check_equal(results, [true, true])


func test_a_repeated_order_finishes_once_and_again_for_a_script_that_awaits_it():
	var mover := add_walker(0, 0)
	var results := results_of(mover)
	for i in 40:
		mover.move_to(at(1, 0))
		await ticks()
	check_equal(results, [true])
	mover.move_to(at(1, 0))
	check_equal(await mover.finished, true)
	check_equal(mover.get_meta("signals"), ["arrived"])


func test_a_handler_that_answers_every_result_with_an_order_gets_a_warning():
	var mover := add_walker(0, 0)
	mover.finished.connect(func(_success): mover.move_to(-mover.get_target_position()))
	mover.move_to(at(9, 0))
	mover.move_to(at(0, 9))
	check_warning("finished", "is_finished()")
	await ticks(5)
	check(mover.is_moving())


func test_it_holds_until_it_is_stopped():
	var mover := add_walker(0, 0)
	var results := results_of(mover)
	mover.move_to(at(9, 0))
	await ticks(10)
	var place := place_of(mover)
	for i in 10:
		mover.hold()
		await ticks()
	check_equal([place_of(mover), mover.get_status()], [place, mover.STATUS_HOLDING])
	check_equal([results, mover.is_finished()], [[false], false])
	mover.stop()
	check_equal([results, mover.get_status()], [[false, false], mover.STATUS_IDLE])


func test_it_passes_its_waypoints_without_slowing_down():
	await bake(ROOMS)
	var mover := add_walker(2, 5)
	mover.acceleration = 20 * unit
	var results := results_of(mover)
	var points := [Vector2(4, 5), Vector2(8, 5), Vector2(11, 5)]
	var passed := []
	mover.waypoint_reached.connect(func(): passed.append(place_of(mover)))
	for point in points:
		mover.queue_move_to(at(point.x, point.y))
	var slowest := INF
	while not mover.is_finished():
		await ticks()
		if place_of(mover).x > 3 and place_of(mover).x < 10:
			slowest = minf(slowest, mover.get_velocity().length() / unit)
	check(slowest > 3.9, "it slowed to %s" % slowest)
	check_equal([results, mover.get_meta("signals"), passed.size()], [[true], ["arrived"], 3])
	for index in passed.size():
		check_near(passed[index], points[index], 0.3)


func test_another_order_drops_the_waypoints():
	var mover := add_walker(0, 0)
	var results := results_of(mover)
	mover.move_to(at(1, 0))
	mover.queue_move_to(at(5, 0))
	mover.move_to(at(1, 0))
	await ticks(60)
	check_equal(results, [false, true])
	check_near(place_of(mover), Vector2(1, 0), 0.21)
