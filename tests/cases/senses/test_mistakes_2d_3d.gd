extends "senses_case.gd"


func test_bad_numbers_get_one_error_and_change_nothing():
	for s in stages():
		for kind in KINDS + ["Hit", "Hearing"]:
			var sensor = s.sensor(kind)
			for property in ClassDB.class_get_property_list(sensor.get_class(), true):
				if property.type != TYPE_FLOAT:
					continue
				var before = sensor.get(property.name)
				for bad in [-1.0, NAN, INF, 1e300]:
					sensor.set(property.name, bad)
					check_error(sensor.get_class(), property.name + " cannot be")
				check_equal(sensor.get(property.name), before)


func test_other_bad_settings_get_one_error_and_change_nothing():
	for s in stages():
		var sensor = s.sensor()
		var cases := [
			["target_group", "", "cannot be empty"],
			["ignored_groups", [""], "empty name"],
			["forward_axis", 2 if s.is_3d else 5, "FORWARD_"],
			["occlusion_mask", 1 << 40, "layers 1 to 32"],
			["aim_points", [s.at(NAN)], "aim point"],
			["aim_points", range(33).map(s.at), "at most 32"],
			["state_machine", self, "Use a CustomStateMachine"],
			["occlusion_grid", self, "Use a WitsNavGrid"],
		]
		for case in cases:
			var before = sensor.get(case[0])
			sensor.set(case[0], case[1])
			check_error(case[2])
			check_equal(sensor.get(case[0]), before)


func test_a_typed_call_with_a_freed_node_is_refused():
	var sensor: WitsSightSensor3D = stage(true).sensor()
	var dead := Node3D.new()
	dead.free()
	sensor.set_agent(dead)
	check_error("agent cannot be a freed object")
	sensor.agent = dead
	check_error("agent cannot be a freed object")


func test_links_have_the_type_of_their_node():
	var sensor: WitsSightSensor3D = stage(true).sensor()
	var machine := CustomStateMachine.new()
	machine.autostart = false
	sensor.state_machine = add(machine, sensor)
	var values := sensor.state_machine.db
	sensor.set("state_machine", sensor)
	check_error("state_machine cannot be a WitsSightSensor3D. Use a CustomStateMachine")
	check(is_same(sensor.state_machine.db, values))


func test_questions_about_bad_targets_get_one_error():
	for s in stages():
		var sensor = s.sensor()
		var dead = s.target(1)
		dead.free()
		for method in ["can_see", "is_in_range", "is_in_cone", "has_target", "forget"]:
			for bad in [null, dead, self, "player", 3, s.at(NAN)]:
				check(not sensor.call(method, bad))
				check_error("cannot be")


func test_a_sensor_outside_the_tree_says_so():
	for s in stages():
		var sight = s.make("WitsSightSensor")
		var skin = s.make("WitsHitSensor")
		check_equal(sight.get_targets(), [])
		check(not sight.can_see(s.at(1)))
		check_error("add_child")
		check(not skin.register_hit(null, 1, s.at(1)))
		check_error("add_child")
		s.call_static("Hearing", "make_noise", skin, s.at(1), 1)
		check_error("inside the tree")
		sight.free()
		skin.free()


func test_bad_hits_noises_and_budgets_get_one_error():
	for s in stages():
		var skin = s.sensor("Hit")
		for bad in [["me", 1, s.at(1)], [null, NAN, s.at(1)], [null, 1, s.at(INF)]]:
			check(not skin.callv("register_hit", bad))
			check_error("cannot be")
		s.call_static("Hearing", "make_noise", skin, s.at(1), -1)
		check_error("loudness cannot be -1")
	WitsSenses.set_ray_budget(-1)
	check_error("ray budget")


func test_nodes_at_absurd_places_are_not_sensed():
	for s in stages():
		var player = s.target(3)
		for ahead in [1e15, 1e30]:
			s.target(ahead)
			s.sensor("Ray").position = s.at(-ahead)
		var sensor = s.sensor()
		await ticks(3)
		check_equal(sensor.get_targets(), [player])


func test_the_usual_mistakes_give_warnings():
	for s in stages():
		for kind in KINDS + ["Hit", "Hearing"]:
			check_equal(s.sensor(kind)._get_warnings().size(), 0)
		var mistakes := {radius = 0, fov_degrees = 0, occlusion_mask = 0, found_event = "seen"}
		check_equal(s.sensor("Sight", mistakes, add(Node.new(), s))._get_warnings().size(), 5)


func test_a_saved_scene_keeps_its_links():
	var s = stage(true)
	var sensor = s.sensor()
	var agent = sensor.get_parent()
	sensor.agent = agent
	sensor.owner = agent
	var scene := PackedScene.new()
	scene.pack(agent)
	var copy = s.put(scene.instantiate())
	check_equal(copy.get_child(0).agent, copy)


func test_another_thread_gets_one_error_and_changes_nothing():
	if lacks("threads"):
		return
	for s in stages():
		var player = s.target(3)
		var sensor = s.sensor()
		var blade = s.body(0, 9, "WitsHitBox")
		await ticks(3)
		for work in [sensor.set_radius.bind(1.0), sensor.get_targets, blade.set_active.bind(true)]:
			var thread := Thread.new()
			thread.start(work)
			thread.wait_to_finish()
			check_error("main thread")
		await ticks(2)
		check_equal([sensor.radius, blade.active], [10 * s.unit, false])
		check_equal(sensor.get_targets(), [player])
