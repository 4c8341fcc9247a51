extends "senses_case.gd"


func test_a_noise_fades_with_distance():
	for s in stages():
		var heard := record_signal(s.sensor("Hearing").noise_heard)
		var keen := record_signal(s.sensor("Hearing", {sensitivity = 2}).noise_heard)
		var player = s.target(0)
		for ahead in [0, 4, -6, 12]:
			s.call_static("Hearing", "make_noise", player, s.at(ahead), 8 * s.unit, "step")
		await ticks(2)
		check_equal(heard[1], [s.at(4), 0.5, player, &"step"])
		check_equal(heard.map(func(noise): return noise[1]), [1.0, 0.5, 0.25])
		check_equal(keen.map(func(noise): return noise[1]), [1.0, 0.75, 0.625, 0.25])


func test_walls_damp_a_noise_only_when_asked_to():
	for s in stages():
		s.wall(2)
		var agent = s.body()
		var lists := []
		for damping in [0.0, 0.5, 1.0]:
			lists.append(
				record_signal(s.sensor("Hearing", {wall_damping = damping}, agent).noise_heard)
			)
		var sources := [s.body(4), s.body(-4)]
		await ticks(2)
		for source in sources:
			s.call_static("Hearing", "make_noise", source, source.position, 16 * s.unit)
		await ticks()
		var strengths := lists.map(func(heard): return heard.map(func(noise): return noise[1]))
		check_equal(strengths, [[0.75, 0.75], [0.5, 0.75], [0.75]])


func test_its_own_noises_and_its_teams_are_not_heard():
	for s in stages():
		var agent = s.body()
		var ears = s.sensor("Hearing", {ignored_groups = ["player"]}, agent)
		var heard := record_signal(ears.noise_heard)
		var friend = s.target(1)
		for source in [agent, ears, s.put(s.make("Node"), 0, 0, agent), friend, s.level]:
			s.call_static("Hearing", "make_noise", source, s.at(1), 5 * s.unit)
		friend.free()
		await ticks()
		check_equal(heard.map(func(noise): return noise[2]), [s.level])


func test_a_noise_outlives_its_source():
	for s in stages():
		var heard := record_signal(s.sensor("Hearing").noise_heard)
		var barrel = s.target(1)
		s.call_static("Hearing", "make_noise", barrel, s.at(1), 2 * s.unit)
		barrel.free()
		await ticks()
		check_equal(heard, [[s.at(1), 0.5, null, &""]])


func test_paused_disabled_and_other_worlds_ears_hear_nothing():
	for s in stages():
		var deaf := [
			s.sensor("Hearing", {enabled = false}),
			s.sensor("Hearing", {process_mode = PROCESS_MODE_DISABLED}),
			stage(s.is_3d).sensor("Hearing"),
		]
		var lists := deaf.map(func(ears): return record_signal(ears.noise_heard))
		var heard := record_signal(s.sensor("Hearing").noise_heard)
		s.call_static("Hearing", "make_noise", s.level, s.at(1), 5 * s.unit)
		await ticks()
		check_equal(lists, [[], [], []])
		check_equal(heard.size(), 1)


func test_a_shout_passed_on_travels_one_step_a_tick():
	for s in stages():
		var heard := []
		for ahead in [0, 3]:
			var ears = s.sensor("Hearing", {}, s.put(s.make("Node"), ahead))
			ears.noise_heard.connect(
				func(..._noise):
					heard.append(ahead)
					ears.make_noise(ears, ears.global_position, 4 * s.unit)
			)
		s.call_static("Hearing", "make_noise", s.level, s.at(-1), 2 * s.unit)
		await ticks(4)
		check_equal(heard, [0, 3, 0, 3])


func test_too_many_noises_in_one_tick_are_refused():
	for s in stages():
		for i in 4097:
			s.call_static("Hearing", "make_noise", s.level, s.at(1), 1)
		check_error("4096 noises")


func test_a_noise_on_the_near_face_of_a_wall_is_not_damped():
	for s in stages():
		var ears = s.sensor("Hearing", {wall_damping = 1.0})
		var heard := record_signal(ears.noise_heard)
		s.wall(5)
		await ticks(3)
		for ahead in [4.5, 5.5]:
			ears.make_noise(s.target(1), s.at(ahead), 20 * s.unit)
		await ticks()
		check_equal(heard.map(func(noise): return noise[0]), [s.at(4.5)])


func test_an_agent_does_not_hear_its_own_part_that_is_freed_at_once():
	for s in stages():
		var agent = s.body()
		var ears = s.sensor("Hearing", {}, agent)
		var heard := record_signal(ears.noise_heard)
		var flash = s.put(s.make("Node"), 1, 0, agent)
		ears.make_noise(flash, s.at(1), 20 * s.unit)
		flash.free()
		await ticks(2)
		check_equal(heard, [])


func test_tags_choose_what_is_heard():
	for s in stages():
		var lists := []
		for filter in [{}, {heard_tags = ["shot", "door"]}, {ignored_tags = ["step"]}]:
			lists.append(record_signal(s.sensor("Hearing", filter).noise_heard))
		for tag in ["step", "shot", ""]:
			s.call_static("Hearing", "make_noise", s.level, s.at(1), 5 * s.unit, tag)
		await ticks()
		var tags := lists.map(func(heard): return heard.map(func(noise): return noise[3]))
		check_equal(tags, [[&"step", &"shot", &""], [&"shot"], [&"shot", &""]])
		var torn = s.sensor("Hearing", {heard_tags = ["step"], ignored_tags = ["step"]})
		check_equal(torn._get_warnings().size(), 1)


func test_the_machine_is_told_of_the_strongest_noise_of_a_tick():
	for s in stages():
		var brain := CustomStateMachine.new()
		for title in ["Idle", "Look"]:
			add(Node.new(), brain).name = title
		var transition = add(WitsTransition.new(), brain.get_node("Idle"))
		transition.event = &"heard"
		transition.to = transition.get_path_to(brain.get_node("Look"))
		add(brain, s.level)
		var wiring := {
			state_machine = brain, tag_key = "tag", strength_key = "strength", heard_event = "heard"
		}
		var heard := record_signal(s.sensor("Hearing", wiring).noise_heard)
		s.sensor("Hearing", wiring.merged({sensitivity = 0.9}))
		await ticks()
		for noise in [[-4, 5, "step"], [5, 20, "shot"], [1, 2, "drip"]]:
			s.call_static(
				"Hearing", "make_noise", s.level, s.at(noise[0]), noise[1] * s.unit, noise[2]
			)
		await ticks()
		check_equal(heard.size(), 3)
		check_equal(brain.get_value("noise_position"), s.at(5))
		check_equal([brain.get_value("tag"), brain.get_value("strength")], [&"shot", 0.75])
		check_equal(brain.payload, s.at(5))
