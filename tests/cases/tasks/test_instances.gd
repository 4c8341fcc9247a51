extends "task_case.gd"
## Brains of one scene share their names and their trees' shapes, yet each follows its own edits.


class Shut:
	extends WitsAction

	func can_run():
		return false


func test_a_rename_changes_the_paths_of_one_brain_only():
	var first := _guard()
	var second := _guard()
	find("Root").name = "Other"
	second.tick(1.0)
	check_equal(second.is_in_state("Other/Rest"), true)
	check_equal(first.is_in_state("Root/Rest"), true)


func test_a_script_that_is_set_in_play_changes_one_brain_only():
	var first := _guard()
	var second := _guard()
	find("Rest").set_script(Shut)
	first.tick(1.0)
	second.tick(1.0)
	check_equal(first.is_in_state("Root/Rest"), true)
	check_equal(second.is_in_state("Root/Walk"), true)


func test_paths_stay_right_after_thousands_of_names():
	var first := _guard()
	for round_number in 5:
		var steps := range(1000).map(func(nth): return action("N%d_%d" % [round_number, nth]))
		steps[0].duration = 100.0
		start([sequence("Root", steps)])
		check_equal(brain.is_in_state("Root/N%d_0" % round_number), true)
	check_equal(first.is_in_state("Root/Rest"), true)
	check_equal(_guard().is_in_state("Root/Rest"), true)


func _guard() -> CustomStateMachine:
	var options := [action("Rest", {duration = 100.0}), action("Walk", {duration = 100.0})]
	return start([selector("Root", options)])
