extends "task_case.gd"

signal go
signal pair(first, second)


class Knight:
	extends Node
	signal swung
	var hits := 0

	func strike():
		var sword := RefCounted.new()
		set_meta("sword", weakref(sword))
		await swung
		await get_tree().create_timer(0.1).timeout
		hits += 1
		return sword == null


class Waiting:
	extends WitsAction
	signal never

	func run():
		await never


func two_steps():
	trace.append("a")
	await go
	trace.append("b")
	await go
	trace.append("c")


func nested_steps():
	await two_steps()
	trace.append("d")
	await go
	trace.append("e")
	return false


func test_run_may_await_functions_that_await_and_ends_with_its_result():
	start_ticking([selector("R", [running("A", nested_steps), lasting("B")])])
	check_trace("+R +A a")
	for expected in ["b", "c d", "e -A! +B"]:
		go.emit()
		check_trace(expected)


func test_an_abort_cancels_run_at_any_await():
	for emitted in 3:
		start([running("A", nested_steps), state("Other")])
		for i in emitted:
			go.emit()
		trace.clear()
		brain.change_state("Other")
		for i in 4:
			go.emit()
		check_trace("-A!")
		check_equal(go.get_connections(), [])


func test_an_await_gets_the_arguments_of_its_signal():
	start([running("A", func(): trace.append(str(await pair)))])
	pair.emit(1, 2)
	check_trace("+A [1, 2]")


func test_an_action_that_leaves_its_own_state_does_not_get_past_its_next_await():
	var body := func():
		await go
		brain.change_state("Other")
		await go
		trace.append("late")
	start([running("A", body), state("Other")])
	go.emit()
	go.emit()
	check_trace("+A -A!")


func test_the_agents_method_may_await():
	var knight := Knight.new()
	start_ticking([selector("R", [action("A", {method = "strike"}), lasting("B")])], {}, knight)
	knight.swung.emit()
	await ticks(10)
	check_equal(knight.hits, 1)
	check_trace("+R +A -A! +B")


func test_a_freed_enemy_never_resumes_and_leaks_no_local():
	for is_aborted in [false, true]:
		var knight := Knight.new()
		start_ticking([action("A", {method = "strike"}), state("Other")], {}, knight)
		var sword: WeakRef = knight.get_meta("sword")
		knight.swung.emit()
		if is_aborted:
			brain.change_state("Other")
		knight.free()
		await ticks(10)
		check_equal(sword.get_ref(), null)


func test_many_aborts_do_not_pile_up():
	start([task(Waiting.new(), "A")])
	var counts := []
	for turn in 2:
		for i in 200:
			brain.change_state("A")
		await ticks(2)
		counts.append(Performance.get_monitor(Performance.OBJECT_COUNT))
	check(counts[1] - counts[0] < 10, "objects: %s" % [counts])


func test_a_paused_machine_keeps_the_signal_until_it_runs_again():
	start_ticking([running("A", two_steps)])
	brain.process_mode = Node.PROCESS_MODE_DISABLED
	go.emit()
	await ticks(2)
	check_trace("+A a")
	brain.process_mode = Node.PROCESS_MODE_INHERIT
	await ticks(2)
	check_trace("b")


func test_a_missing_method_gets_one_error_and_fails():
	start([action("A", {method = "dance"})])
	step({}, "+A -A! +A -A!")
	check_error("Brain/A", 'no method "dance"')
	check("dance" in find("A")._get_warnings()[0])
