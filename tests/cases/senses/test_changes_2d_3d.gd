extends "senses_case.gd"


func test_a_teleport_gives_one_signal_per_real_change():
	for s in stages():
		for kind in ["Range", "Fov", "Sight"]:
			var player = s.target(50)
			var sensor = s.sensor(kind)
			var heard := record(sensor)
			for ahead in [3, 7, 900, -900, 2]:
				player.position = s.at(ahead)
				await ticks(2)
				check_equal(sensor.has_target(player), heard.size() % 2 == 1)
			check_equal(heard, [["entered", player], ["exited", player], ["entered", player]])
			player.free()


func test_reparenting_the_target_or_the_agent_changes_nothing():
	for s in stages():
		var player = s.target(3)
		var sensor = s.sensor()
		var heard := record(sensor)
		await ticks(2)
		for node in [player, sensor.get_parent()]:
			node.reparent(s.put(s.make("Node"), 20))
			check_equal(sensor.get_targets(), [player])
			await ticks(3)
		check_equal(heard, [["entered", player]])


func test_targets_join_and_leave_the_group_and_the_tree_at_any_time():
	for s in stages():
		var player = s.put(s.make("Node"), 3)
		var heard := record(s.sensor())
		await ticks(2)
		var steps := [
			player.add_to_group.bind("player"),
			player.remove_from_group.bind("player"),
			player.add_to_group.bind("player"),
			s.level.remove_child.bind(player),
			s.level.add_child.bind(player),
			player.reparent.bind(stage(s.is_3d).level),
		]
		for i in steps.size():
			steps[i].call()
			await ticks()
			check_equal(heard.slice(i), [["exited" if i % 2 else "entered", player]])


func test_a_freed_target_exits_once_and_is_never_handed_out():
	for s in stages():
		var player = s.target(3)
		var sensor = s.sensor("Sight", {update_interval = 100, memory_time = 0.02})
		await ticks(2)
		var heard := record(sensor)
		player.free()
		check_equal(sensor.get_targets() + sensor.get_remembered_targets(), [])
		check_equal(sensor.get_nearest_target(), null)
		await ticks(4)
		check_equal(heard, [["exited", null]])


func test_a_queue_freed_target_exits_while_it_still_lives():
	for s in stages():
		var sensor = s.sensor()
		var places := []
		sensor.target_exited.connect(
			func(target):
				places.append(target.global_position)
				target.free()
		)
		var tree := get_tree()
		var moments := [
			func(): return tree.process_frame,
			func(): return tree.physics_frame,
			func(): return tree.create_timer(0.05).timeout,
			func(): return tree.create_timer(0.05, true, true).timeout,
		]
		for i in moments.size():
			var player = s.target(3)
			await ticks(2)
			await moments[i].call()
			player.queue_free()
			await ticks(3)
			check_equal(places.slice(i), [s.at(3)])


func test_handlers_may_free_the_target():
	for s in stages():
		var player = s.target(3)
		var first = s.sensor()
		var second := record(s.sensor())
		first.target_entered.connect(func(target): target.free())
		var exits := record_signal(first.target_exited)
		await ticks(4)
		check(not is_instance_valid(player))
		check_equal(exits, [[null]])
		check_equal(second, [], "never announced, so it does not exit")


func test_handlers_may_free_the_sensor_its_agent_or_another_sensor():
	for s in stages():
		s.target(3)
		s.target(4)
		var sensors := [s.sensor(), s.sensor(), s.sensor(), s.sensor()]
		sensors[0].target_entered.connect(func(_target): sensors[0].queue_free())
		sensors[1].target_entered.connect(func(_target): sensors[1].get_parent().free())
		sensors[2].target_entered.connect(func(_target): sensors[3].free(), CONNECT_ONE_SHOT)
		await ticks(4)
		check_equal(sensors.map(is_instance_valid), [false, false, true, false])
		for message in take_errors():
			check(message.contains("while a signal is being emitted"), message)


