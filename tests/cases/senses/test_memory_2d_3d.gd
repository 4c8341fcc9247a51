extends "senses_case.gd"


func test_awareness_fills_by_distance_and_visibility():
	for s in stages():
		var targets := [s.target(10), s.target(2), s.target(10), s.target(2)]
		targets[2].set_meta("wits_visibility", 0.5)
		targets[3].set_meta("wits_visibility", 0)
		var sensor = s.sensor("Sight", {awareness_time = 1})
		await ticks(30)
		var awareness := targets.map(sensor.get_awareness)
		for i in 4:
			check_near(awareness[i], [0.5, 1.0, 0.25, 0.0][i], 0.02)
		check_equal(sensor.get_targets(), [targets[1]])
		check_equal(sensor.get_glimpsed_targets(), [targets[0], targets[2]])
		check(not sensor.remembers(targets[0]))
		await ticks(32)
		check_equal(sensor.get_targets(), [targets[1], targets[0]])


func test_awareness_drains_and_a_returning_target_is_noticed_sooner():
	for s in stages():
		var player = s.target(10)
		var sensor = s.sensor("Sight", {awareness_time = 1, awareness_drain_time = 2})
		await ticks(65)
		player.position = s.at(-5)
		await ticks(30)
		check_near(sensor.get_awareness(player), 0.75, 0.02)
		player.position = s.at(10)
		await ticks(12)
		check(not sensor.has_target(player))
		await ticks(5)
		check(sensor.has_target(player))


func test_the_last_known_position_is_kept_then_forgotten():
	for s in stages():
		var player = s.target(5, 1)
		var sensor = s.sensor("Sight", {memory_time = 1})
		var heard := record(sensor)
		await ticks(2)
		check_equal(sensor.get_time_since_seen(player), 0.0)
		player.position = s.at(-5)
		await ticks(30)
		check_equal(sensor.get_last_known_position(player), s.at(5, 1))
		check_near(sensor.get_time_since_seen(player), 0.5)
		check_equal(sensor.get_remembered_targets(), [player])
		Engine.time_scale = 2
		await ticks(18)
		Engine.time_scale = 1
		check_equal(heard, [["entered", player], ["exited", player], ["forgotten", player]])
		check(not sensor.get_last_known_position(player).is_finite())
		check_equal(sensor.get_time_since_seen(player), INF)


func test_only_a_lost_target_can_be_forgotten_by_hand():
	for s in stages():
		var player = s.target(5)
		var sensor = s.sensor()
		await ticks(2)
		check(not sensor.forget(player))
		player.position = s.at(-5)
		await ticks()
		check(sensor.forget(player))
		check(not sensor.remembers(player))
