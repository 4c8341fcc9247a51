extends "res://cases/tasks/task_case.gd"
## The notes that a machine takes for the debugger.


## Logs each question that a brain asks of it.
class Counted:
	extends Node
	var asked := []
	var health := 100:
		get:
			asked.append("health")
			return health


class Moody:
	extends WitsAction
	var agent: Counted

	func can_run():
		agent.asked.append("can_run")
		return agent.asked.size() % 7 > 1

	func compute_score():
		agent.asked.append("score")
		return agent.asked.size() % 5


func test_each_shut_gate_gives_its_reason():
	var enemy := Counted.new()
	var never := task(Moody.new(), "Never")
	var children := [
		action("Flee", {condition = "angry and agent.health < 30 and missing"}),
		action("Chase", {condition = "target"}),
		sequence("Fight", [action("Aim", {condition = "ammo > 0"})]),
		selector("Choose", [action("Zero", {score = "0"})]),
		action("Shout", {cooldown = 5.0, duration = 1.0}),
		lasting("Rest"),
		never,
	]
	_watch(start([selector("Think", children)], {angry = true, ammo = 0}, {}, enemy))
	for i in 3:
		brain.tick()
	var expected := {
		"Think/Flee": "agent.health is 100, so agent.health < 30 is false",
		"Think/Chase": "target is null",
		"Think/Fight": "its first child cannot run",
		"Think/Fight/Aim": "ammo is 0, so ammo > 0 is false",
		"Think/Choose": "no child can be picked",
		"Think/Shout": "cooldown, 3.0 s left",
	}
	check_equal(_all("shut"), expected)
	check_equal(_all("result")["Think/Shout"], "succeeded")
	brain.set_value("target", enemy)
	brain.tick()
	check_equal(_all("result")["Think/Rest"], "interrupted")
	check(not _all("shut").has("Think/Chase"))


func test_scores_are_those_of_a_selector_that_goes_by_them():
	var children := [lasting("Eat", {score = "hunger / 10"}), lasting("Nap", {score = "0.5"})]
	var best := selector("Best", children, {pick = WitsSelector.PICK_BEST})
	_watch(start([selector("Think", [best])], {hunger = 8}))
	brain.tick()
	check_equal(_all("score"), {"Think/Best/Eat": 0.8, "Think/Best/Nap": 0.5})


func test_a_planner_tells_its_goal_or_what_it_lacks():
	var chop := lasting("Chop", {condition = "has_axe", effect = "wood += 1"})
	_watch(start([task(WitsPlanner.new(), "Work", {goals = ["wood >= 1"]}, [chop])]))
	brain.tick()
	var lack := '"wood >= 1" has no plan. No action provides "has_axe", which Chop needs.'
	check_equal(_all("shut"), {Work = lack})
	brain.set_value("has_axe", true)
	brain.tick()
	check_equal([_all("shut"), _all("remark")], [{}, {Work = "goal: wood >= 1"}])


func test_a_transition_tells_its_false_condition_or_the_rest_of_its_delay():
	var exits := [transition("B", {condition = "fear > 2"}), transition("C", {delay = 5.0})]
	_watch(start([state("A", exits), state("B"), state("C")], {fear = 1.5}))
	brain.tick(2.0)
	var found: Dictionary = WitsDebugDraw._get_trace(brain, 0).transitions
	check_equal(found["A/ToB"].shut, "fear is 1.5, so fear > 2 is false")
	check_equal(found["A/ToC"].time_left, 3.0)


func test_a_watched_brain_asks_and_does_exactly_what_an_unwatched_one_does():
	var runs := [false, true].map(_play)
	check(runs[0][0].size() > 200 and runs[0][1].size() > 100, "the brain was busy")
	check_equal(runs[1], runs[0])


func test_an_unwatched_brain_takes_no_notes_and_a_note_keeps_no_value_alive():
	start([action("Wait", {condition = "not thing"})], {thing = RefCounted.new()})
	brain.tick()
	check_equal(WitsDebugDraw._get_trace(brain, 0), {})
	brain.set_value("thing", RefCounted.new())
	var thing: WeakRef = weakref(brain.get_value("thing"))
	_watch(brain)
	brain.tick()
	check_equal(_all("shut"), {Wait = "not thing is false"})
	brain.set_value("thing", null)
	await ticks(2)
	check_equal(thing.get_ref(), null)


func _play(is_watched: bool) -> Array:
	trace.clear()
	var enemy := Counted.new()
	var moods := func(title): return task(Moody.new(), title, {duration = 1.0, duration_max = 3.0})
	var steps := [moods.call("Chop"), action("Buy", {effect = "wood += 1", cost = "9"})]
	steps[0].effect = "wood += 1"
	var children := [
		action("Flee", {condition = "wood > 0 and agent.health < 0"}),
		task(WitsPlanner.new(), "Plan", {goals = ["wood >= 3 and agent.health > 0"]}, steps),
		selector("Dice", ["A", "B"].map(moods), {pick = WitsSelector.PICK_RANDOM, cooldown = 2.0}),
		selector("Best", ["C", "D"].map(moods), {pick = WitsSelector.PICK_BEST}),
		transition("Dead", {condition = "agent.health <= 0"}),
	]
	start([selector("Think", children), state("Dead")], {wood = 0}, {random_seed = 5}, enemy)
	WitsDebugDraw._set_traced(brain, is_watched)
	for i in 200:
		brain.tick(0.5)
		WitsDebugDraw._get_trace(brain, 0)
		if i % 50 == 0:
			brain.set_value("wood", 0)
	return [enemy.asked, trace.duplicate()]


func _watch(machine: CustomStateMachine):
	WitsDebugDraw._set_traced(machine, true)


func _all(fact: String) -> Dictionary:
	var found := {}
	var tasks: Dictionary = WitsDebugDraw._get_trace(brain, 0).tasks
	for path in tasks:
		if fact in tasks[path]:
			found[path] = tasks[path][fact]
	return found
