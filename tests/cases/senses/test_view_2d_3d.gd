extends "senses_case.gd"


func test_each_sensor_applies_its_own_tests():
	for s in stages():
		var ahead = s.target(3)
		var behind = s.target(-4)
		var hidden = s.target(8, 4)
		var far = s.target(20, -10)
		s.wall(6, 3, 2)
		var sensors := KINDS.map(s.sensor)
		await ticks(2)
		check_equal(sensors[0].get_targets(), [ahead, behind, hidden], "range")
		check_equal(sensors[1].get_targets(), [ahead, hidden], "fov")
		check_equal(sensors[2].get_targets(), [ahead, behind, far], "ray")
		check_equal(sensors[3].get_targets(), [ahead], "sight")
		for sensor in sensors:
			check_equal(sensor.get_nearest_target(), ahead)
			check(sensor.has_target(ahead))


func test_a_sensor_works_with_its_defaults():
	for s in stages():
		var player = s.target(3)
		var sensor = s.put(s.make("WitsSightSensor"))
		var heard := record(sensor)
		await ticks(2)
		check_equal(heard, [["entered", player]])


func test_the_angle_is_the_whole_cone_and_turns_with_the_agent():
	for s in stages():
		var sensor = s.sensor("Fov")
		for side in [-1, 1]:
			check(sensor.is_in_cone(s.at_angle(44 * side, 5)))
			check(not sensor.is_in_cone(s.at_angle(46 * side, 5)))
		s.turn(sensor.get_parent(), 90)
		check(sensor.is_in_cone(s.at(0, 5)))
		check(not sensor.is_in_cone(s.at(5)))
		check_near(sensor.get_forward(), s.at(0, 1).normalized())


func test_angles_of_0_above_180_and_360():
	for s in stages():
		var sensor = s.sensor("Fov", {fov_degrees = 0})
		check(sensor.is_in_cone(s.at(5)))
		check(not sensor.is_in_cone(s.at_angle(1, 5)))
		sensor.fov_degrees = 270
		check(sensor.is_in_cone(s.at_angle(134, 5)))
		check(not sensor.is_in_cone(s.at_angle(136, 5)))
		sensor.fov_degrees = 360
		check(sensor.is_in_cone(s.at(-5)))


func test_a_target_exactly_at_the_sensor_is_sensed():
	for s in stages():
		var player = s.target(0)
		var sensors := KINDS.map(s.sensor)
		sensors.append(s.sensor("Sight", {fov_degrees = 0, radius = 0, awareness_time = 0.01}))
		await ticks(2)
		for sensor in sensors:
			check_equal(sensor.get_targets(), [player])
		check_equal(sensors[-1].get_awareness(player), 1.0)


func test_scale_leaves_the_radius_alone_and_a_flip_turns_the_cone():
	for s in stages():
		var ahead = s.target(9)
		var behind = s.target(-9)
		s.target(11)
		var sensor = s.sensor()
		var agent = sensor.get_parent()
		agent.scale *= 3
		await ticks(2)
		check_equal(sensor.get_targets(), [ahead])
		agent.scale = Vector3(1, 1, -0.5) if s.is_3d else Vector2(-0.5, 1)
		await ticks()
		check_equal(sensor.get_targets(), [behind])


func test_a_sensor_scaled_to_nothing_faces_nowhere():
	var s = stage(true)
	s.target(3)
	var sensor = s.sensor("Fov", {fov_degrees = 270})
	sensor.basis = Basis.from_scale(Vector3.ZERO)
	await ticks(2)
	check_equal(sensor.get_targets(), [])
	check_equal(sensor.get_forward(), Vector3.ZERO)


func test_the_forward_axis_can_be_switched():
	for s in stages():
		var sensor = s.sensor("Fov")
		sensor.forward_axis = sensor.FORWARD_PLUS_Z if s.is_3d else sensor.FORWARD_MINUS_X
		check(sensor.is_in_cone(s.at(-5)))
		sensor.forward_axis = sensor.FORWARD_PLUS_X if s.is_3d else sensor.FORWARD_PLUS_Y
		check(sensor.is_in_cone(s.at(0, 5)))
		check(not sensor.is_in_cone(s.at(5)))


