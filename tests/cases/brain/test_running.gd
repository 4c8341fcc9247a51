extends "brain_case.gd"
## The settings of the Running group, threads, and the limits.


class Timed:
	extends Node
	var seconds := 0.0

	func process(delta):
		seconds += delta


class Steering:
	extends Node
	var agent := "its own"


func clean_up():
	Engine.time_scale = 1.0


func test_delays_and_hooks_follow_the_time_scale():
	var fsm := build(["B"])
	var timed: Timed = add(Timed.new(), fsm)
	timed.name = "A"
	fsm.entry_state = "A"
	link(fsm, "A", "B", {delay = 0.1})
	Engine.time_scale = 0.5
	await ticks(2)
	spawn(fsm)
	await ticks(10)
	check_near(fsm.time_in_state, 5.0 / 60)
	check_near(timed.seconds, 5.0 / 60, 0.01)
	await ticks(2)
	check_trace("+B")


func test_without_autostart_it_waits_for_start():
	var fsm := build(["A", "B"])
	fsm.autostart = false
	link(fsm, "A", "B", {event = "go"})
	spawn(fsm).set_value("n", 1)
	await ticks(2)
	fsm.send_event("go")
	check(not fsm.is_running() and fsm.current_state == null)
	check(not fsm.change_state("B"))
	check_error("Call start()")
	fsm.start()
	await ticks(2)
	check_trace("+A")
	check_equal([fsm.current_state.updates, fsm.get_value("n")], [2, 1])


func test_states_get_the_agent_at_agent_path_and_follow_a_new_one():
	var fsm := build(["F/A"])
	var own: Steering = add(Steering.new(), fsm)
	var enemy := Node.new()
	var body: Node = add(Node3D.new(), enemy)
	body.name = "Body"
	fsm.agent_path = "../Body"
	spawn(fsm, enemy)
	check_equal([fsm.agent, fsm.get_node("F").agent, fsm.get_node("F/A").agent], [body, body, body])
	fsm.agent_path = ""
	await ticks()
	check_equal([fsm.get_node("F/A").agent, own.agent], [enemy, "its own"])


func test_a_seed_repeats_its_delays_and_another_does_not():
	var runs := [7, 7, 8].map(_random_delays)
	check_equal(runs[0], runs[1])
	check(runs[0] != runs[2] and runs[0].min() >= 1 and runs[0].max() <= 3)
	check(runs[0].max() - runs[0].min() > 0.5)


func test_values_follow_a_machine_between_nests_and_dictionaries():
	var fsm := spawn(build(["F/A"]))
	var other := spawn(build(["A"]))
	var inner: CustomStateMachine = fsm.get_node("F")
	other.set_value("n", 2)
	for n in 2:
		inner.set_value("n", n)
		check_equal([inner.get_value("n"), fsm.get_value(&"n")], [n, n])
	fsm.db = {n = 3, none = null}
	check_equal([inner.get_value("n"), inner.get_value("m", 4)], [3, 4])
	check_equal([inner.get_value("m"), inner.get_value("none", 4)], [null, null])
	inner.reparent(other)
	check_equal([inner.get_value("n"), inner.get_value("n")], [2, 2])
	inner.free()
	for n in 20:
		var next := spawn(build(["A"]))
		check_equal([next.get_value("n"), next.get_value("n")], [null, null])
		next.set_value("n", n)
		next.free()


func test_typed_variants_reach_the_values():
	var fsm := spawn(build(["A"]))
	var key: Variant = "bag"
	var value: Variant = [1]
	fsm.set_value(key, value)
	var found: Variant = "old"
	found = fsm.get_value(key, key)
	check(is_same(found, value))


func test_another_thread_is_refused_and_changes_nothing():
	if lacks("threads"):
		return
	var fsm := build(["A", "B"])
	var transition := link(fsm, "A", "B", {event = "go"})
	spawn(fsm).set_value("n", 1)
	var calls := [fsm.stop, fsm.restart, fsm.tick, fsm.save_state, fsm.get_history, fsm.get_graph]
	calls += [fsm.change_state.bind("B"), fsm.send_event.bind("go"), fsm.set_value.bind("n", 2)]
	calls += [fsm.get_active_path, fsm.is_running, fsm.get_current_state, fsm.get_state_list]
	calls += [fsm.set_db.bind({}), transition.set_to.bind("A"), transition.get_time_left]
	for action: Callable in calls:
		_on_thread(action)
		check_error("another thread")
	check_trace("")
	check_equal([_on_thread(fsm.get_value.bind("n")), transition.to], [1, "B"])


func test_a_machine_may_be_prepared_on_another_thread():
	if lacks("threads"):
		return
	var prepare := func():
		var made := build(["A", "B"])
		link(made, "A", "B", {condition = "n == 1"})
		made.set_value("n", 1)
		made.start()
		return made
	var fsm := spawn(_on_thread(prepare))
	await ticks()
	check_trace("-A +B")
	check_equal(fsm.get_value("n"), 1)


func test_machines_nest_64_deep_and_no_deeper():
	var fsm := spawn(build(["M/".repeat(63) + "A"]))
	check(fsm.is_in_state("A"))
	check(fsm.load_state(fsm.save_state()))
	fsm = spawn(build(["M/".repeat(70) + "A"]))
	check_error("at most 64 deep")
	check_equal(fsm.get_active_path().count("M"), 64)


func test_a_full_queue_refuses_with_one_error_and_recovers():
	var fsm := spawn(build(["A", "B", "C"]))
	var answers := []
	fsm.get_node("B").on.enter = func():
		for i in 5000:
			answers.append(fsm.change_state("C"))
	fsm.change_state("B")
	check_error("4096 calls")
	check_equal(answers.count(true), 4096)
	check(fsm.change_state("A") and fsm.is_in_state("A"))


func _random_delays(random_seed: int) -> Array:
	var fsm := build(["A"])
	fsm.random_seed = random_seed
	var transition := link(fsm, "A", "A", {delay = 1, delay_max = 3})
	spawn(fsm)
	var delays := []
	for i in 12:
		fsm.tick(0)
		delays.append(transition.get_time_left())
		fsm.tick(3)
	return delays


func _on_thread(action: Callable):
	var thread := Thread.new()
	thread.start(action)
	return thread.wait_to_finish()
