extends "../legs/level_case.gd"
## Agents far from a WitsLod node act less often, and still do the same.


class Counter:
	extends Node
	var calls := 0
	var seconds := 0.0

	func physics_process(delta):
		calls += 1
		seconds += delta


func test_brains_think_less_often_with_distance_and_lose_no_time():
	_add_lod(0, 0, 10)
	var states := [5, 15, 30, 100].map(_add_thinker)
	check_equal(await _calls(states), [80, 40, 20, 10])
	for state in states:
		check_near(state.seconds, states[0].seconds, 9 / 60.0)


func test_the_nearest_node_counts_and_one_that_is_off_or_gone_does_not():
	var first := _add_lod(0, 0, 10)
	var second := _add_lod(100, 0, 1)
	var states := [0, 100].map(_add_thinker)
	check_equal(await _calls(states), [80, 80])
	second.enabled = false
	check_equal(await _calls(states), [80, 10])
	first.position = at(100, 0)
	check_equal(await _calls(states), [10, 80])
	first.free()
	check_equal(await _calls(states), [80, 80])


func test_a_node_in_another_world_slows_nobody():
	var other: SubViewport = add(SubViewport.new())
	other.own_world_3d = true
	_add_lod(0, 0, 1).reparent(other)
	check_equal(await _calls([_add_thinker(100)]), [80])


func test_a_longer_interval_of_its_own_stands():
	_add_lod(0, 0, 1)
	var state := _add_thinker(100)
	state.get_parent().update_interval = 20 / 60.0
	check_equal(await _calls([state]), [4])


func test_distant_sensors_look_less_often_and_still_see():
	_add_lod(-100, 0, 10)
	var target := add_marker(3, 0)
	target.add_to_group("player")
	var sensors := []
	for i in 16:
		var sensor: Node = add(make("WitsSightSensor"), add_marker(0, i * 0.1))
		sensor.radius = 10 * unit
		sensor.fov_degrees = 360
		sensors.append(sensor)
	await ticks(20)
	var rays := 0
	for i in 16:
		await ticks()
		rays += WitsSenses.get_ray_count()
		check(WitsSenses.get_ray_count() <= 4, "they take turns")
	check_equal(rays, 32)
	check(sensors.all(func(sensor): return sensor.get_targets() == [target]))
	target.position = at(50, 0)
	await ticks(9)
	check(sensors.all(func(sensor): return sensor.get_targets().is_empty()))


func test_a_distant_mover_takes_longer_steps_and_arrives_as_soon():
	await bake(ROOMS)
	var lod := _add_lod(-100, 0, 10)
	for has_body in [false, true]:
		var trips := []
		for is_far in [false, true]:
			lod.enabled = is_far
			var mover := add_mover(add_character(2, 2) if has_body else add_marker(2, 2))
			mover.speed = 2.5 * unit
			mover.move_to(at(10.5, 1.5))
			trips.append(await _walk(mover))
			check_equal(mover.get_meta("signals"), ["arrived"])
			check_near(place_of(mover), Vector2(10.5, 1.5), 0.25)
			mover.get_parent().free()
		check_near(trips[1].ticks, trips[0].ticks, 25, "ticks")
		check(trips[1].steps * 5 < trips[0].steps, "steps: %s" % [trips])


func test_a_distant_body_shows_its_true_velocity_and_is_pushed_as_far():
	await bake(ROOMS)
	var lod := _add_lod(-100, 0, 10)
	var ends := []
	for is_far in [false, true]:
		lod.enabled = is_far
		var body := add_character(2, 4.9)
		var mover := add_mover(body)
		mover.move_to(at(11, 4.9))
		await ticks(30)
		check_near(body.velocity.length() / unit, 4.0, 0.05)
		mover.stop()
		await ticks(9)
		var start := spot(body)
		mover.push(at(8, 0))
		await ticks(40)
		ends.append(spot(body) - start)
		body.free()
	check(ends[0].x > 0.5)
	check_near(ends[1], ends[0], 0.02)


func test_a_distant_crowd_gets_through_a_door_without_sinking_into_each_other():
	await bake(ROOMS)
	_add_lod(-100, 0, 10)
	var movers := []
	for i in 12:
		movers.append(add_walker(1.5 + i % 4, 1.5 + (i >> 2)))
		movers[i].move_to(at(8.2 + i % 4, 1.5 + (i >> 2) * 1.5))
		movers[i].makes_way = true
	await until(func(): return movers.all(func(it): return it.is_finished()), 40)
	for mover in movers:
		check_equal(mover.get_meta("signals").back(), "arrived")
		for other in movers:
			check(other == mover or place_of(mover).distance_to(place_of(other)) > 0.55)


func test_a_distant_follower_keeps_up_and_an_order_on_every_tick_is_one_order():
	_add_lod(-100, 0, 10)
	var target := add_marker(2, 0)
	var follower := add_walker(0, 0)
	follower.follow(target)
	var repeater := add_walker(0, 9)
	var results := []
	repeater.finished.connect(results.append)
	for i in 120:
		target.position += at(3 / 60.0, 0)
		repeater.move_to(at(20, 9))
		await ticks()
	check(place_of(follower).distance_to(spot(target)) < 1.0)
	check_near(place_of(repeater).x, 8.0, 0.5)
	check_equal(results, [])


func test_no_step_is_longer_than_the_radius_when_the_game_speeds_up():
	_add_lod(-100, 0, 10)
	for moment in 8:
		var mover := add_walker(0, 0)
		mover.speed = 2.5 * unit
		mover.move_to(at(50, 0))
		for i in 40:
			Engine.time_scale = 1 if i < 16 + moment else 4
			var before := place_of(mover)
			await ticks()
			check(place_of(mover).distance_to(before) < 0.41)
		mover.get_parent().free()


func _walk(mover: Node) -> Dictionary:
	var trip := {ticks = 0, steps = 0}
	while not mover.has_arrived() and trip.ticks < 900:
		var before := place_of(mover)
		await ticks()
		trip.ticks += 1
		trip.steps += int(place_of(mover) != before)
		check(room_at(ROOMS, place_of(mover)) > 0.3)
	return trip


## How often each state is called in 80 ticks, once the agents have noticed where they are.
func _calls(states: Array) -> Array:
	await ticks(40)
	for state in states:
		state.calls = 0
	await ticks(80)
	return states.map(func(state): return state.calls)


func _add_thinker(x: float) -> Counter:
	var brain := CustomStateMachine.new()
	var state: Counter = add(Counter.new(), brain)
	add(brain, add_marker(x, 0))
	return state


func _add_lod(x: float, y: float, distance: float) -> Node:
	var lod := make("WitsLod")
	lod.position = at(x, y)
	lod.distance = distance * unit
	return add(lod)