func test_the_vertical_angle_is_separate_when_set():
	var sensor = stage(true).sensor("Fov")
	check(sensor.is_in_cone(Vector3(0, 4, -5)))
	check(not sensor.is_in_cone(Vector3(0, 6, -5)))
	sensor.vertical_fov_degrees = 20
	check(not sensor.is_in_cone(Vector3(0, 1, -5)))
	check(sensor.is_in_cone(Vector3(4.9, -0.8, -5)))
	sensor.vertical_fov_degrees = 170
	check(sensor.is_in_cone(Vector3(4.9, 20, -5)))
	check(not sensor.is_in_cone(Vector3(5.1, 0, -5)))


func test_the_close_range_is_all_round_but_not_through_walls():
	for s in stages():
		var near = s.target(-1.5)
		s.target(-2.5)
		s.target(0, 1.9)
		s.body(0, 1, "StaticBody")
		var sensor = s.sensor("Sight", {close_radius = 2 * s.unit})
		await ticks(2)
		check_equal(sensor.get_targets(), [near])


func test_a_target_on_the_edge_does_not_flicker_with_a_margin():
	for s in stages():
		var on_rim = s.target(0)
		var on_side = s.target(0)
		var margins := {keep_radius_margin = s.unit, keep_fov_margin = 10}
		var steady := record(s.sensor("Sight", margins))
		var bare := record(s.sensor())
		for i in 10:
			var wobble := 0.2 if i % 2 else -0.2
			on_rim.position = s.at(10 + wobble)
			on_side.position = s.at_angle(45 + wobble, 5)
			await ticks(2)
		check_equal(steady.size(), 2)
		check_equal(bare.size(), 20)
		on_rim.position = s.at(11.1)
		on_side.position = s.at_angle(51, 5)
		await ticks()
		on_rim.position = s.at(10.5)
		await ticks()
		check_equal(steady.slice(2), [["exited", on_rim], ["exited", on_side]])


func test_one_off_questions_take_nodes_and_points_and_need_no_scan():
	for s in stages():
		s.wall(5)
		var sensor = s.sensor("Sight", {enabled = false, aim_points = [s.at(0, 0.1)]})
		await ticks()
		var stranger = s.put(s.make("Node"))
		var cases := [
			[s.at(3), [true, true, true, true]],
			[s.at(7), [true, true, false, false]],
			[s.at(-3), [true, false, true, false]],
			[s.at(20, 19), [false, true, true, false]],
		]
		for case in cases:
			stranger.position = case[0]
			for subject in [stranger, case[0]]:
				var questions := ["is_in_range", "is_in_cone", "has_line_of_sight", "can_see"]
				check_equal(questions.map(func(q): return sensor.call(q, subject)), case[1])


func test_a_sensor_never_senses_its_own_agent():
	for s in stages():
		var agent = s.body()
		var head = s.put(s.make("Node"), 0, 0, agent)
		var hurt_box = s.body(0, 0, "Area", agent)
		var plain = s.target(0)
		for node in [agent, head, hurt_box]:
			node.add_to_group("player")
		var sensor = s.sensor("Range", {}, head)
		var chosen = s.sensor("Range", {agent = agent})
		var under_plain = s.sensor("Range", {}, plain)
		await ticks(2)
		check_equal(sensor.get_targets(), [plain])
		check_equal(chosen.get_targets(), [plain])
		check_equal(under_plain.get_targets().size(), 3)
		check(not under_plain.has_target(plain))


func test_ignored_groups_filter_out_a_team():
	for s in stages():
		var friend = s.target(2)
		var foe = s.target(4)
		friend.add_to_group("red")
		var red = s.sensor("Sight", {ignored_groups = ["red"]})
		var neutral = s.sensor()
		await ticks(2)
		check_equal(red.get_targets(), [foe])
		check(not red.can_see(friend))
		check_equal(neutral.get_targets(), [friend, foe])
		friend.remove_from_group("red")
		foe.add_to_group("red")
		await ticks()
		check_equal(red.get_targets(), [friend])
