extends "senses_case.gd"


func test_a_sight_sensor_drives_a_machine_with_no_code():
	for s in stages():
		var machine := _machine()
		var wiring := {state_machine = machine, found_event = "alarm", lost_event = "calm"}
		s.sensor("Sight", wiring)
		var far = s.target(8)
		await ticks(2)
		check_equal([machine.current_state.name, machine.get_value("target")], [&"Alert", far])
		var near = s.target(3)
		await ticks()
		check_equal(machine.get_value("target"), near)
		near.free()
		await ticks()
		check_equal([machine.current_state.name, machine.get_value("target")], [&"Alert", far])
		far.position = s.at(-5)
		await ticks()
		check_equal([machine.current_state.name, machine.get_value("target")], [&"Idle", null])
		check_equal(machine.get_value("last_known_position"), s.at(8))
		machine.free()
		far.position = s.at(5)
		await ticks(2)


func test_a_loaded_or_restarted_machine_is_told_the_truth_again():
	for s in stages():
		var machine := _machine()
		s.sensor("Sight", {state_machine = machine, found_event = "alarm", lost_event = "calm"})
		var belief := func(): return [machine.current_state.name, machine.get_value("target")]
		var calm = machine.save_state()
		var player = s.target(3)
		await ticks(3)
		var alert = machine.save_state()
		for reset in [machine.load_state.bind(calm), machine.restart]:
			reset.call()
			await ticks()
			check_equal(belief.call(), [&"Alert", player])
		player.position = s.at(99)
		await ticks()
		machine.load_state(alert)
		await ticks()
		check_equal(belief.call(), [&"Idle", null])


func test_a_value_that_two_sensors_share_is_null_only_when_both_lose_the_target():
	for s in stages():
		var machine := _machine()
		s.sensor("Sight", {state_machine = machine})
		s.sensor("Range", {state_machine = machine, radius = 2 * s.unit})
		var player = s.target(1)
		for step in [[1, player], [5, player], [-1, player], [-5, null]]:
			player.position = s.at(step[0])
			await ticks(3)
			check_equal(machine.get_value("target"), step[1], str(step[0]))


func test_a_load_keeps_a_target_that_any_sensor_sees_or_is_about_to_notice():
	for s in stages():
		var machine := _machine()
		var wiring := {state_machine = machine, found_event = "alarm", lost_event = "calm"}
		var sensors := [s.sensor("Sight", wiring), s.sensor("Range", wiring.merged({radius = 1}))]
		var player = s.target(5)
		await ticks(3)
		var changes := record_signal(machine.state_changed)
		for is_slow in [false, true]:
			if is_slow:
				sensors.map(func(sensor): sensor.free())
				s.sensor("Sight", wiring.merged({awareness_time = 0.5}))
			machine.load_state(machine.save_state())
			changes.clear()
			await ticks(40)
			check_equal([changes, machine.get_value("target")], [[], player])


func test_a_loaded_target_is_kept_within_the_margins_of_a_new_sensor():
	for s in stages():
		var player = s.target(0)
		var bystander = s.target(12, 1)
		var wide := {keep_fov_margin = 270, awareness_time = 5.0}
		for case in [
			["Sight", wide, 12], ["Sight", wide, -5], ["Range", {}, 12], ["Range", {}, 15]
		]:
			player.position = s.at(case[2])
			var machine := _machine()
			machine.set_value("target", player)
			var settings := {state_machine = machine, keep_radius_margin = 4 * s.unit}
			var sensor = s.sensor(case[0], settings.merged(case[1]))
			machine.load_state(machine.save_state())
			await ticks(5)
			check_equal(machine.get_value("target"), player if case[2] < 14 else null, str(case))
			check_equal(
				[sensor.has_target(player), sensor.has_target(bystander)], [case[2] < 14, false]
			)


func test_the_value_keeps_its_target_until_another_is_nearer_by_the_switch_margin():
	for s in stages():
		var machine := _machine()
		s.sensor("Range", {state_machine = machine, switch_margin = 2 * s.unit})
		var first = s.target(5)
		await ticks(2)
		var second = s.target(9)
		for step in [
			[4, first], [3.1, first], [2.9, second], [6.9, second], [11, first], [4, first]
		]:
			second.position = s.at(step[0])
			await ticks(2)
			check_equal(machine.get_value("target"), step[1], str(step[0]))
		first.free()
		await ticks(2)
		check_equal(machine.get_value("target"), second)


func test_hits_and_noises_drive_a_machine():
	for s in stages():
		var machine := _machine()
		var skin = s.sensor("Hit", {state_machine = machine, hit_event = "alarm"})
		var ears = s.sensor("Hearing", {state_machine = machine, heard_event = "calm"})
		var player = s.target(3)
		await ticks()
		skin.register_hit(player, 5, s.at(1))
		await ticks()
		check_equal([machine.current_state.name, machine.get_value("attacker")], [&"Alert", player])
		ears.make_noise(player, s.at(2), 5 * s.unit)
		await ticks()
		check_equal(machine.current_state.name, "Idle")
		check_equal(machine.get_value("noise_position"), s.at(2))


func test_a_state_change_may_free_the_agent():
	for s in stages():
		var machine := _machine()
		var sensor = s.sensor("Sight", {state_machine = machine, found_event = "alarm"})
		machine.state_changed.connect(func(_from, _to): sensor.get_parent().free())
		s.target(3)
		await ticks(3)
		check(not is_instance_valid(sensor))


func _machine() -> Node:
	var machine := CustomStateMachine.new()
	for row in [["Idle", "alarm", "Alert"], ["Alert", "calm", "Idle"]]:
		var state := Node.new()
		var transition := WitsTransition.new()
		state.name = row[0]
		transition.event = row[1]
		transition.to = row[2]
		state.add_child(transition)
		machine.add_child(state)
	return add(machine)
