extends "task_case.gd"

const Chart := preload("res://addons/wits/editor/graph/chart.gd")


class Early:
	extends Node
	var fsm
	var agent
	var seen := []

	func _ready():
		seen = [fsm, agent]


func test_a_transition_takes_the_end_of_a_root():
	var first := action("A", {duration = 1}, [transition("B", {event = "succeeded"})])
	var second := failing("B")
	second.add_child(transition("C", {event = "failed", delay = 2.0}))
	start([first, second, lasting("C")])
	step({}, "+A -A +B -B!")
	step({}, "")
	step({}, "+C")


func test_roots_that_end_at_once_and_lead_to_each_other_do_not_hang():
	var ends := {event = "succeeded"}
	start([action("A", {}, [transition("B", ends)]), action("B", {}, [transition("A", ends)])])
	check_trace("+A -A +B -B")
	step({}, "+A -A +B -B")


func test_a_change_that_an_action_asks_for_comes_before_the_next_step():
	var leaves := running("A", func(): brain.change_state("Other"), {condition = "go"})
	start([sequence("S", [leaves, action("B")]), state("Other")])
	step({go = true}, "+S +A -A -S!")


func test_a_transition_under_a_task_applies_while_it_runs():
	var second := lasting("B", {}, [transition("Other", {condition = "in_state('S/B')"})])
	start([sequence("S", [action("A", {duration = 1}), second]), state("Other")])
	step({}, "+S +A -A +B")
	step({}, "-B! -S!")
	var causes := brain.get_history().map(func(change): return [change.cause, change.to])
	check_equal(causes, [["start", "S/A"], ["task", "S/B"], ["condition", "Other"]])


func test_changing_to_a_state_below_a_root_is_refused():
	start([selector("R", [lasting("A"), lasting("B")])])
	check(not brain.change_state("R/B"))
	check_error('"R/B" is below the task "R"')
	find("A").add_child(transition("B"))
	step({}, "+R +A")
	check_error("ToB", "below the task")


func test_a_machine_is_a_leaf_with_the_same_values():
	var states := [state("X", [transition("Y", {condition = "next"})]), state("Y")]
	var inner := task(CustomStateMachine.new(), "M", {initial_values = {own = 1}}, states)
	start([selector("R", [lasting("A", {condition = "stop"}), sequence("S", [inner])])])
	step({next = true}, "+R +S")
	check_equal([brain.get_active_path(), brain.get_value("own")], ["R/S/M/Y", 1])
	check(inner.change_state("X"))
	step({stop = true, next = false}, "-S! +A")
	check(not inner.is_running())


func test_states_under_tasks_have_their_machine_when_they_are_ready():
	var nodes := [Early.new(), Early.new(), Early.new()]
	start([selector("R", [nodes[0]])])
	find("R").add_child(nodes[1])
	find("R").add_child(sequence("S", [nodes[2]]))
	for node in nodes:
		check_equal(node.seen, [brain, brain.get_parent()])


func test_children_may_be_added_and_freed_while_the_tree_runs():
	start([selector("R", [sequence("S", [lasting("A"), lasting("B")])])], {go = true})
	find("A").free()
	step({}, "+R +S +A +B")
	find("R").add_child(lasting("New", {condition = "go"}))
	find("R").move_child(find("New"), 0)
	step({}, "-B! -S! +New")


func test_an_action_may_free_its_enemy():
	var dies := running("A", func(): brain.get_parent().queue_free(), {condition = "go"})
	start_ticking([sequence("S", [dies, lasting("B")])])
	brain.set_value("go", true)
	await ticks(3)
	check(not is_instance_valid(brain))


func test_a_save_holds_the_running_path_rounds_cooldowns_and_durations():
	var shout := action("Shout", {cooldown = 6.0})
	var chop := action("Chop", {duration = 2, repeat = 3, effect = "wood += 1"})
	start([selector("R", [shout, sequence("S", [action("Walk"), chop, lasting("Rest")])])])
	for i in 5:
		brain.tick()
	var saved := JSON.stringify(brain.save_state())
	var futures := []
	for turn in 2:
		trace.clear()
		for i in 12:
			brain.tick()
			trace.append(str(brain.get_value("wood")))
		futures.append(trace.duplicate())
		check(brain.load_state(JSON.parse_string(saved)))
		check_equal(brain.get_active_path(), "R/S/Chop")
	check_equal(futures[1], futures[0])


func test_an_awaiting_action_starts_again_on_load():
	var body := func():
		trace.append(str(brain.is_loading_state()))
		await brain.wait("A", 2.0)
	start([sequence("S", [action("First"), running("A", body)])])
	trace.clear()
	brain.load_state(brain.save_state())
	check_trace("-A! -S! +S +A true")
	check(not brain.is_loading_state())


func test_a_mistake_in_an_expression_gets_one_error_and_shuts_the_gate():
	start([selector("R", [lasting("A", {condition = "a >"}), lasting("B")])])
	step({}, "+R +B")
	check_error("R/A", "condition, column")


func test_a_task_outside_a_machine_gets_a_warning_and_one_error():
	var stray = add(selector("R", [action("A")]))
	await ticks(3)
	check_error("no machine runs this task")
	check_equal([stray._get_warnings().size(), stray.get_child(0)._get_warnings().size()], [1, 0])


func test_a_child_that_always_succeeds_warns_of_the_selectors_children_below_it():
	var always := {condition = "alarmed", result = WitsTask.RESULT_SUCCESS}
	var wrapped = sequence("S", [action("Step", always), action("Next")])
	start([selector("R", [action("A", always), wrapped, action("Last", always)])])
	var warnings = find("A")._get_warnings()
	check(warnings.size() == 1 and "never gets to S" in warnings[0], str(warnings))
	for title in ["Step", "Last"]:
		check_equal(find(title)._get_warnings().size(), 0, title)
	find("R").pick = WitsSelector.PICK_BEST
	check_equal(find("A")._get_warnings().size(), 0)


func test_what_is_too_deep_or_too_wide_is_ignored_with_one_error():
	var deep: Node = action("A")
	for i in 64:
		deep = sequence("S", [deep])
	start([deep])
	check_error("at most 64 deep")
	start([sequence("S", range(1025).map(func(i): return action("A%d" % i, {effect = "n += 1"})))])
	check_error("at most 1024 children")
	check_equal(brain.get_value("n"), 1024)


func test_the_graph_tells_of_each_task():
	start([selector("R", [failing("A", {cooldown = 3.0}), lasting("B", {score = "2"})])])
	var states: Array = brain.get_graph().states.slice(1)
	check_equal(states.map(func(it): return it.type), ["task", "task", "task"])
	check_equal([states[1].task.cooldown_left, states[2].task.status], [3.0, "running"])
	check_equal([states[0].task["class"], states[2].task.score], ["WitsSelector", "2"])


func test_the_debuggers_chart_nests_tasks_and_shows_their_conditions():
	start([selector("R", [lasting("A", {condition = "go", effect = "n += 1"}), state("B")])])
	var states: Array = Chart.of(brain, false).states
	check_equal(states.map(func(it): return it.takes_children), [true, false, false])
	check_equal(states.map(func(it): return it.path), ["R", "R/A", "R/B"])
	check_equal([states[1].kind, states[1].lines], ["action", [["if", "go"], ["then", "n += 1"]]])
	check_equal([Chart.root_of(find("A")), Chart.root_of(find("B"))], [brain, brain])
