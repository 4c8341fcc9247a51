extends "brain_case.gd"


func _manual(paths: Array) -> CustomStateMachine:
	var fsm := build(paths)
	fsm.tick_mode = CustomStateMachine.TICK_MANUAL
	return fsm


func test_a_transition_with_once_fires_once_between_starts_and_a_save_remembers_it():
	var fsm := _manual(["A", "B"])
	link(fsm, "A", "B", {once = true}).taken.connect(func(): trace.append("taken"))
	spawn(fsm).tick()
	check_trace("-A +B taken")
	fsm.change_state("A")
	fsm.load_state(JSON.parse_string(JSON.stringify(fsm.save_state())))
	fsm.tick()
	check(fsm.is_in_state("A"))
	fsm.restart()
	fsm.tick()
	check(fsm.is_in_state("B"))


func test_without_reenter_an_event_does_not_enter_an_active_state_again():
	for delay in [0.0, 1.0]:
		var fsm := _manual(["A", "Die"])
		link(fsm, ".", "Die", {event = "die", reenter = false, delay = delay})
		spawn(fsm)
		for i in 3:
			fsm.send_event("die")
			fsm.tick()
		check_trace("-A +Die")


func test_keep_checking_cancels_the_delay_of_an_event_when_the_condition_turns_false():
	for keeps in [false, true]:
		var fsm := _manual(["Chase", "Idle"])
		var settings := {event = "lost", condition = "not seen", delay = 3.0, keep_checking = keeps}
		link(fsm, "Chase", "Idle", settings)
		spawn(fsm).send_event("lost")
		for seen in [false, true, false, false]:
			fsm.set_value("seen", seen)
			fsm.tick()
		check_equal(fsm.get_active_path(), "Chase" if keeps else "Idle")


func test_the_stack_returns_to_the_innermost_states_and_is_saved():
	var fsm := spawn(_manual(["Idle", "Fight/Aim", "Fight/Strike", "Stun", "Talk"]))
	fsm.change_state("Strike")
	check(fsm.push_active_state("Stun", 7))
	check_equal(fsm.payload, 7)
	fsm.push_active_state()
	fsm.change_state("Talk")
	fsm.load_state(JSON.parse_string(JSON.stringify(fsm.save_state())))
	trace.clear()
	check(fsm.pop_active_state() and fsm.pop_active_state())
	check_trace("-Talk +Stun -Stun +Fight +Strike")
	check(not fsm.pop_active_state())
	check_error("no state to go back to")


func test_each_parallel_region_pops_its_own_state():
	var fsm := _manual(["Legs/Walk", "Legs/Trip", "Arms/Aim", "Arms/Wave"])
	fsm.parallel = true
	spawn(fsm).push_active_state("Trip")
	fsm.push_active_state("Wave")
	fsm.get_node("Legs").pop_active_state()
	check_equal(fsm.get_active_paths(), PackedStringArray(["Legs/Walk", "Arms/Wave"]))


func test_the_stack_has_a_limit():
	var fsm := spawn(_manual(["A"]))
	for i in 256:
		fsm.push_active_state()
	check(not fsm.push_active_state("A"))
	check_error("256 states")


func test_a_state_can_tell_a_load_from_an_entry():
	var fsm := _manual(["A"])
	var answers := []
	fsm.get_node("A").on.enter = func(): answers.append(fsm.is_loading_state())
	spawn(fsm)
	fsm.load_state(fsm.save_state())
	fsm.change_state("A")
	check_equal(answers, [false, true, false])
