extends "task_case.gd"


class Picky:
	extends WitsAction
	var is_willing := true

	func can_run():
		return is_willing

	func physics_process(_delta):
		pass


func test_steps_that_end_at_once_chain_within_a_tick():
	start([sequence("S", [action("A"), action("B"), lasting("C")])])
	check_trace("+S +A -A +B -B +C")
	step({}, "")
	check_equal(brain.get_active_path(), "S/C")
	find("C").succeed()
	step({}, "-C -S")
	check(brain.is_in_state("S"), "the root stays the active state")
	step({}, "+S +A -A +B -B +C")


func test_a_sequence_stops_at_a_failure_or_a_shut_gate():
	start([sequence("S", [action("A"), failing("B", {condition = "go"}), action("C")])])
	check_trace("+S +A -A -S!")
	step({go = true}, "+S +A -A +B -B! -S!")


func test_the_old_branch_exits_inside_out_before_the_new_one_enters():
	var patrol := sequence("Patrol", [sequence("Leg", [lasting("Walk")])])
	start([selector("R", [lasting("Chase", {condition = "seen"}), patrol])])
	check_trace("+R +Patrol +Leg +Walk")
	step({seen = true}, "-Walk! -Leg! -Patrol! +Chase")
	step({seen = false}, "-Chase! +Patrol +Leg +Walk")


func test_a_guard_that_turns_false_aborts_every_task_below_it_in_that_tick():
	var deep := parallel("P", [sequence("S", [lasting("A")]), lasting("B")])
	start([sequence("R", [deep], {condition = "go"})], {go = true})
	trace.clear()
	step({go = false}, "-B! -A! -S! -P! -R!")
	step({}, "")
	step({go = true}, "+R +P +S +A +B")


func test_without_keep_checking_the_condition_counts_only_at_the_entry():
	start([lasting("A", {condition = "go", keep_checking = false})], {go = true})
	step({go = false}, "+A")


func test_can_run_is_part_of_the_gate():
	start([selector("R", [task(Picky.new(), "A"), lasting("B")])])
	check_trace("+R +A")
	find("A").is_willing = false
	step({}, "-A! +B")
	find("A").is_willing = true
	step({}, "-B! +A")


func test_two_long_steps_after_a_check_do_not_restart_each_other():
	var steps := [action("If", {condition = "go"}), action("A", {duration = 2}), lasting("B")]
	start([selector("R", [sequence("S", steps), lasting("Idle")])], {go = true})
	trace.clear()
	step({}, "")
	step({}, "-A +B")
	step({go = false}, "")


func test_an_action_that_finishes_as_it_is_interrupted_exits_once():
	var steps := sequence("S", [lasting("A", {effect = "done = true"}), lasting("B")])
	start([selector("R", [lasting("Flee", {condition = "hurt"}), steps])])
	trace.clear()
	find("A").succeed()
	step({hurt = true}, "-A -S! +Flee")
	check_equal(brain.get_value("done"), true)
	step({hurt = false}, "-Flee! +S +A")


func test_a_higher_branch_that_keeps_failing_waits_until_its_gate_has_closed_and_opened():
	start([selector("R", [failing("A", {condition = "go"}), lasting("B")])], {go = true})
	check_trace("+R +A -A! +B")
	step({}, "")
	step({go = false}, "")
	step({go = true}, "-B! +A -A! +B")
	step({}, "")


func test_a_failed_branch_with_a_cooldown_is_tried_again_after_it():
	start([selector("R", [failing("A", {cooldown = 2.0}), lasting("B")])])
	trace.clear()
	step({}, "")
	step({}, "-B! +A -A! +B")


func test_a_cooldown_follows_the_clock_with_an_update_interval():
	var shoot := action("Shoot", {cooldown = 1.0, effect = "shots += 1"})
	var settings := {tick_mode = CustomStateMachine.TICK_AUTOMATIC, update_interval = 0.1}
	start([selector("R", [shoot, lasting("Idle")])], {}, settings)
	await ticks(55)
	check_equal(brain.get_value("shots"), 1)
	await ticks(14)
	check_equal(brain.get_value("shots"), 2)


