extends "res://lib/test_case.gd"
## WitsPlanner. The machine is ticked by hand, and each action writes its name to the trace.

const FIRE := {
	FetchAxe = {effect = "has_axe = true"},
	Chop = {condition = "has_axe", effect = "wood += 2"},
	Gather = {effect = "wood += 1", cost = "3"},
	Dance = {effect = "joy += 1", cost = "0"},
	Light = {condition = "wood >= 3", effect = "wood -= 3; fire = true"},
}

var _trace := []
var _fsm: CustomStateMachine
var _planner: WitsPlanner


class Act:
	extends WitsAction
	var trace: Array
	var works := true
	var is_able := true
	var asked := 0
	var on_ask := func(): pass

	func can_run() -> bool:
		asked += 1
		on_ask.call()
		return is_able

	func run() -> bool:
		trace.append(name)
		return works


func test_it_runs_the_cheapest_plan_and_waits_while_the_goal_holds():
	_start(["fire"], FIRE)
	check_equal(_names(_planner.find_plan()), "FetchAxe Chop Chop Light")
	_run(10, "FetchAxe Chop Chop Light")
	check_equal([_fsm.db.wood, _fsm.db.fire], [1, true])
	check_equal(_planner.explain(), '"fire" already holds.')
	check_equal(_planner.find_plan(), [] as Array[Node])
	_fsm.db.fire = false
	_run(10, "Chop Light")


func test_an_action_comes_twice_when_the_goal_needs_that():
	var mine := {condition = "gold < 5", effect = "gold += 5"}
	var buy := {condition = "gold >= 5", effect = "gold -= 5; sword = true"}
	_start(["sword and gold >= 5"], {Mine = mine, Buy = buy}, {gold = 0})
	_run(10, "Mine Buy Mine")


func test_a_spoilt_plan_is_replaced_and_no_step_is_skipped():
	_start(["fire"], FIRE, {}, 1.0)
	_run(25, "FetchAxe Chop Chop")
	check_equal(_names(_planner.get_plan()), "Chop Light")
	_fsm.db.wood = 0
	_run(40, "Chop Light")
	check(_fsm.db.fire)


func test_a_step_whose_need_is_lost_midway_is_aborted_and_planned_again():
	_start(["fire"], FIRE, {}, 1.0)
	_run(15, "FetchAxe Chop")
	_fsm.db.has_axe = false
	_run(60, "FetchAxe Chop Chop Light")


func test_a_failing_step_gives_way_to_another_plan():
	_start(["fire"], FIRE)
	_planner.get_node("Chop").works = false
	_run(10, "FetchAxe Chop Gather Gather Gather Light")


func test_a_failed_step_is_tried_again_while_a_lesser_goal_is_pursued():
	var actions := {
		Chop = {effect = "wood += 1"}, Rest = {effect = "rested = true", duration = 900}
	}
	_start(["wood >= 1", "rested"], actions)
	_planner.get_node("Chop").works = false
	_run(8, "Chop Rest")
	_run(12, "Chop Rest")
	_run(10, "")
	_planner.get_node("Chop").works = true
	_run(20, "Chop Rest")
	check_equal(_fsm.db.wood, 1)


func test_a_step_that_never_works_leaves_time_for_a_lesser_goal():
	var actions := {Chop = {effect = "wood += 1"}, Rest = {effect = "rested = true", duration = 10}}
	_start(["wood >= 1", "rested"], actions)
	_planner.get_node("Chop").works = false
	_fsm.start()
	for tick in 300:
		_fsm.tick(0.1)
	check(_fsm.get_value("rested", false))


func test_a_selector_comes_back_to_a_planner_whose_step_has_failed():
	_start(["wood >= 1"], {Chop = {effect = "wood += 1", works = false}})
	_planner.search_interval = 0.0
	var selector: WitsSelector = add(WitsSelector.new(), _fsm)
	_planner.reparent(selector)
	add(Node.new(), selector)
	_fsm.start()
	_fsm.tick(0.1)
	check(_trace.has(&"Chop") and not _fsm.db.has("wood"))
	_planner.get_node("Chop").works = true
	for tick in 5:
		_fsm.tick(0.1)
	check_equal(_fsm.get_value("wood"), 1)


func test_without_a_plan_it_waits_until_a_value_changes():
	var chop := {condition = "has_axe and agent.name == 'Ann'", effect = "wood += 1"}
	_start(["wood >= 1"], {Chop = chop})
	_run(20, "")
	var reason := '"wood >= 1" has no plan. No action provides "has_axe", which Chop needs.'
	check_equal(_planner.explain(), reason)
	_fsm.db.has_axe = true
	_run(20, "")
	check(_planner.explain().contains("agent.name == 'Ann'"))
	check(_planner.get_node("Chop").asked == 0, "a ruled-out action is not asked")
	_fsm.get_parent().name = "Ann"
	_run(7, "Chop")


func test_a_more_important_goal_takes_over_unless_the_step_is_held():
	for is_held in [false, true]:
		var work := {effect = "gold += 1", interruptible = not is_held}
		_start(["not hungry", "gold >= 2"], {Work = work, Eat = {effect = "hungry = false"}}, {}, 1)
		_run(5, "Work")
		_fsm.db.hungry = true
		_run(2, "" if is_held else "Eat")
		_run(50, "Eat Work" if is_held else "Work Work")
		check_equal(_fsm.db.gold, 2)


