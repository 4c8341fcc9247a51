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