func test_a_cooldown_starts_at_an_abort_and_can_be_reset():
	var attack := lasting("A", {condition = "go", cooldown = 100.0})
	start([selector("R", [attack, lasting("B")])], {go = true})
	step({go = false}, "+R +A -A! +B")
	step({go = true}, "")
	attack.reset_cooldown()
	step({}, "-B! +A")


func test_an_uninterruptible_task_holds_off_reactions_until_it_ends():
	var swing := action("Swing", {duration = 3, interruptible = false})
	var fight := sequence("Fight", [swing, action("Taunt")], {condition = "near"})
	start([selector("R", [lasting("Flee", {condition = "hurt"}), fight])], {near = true})
	trace.clear()
	step({hurt = true}, "")
	step({near = false}, "")
	step({}, "-Swing -Fight! +Flee")


func test_a_time_limit_and_a_change_of_state_end_an_uninterruptible_task():
	start([lasting("A", {interruptible = false, time_limit = 2.0}), state("Dead")])
	step({}, "+A")
	step({}, "-A!")
	step({}, "+A")
	brain.change_state("Dead")
	check_trace("-A!")


func test_each_round_of_a_repeat_waits_for_the_next_tick():
	var chop := running("Chop", func(): return true, {repeat = 3, effect = "wood += 1"})
	start([sequence("S", [chop, lasting("Rest")])])
	check_equal([chop.runs, brain.get_value("wood")], [1, 1])
	step({}, "+S +Chop")
	step({}, "-Chop +Rest")
	check_equal([chop.runs, brain.get_value("wood")], [3, 3])


func test_an_endless_repeat_stops_at_a_failure():
	var settings := {repeat = 0, result = WitsTask.RESULT_SUCCESS}
	var eat := running("Eat", func(): return brain.get_value("food"), settings)
	start([sequence("S", [eat, lasting("Rest")])], {food = true})
	step({}, "+S +Eat")
	step({}, "")
	step({food = false}, "-Eat +Rest")


func test_result_applies_to_a_shut_gate_and_comes_before_the_effect():
	var optional := {condition = "never", result = WitsTask.RESULT_SUCCESS, effect = "a = 1"}
	var inverted := {result = WitsTask.RESULT_INVERTED, effect = "b = 1"}
	start([sequence("S", [action("A", optional), failing("B", inverted), action("C", inverted)])])
	check_trace("+S +B -B +C -C! -S!")
	check_equal(brain.db, {"a": 1, "b": 1})


func test_a_parallel_ends_by_its_setting_after_its_children_have_exited():
	var expected := {
		WitsParallel.UNTIL_ALL: ["-B", "-A", "-C! -P!"],
		WitsParallel.UNTIL_ANY: ["-B -C! -A! -P"],
		WitsParallel.UNTIL_FIRST: ["-B", "-A -C! -P"],
	}
	for until in expected:
		var children := [action("A", {duration = 2}), action("B", {duration = 1})]
		start([parallel("P", children + [lasting("C", {time_limit = 3})], {until = until})])
		check_trace("+P +A +B +C")
		for line in expected[until]:
			step({}, line)


func test_hooks_run_only_while_their_task_does():
	start([lasting("A", {condition = "go"})])
	step({}, "")
	step({go = true}, "+A")
	step({go = false}, "-A!")
	check_equal(find("A").updates, 1)
	check_equal([find("A").fsm, find("A").agent], [brain, brain.get_parent()])


func test_succeed_goes_on_at_once_in_a_machine_that_ticks_itself():
	start_ticking([sequence("S", [lasting("A"), lasting("B")])])
	trace.clear()
	find("B").fail()
	find("A").succeed()
	check_trace("-A +B")
	await ticks(2)
	check_trace("")


func test_a_random_duration_stays_between_its_ends():
	start([action("A", {duration = 2, duration_max = 4})], {}, {random_seed = 5})
	var lengths := {}
	for turn in 40:
		var count := 0
		while "-A" not in trace:
			brain.tick(0.5)
			count += 1
		lengths[count] = true
		trace.clear()
		brain.tick(0.5)
	check_equal([lengths.keys().min(), lengths.keys().max()], [5, 8])