func test_handlers_may_ask_change_and_add_sensors():
	for s in stages():
		var player = s.target(3)
		var sensor = s.sensor()
		var answers := []
		sensor.target_entered.connect(
			func(target):
				answers.append_array([sensor.get_targets(), sensor.can_see(target)])
				sensor.target_group = "other"
				s.sensor()
		)
		await ticks(4)
		check_equal(answers, [[player], true])
		check_equal(sensor.get_targets(), [])


func test_pause_process_mode_and_enabled_are_obeyed():
	for s in stages():
		var sensors := [s.sensor(), s.sensor("Sight", {process_mode = PROCESS_MODE_ALWAYS})]
		var counts := func(): return sensors.map(func(one): return one.get_targets().size())
		await ticks(2)
		get_tree().paused = true
		s.target(3)
		await ticks(2)
		check_equal(counts.call(), [0, 1])
		sensors[0].get_parent().process_mode = PROCESS_MODE_DISABLED
		get_tree().paused = false
		await ticks(2)
		check_equal(counts.call(), [0, 1])
		sensors[0].get_parent().process_mode = PROCESS_MODE_INHERIT
		sensors[1].enabled = false
		await ticks()
		check_equal(counts.call(), [1, 0])


func test_a_script_on_the_sensor_does_not_stop_it():
	for s in stages():
		var script := GDScript.new()
		var sensor = s.make("WitsSightSensor")
		var body := "func _ready(): pass\nfunc _physics_process(_d): pass\nfunc _enter_tree(): pass"
		script.source_code = "extends %s\n%s" % [sensor.get_class(), body]
		script.reload()
		sensor.set_script(script)
		var player = s.target(3)
		s.put(sensor)
		await ticks(2)
		check_equal(sensor.get_targets(), [player])


func test_intervals_are_staggered():
	for s in stages():
		s.target(3)
		for i in 60:
			s.sensor("Sight", {update_interval = 0.1})
		await ticks(3)
		for i in 12:
			await ticks()
			check_near(WitsSenses.get_ray_count(), 10, 3)
		s.free()


func test_a_ray_budget_serves_every_sensor_in_turn():
	for s in stages():
		WitsSenses.set_ray_budget(4)
		var player = s.target(3)
		var sensors := range(20).map(func(_i): return s.sensor())
		for i in 12:
			await ticks()
			check(WitsSenses.get_ray_count() <= 5)
		check(sensors.all(func(sensor): return sensor.has_target(player)))
		s.wall(1.5)
		await ticks(8)
		check(not sensors.any(func(sensor): return sensor.has_target(player)))
		WitsSenses.set_ray_budget(0)
		s.free()


func test_a_random_crowd_equals_brute_force():
	for s in stages():
		var random := RandomNumberGenerator.new()
		random.seed = 5
		var spot := func(): return s.at(random.randf_range(-20, 20), random.randf_range(-20, 20))
		for i in 15:
			s.wall(0).position = spot.call()
		var targets := range(40).map(func(_i): return s.target(0))
		var sensors := range(40).map(func(_i): return s.sensor("Sight", {fov_degrees = 140}))
		for i in 5:
			for node in targets + sensors:
				node.position = spot.call()
				s.turn(node, random.randf() * 360)
			await ticks(2)
			for sensor in sensors:
				var expected := targets.filter(func(target): return _sees(s, sensor, target))
				check_equal(targets.filter(sensor.has_target), expected)


func _sees(s, sensor, target) -> bool:
	var offset = target.position - sensor.position
	var forward = -sensor.basis.z if s.is_3d else sensor.transform.x
	if offset.length() > sensor.radius or absf(forward.angle_to(offset)) > deg_to_rad(70):
		return false
	var ray = s.make("PhysicsRayQueryParameters")
	var lift = Vector3.UP * 0.02 if s.is_3d else Vector2.UP * 0.1
	ray.from = sensor.position + lift
	ray.to = target.position + lift
	ray.hit_from_inside = true
	var world = s.find_world_3d() if s.is_3d else s.find_world_2d()
	return world.direct_space_state.intersect_ray(ray).is_empty()