func test_a_goal_without_a_plan_does_not_block_the_next():
	_start(["crown", "gold >= 2"], {Work = {effect = "gold += 1"}})
	_run(20, "Work Work")
	check_equal(_planner.explain().get_slice_count("\n"), 2)


func test_an_endless_counter_ends_at_the_bound_over_several_ticks():
	_start(["x == 0.5", "rested"], {Up = {effect = "x += 1"}, Rest = {effect = "rested = true"}})
	_planner.max_states = 200_000
	_run(2, "")
	_run(20, "Rest")
	check(_planner.explain().contains("limit of 200000 states (max_states)"))


func test_effects_that_never_come_true_do_not_hang_the_game():
	_start(["done"], {Try = {effect = "done = true"}})
	_planner.apply_effects = false
	_fsm.start()
	for tick in 10:
		_fsm.tick(0.1)
	check(_trace.size() >= 5 and _trace.size() <= 22, "about one try in each tick")
	check(not _fsm.db.has("done"))


func test_cooldowns_and_can_run_rule_actions_out():
	_start(["fire"], FIRE)
	_planner.get_node("FetchAxe").is_able = false
	check_equal(_names(_planner.find_plan()), "Gather Gather Gather Light")
	_planner.get_node("Gather").cooldown = 2.0
	_run(10, "Gather")
	check(_planner.explain().contains("Gather cannot run now"))
	_run(60, "Gather Gather Light")


func test_it_reports_success_and_failure_to_transitions():
	for goal in ["fire", "crown"]:
		_start([goal], FIRE)
		for event in ["succeeded", "failed"]:
			var state := Node.new()
			state.name = event
			_fsm.add_child(state)
			var transition := WitsTransition.new()
			transition.event = event
			transition.to = event
			_planner.add_child(transition)
		_fsm.start()
		for tick in 5:
			_fsm.tick(0.1)
		check_equal(_fsm.is_in_state("succeeded"), goal == "fire")


func test_a_save_holds_the_plan():
	_start(["fire"], FIRE, {}, 1.0)
	_run(15, "FetchAxe Chop")
	var saved = JSON.parse_string(JSON.stringify(_fsm.save_state()))
	_start(["fire"], FIRE, {}, 1.0)
	_planner.get_node("Gather").cost = "0"
	_fsm.load_state(saved)
	_fsm.start()
	_fsm.tick(0.1)
	check_equal(_names(_planner.get_plan()), "Chop Chop Light")
	for tick in 40:
		_fsm.tick(0.1)
	check(_fsm.db.fire and "Gather" not in _trace)


func test_children_and_goals_may_change_while_it_runs():
	_start(["fire"], FIRE, {}, 1.0)
	_run(15, "FetchAxe Chop")
	_planner.move_child(_planner.get_node("Light"), 0)
	_planner.get_node("Chop").free()
	_run(12, "Gather Gather")
	_planner.goals = ["joy >= 1"]
	_run(30, "Dance")


func test_a_script_may_free_the_agent_or_ask_again_during_a_search():
	_start(["fire"], FIRE)
	_planner.get_node("Dance").free()
	for name in ["FetchAxe", "Gather", "Light"]:
		_planner.get_node(name).effect = ""
	_planner.goals = ["wood >= 1"]
	_fsm.db.has_axe = true
	_planner.get_node("Chop").on_ask = _planner.find_plan
	_planner.find_plan()
	check_error("without end")
	_planner.get_node("Chop").on_ask = _fsm.get_parent().queue_free
	_run(1, "Chop")


func test_mistakes_are_warned_of():
	_start(["fire", "wood >"], FIRE)
	check(_planner._get_warnings()[0].contains("column 7"))
	_run(5, "")
	check_error("goals[1], column 7")
	_planner.goals = []
	_planner.get_node("Dance").effect = ""
	check_equal(_planner._get_warnings().size(), 2)
	var stray := WitsPlanner.new()
	check_equal(stray.find_plan().size(), 0)
	check_error("CustomStateMachine")
	stray.free()


func _start(goals: Array, actions: Dictionary, values := {}, seconds := 0.0):
	var agent := Node2D.new()
	_fsm = add(CustomStateMachine.new(), agent)
	_fsm.tick_mode = CustomStateMachine.TICK_MANUAL
	_fsm.autostart = false
	_fsm.db.merge(values)
	_planner = add(WitsPlanner.new(), _fsm)
	_planner.name = "Planner"
	_planner.goals = goals
	for title: String in actions:
		var action := Act.new()
		action.name = title
		action.trace = _trace
		action.duration = seconds
		for key in actions[title]:
			action.set(key, actions[title][key])
		_planner.add_child(action)
	add(agent)
	_trace.clear()


## Runs that many ticks of a tenth of a second.
func _run(count: int, expected: String):
	_fsm.start()
	for tick in count:
		_fsm.tick(0.1)
	check_equal(" ".join(_trace), expected)
	_trace.clear()


func _names(plan: Array) -> String:
	return " ".join(plan.map(func(step): return step.name))
