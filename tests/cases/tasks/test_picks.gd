extends "task_case.gd"

const BEST := {pick = WitsSelector.PICK_BEST}


class Doubled:
	extends WitsAction

	func compute_score():
		return 2.0


func test_scores_that_cross_back_and_forth_do_not_dither():
	var options := [lasting("A", {score = "a"}), lasting("B", {score = "b"})]
	start([selector("R", options, BEST)], {a = 1.0, b = 1.1})
	check_trace("+R +B")
	for i in 6:
		step({a = 1.2 if i % 2 == 0 else 1.0}, "")
	step({a = 1.4}, "-B! +A")


func test_a_selector_fails_when_no_score_is_above_zero():
	var options := [lasting("A", {score = "0"}), lasting("B", {score = "b"})]
	start([selector("R", options + [lasting("C", {score = "c"})], BEST)], {c = NAN})
	check_trace("+R -R!")


func test_a_nested_selector_takes_over_once_a_score_rises():
	start([selector("R", [selector("U", [lasting("A", {score = "a"})], BEST), lasting("B")])])
	check_trace("+R +B")
	step({a = 1}, "-B! +U +A")


func test_the_next_best_is_tried_after_a_failure():
	var options := [lasting("A"), failing("B", {score = "3"}), lasting("C", {score = "2"})]
	start([selector("R", options, BEST)])
	step({}, "+R +B -B! +C")


func test_random_picks_follow_the_scores():
	var options := [action("A"), action("B", {score = "3"}), action("C", {score = "0"})]
	start([selector("R", options, {pick = WitsSelector.PICK_RANDOM})], {}, {random_seed = 2})
	for i in 999:
		brain.tick()
	check_near(trace.count("+B"), 750, 45)
	check_equal(trace.count("+A") + trace.count("+B"), 1000)


func test_avoid_repeats_picks_the_same_child_only_when_no_other_can_run():
	for pick in 3:
		var options := [action("A", {duration = 2}), action("B", {duration = 2, condition = "b"})]
		start([selector("R", options, {pick = pick, avoid_repeats = true})], {b = true})
		for i in 17:
			brain.tick()
		check_equal([trace.count("-A"), trace.count("-B")], [3, 3])
		trace.clear()
		brain.set_value("b", false)
		for i in 6:
			brain.tick()
		check_equal(trace.count("-A"), 2)
		trace.clear()


func test_scores_and_decisions_can_be_read_while_nothing_runs():
	var inner := selector("U", [action("A", {score = "a"}), task(Doubled.new(), "B")], BEST)
	inner.add_child(action("C", {condition = "never"}))
	var root := selector("R", [action("Flee", {condition = "hurt"}), inner], {condition = "a"})
	start([root], {a = 1.5}, {autostart = false})
	check_equal(inner.get_scores(), {"A": 1.5, "B": 2.0, "C": 0.0})
	check_equal(root.decide(), find("B"))
	brain.set_value("hurt", true)
	check_equal(root.decide(), find("Flee"))
	brain.set_value("a", 0)
	check_equal(root.decide(), null)
	check_trace("")
