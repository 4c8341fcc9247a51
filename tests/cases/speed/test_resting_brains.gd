extends "../brain/brain_case.gd"
## A brain with nothing to do skips its conditions, and wakes for whatever could change them.


class Frames:
	extends Node
	var count := 0

	func process(_delta):
		count += 1


func test_every_way_to_change_a_value_wakes_it():
	var changes := {
		set_value = func(fsm): fsm.set_value("go", true),
		db = func(fsm): fsm.db.go = true,
		new_db = func(fsm): fsm.db = {go = true},
		initial_values = func(fsm): fsm.initial_values = {go = true},
		condition = func(fsm): fsm.get_node("A").get_child(0).condition = "not go",
		transition = func(fsm): link(fsm, "A", "B", {condition = "not go"}),
		nested = _nest_a_machine,
	}
	for change in changes:
		var fsm := _resting({condition = "go"})
		await ticks(5)
		changes[change].call(fsm)
		await ticks()
		check_equal(fsm.get_active_path(), "B", change)


func test_what_changes_without_notice_is_still_seen():
	var brains := range(4).map(func(_i): return _resting({condition = "not it_is"}))
	var kept: Dictionary = brains[0].db
	var given := {it_is = true}
	brains[1].db = given
	var node := Node.new()
	var list := [1]
	kept.it_is = true
	brains[2].set_value("it_is", node)
	brains[3].set_value("it_is", list)
	await ticks(5)
	check(brains.all(func(fsm): return fsm.is_in_state("A")))
	kept.it_is = false
	given.it_is = false
	node.free()
	list.clear()
	await ticks()
	check_equal(brains.map(func(fsm): return fsm.get_active_path()), ["B", "B", "B", "B"])


func test_its_clock_runs_but_not_while_it_is_paused():
	var fsm := _resting({condition = "go"})
	await ticks(30)
	fsm.process_mode = PROCESS_MODE_DISABLED
	await ticks(30)
	check_near(fsm.time_in_state, 0.5)


func test_a_wait_and_a_frame_hook_wake_it():
	var fsm := _resting({condition = "go"})
	var state: Frames = add(Frames.new(), fsm)
	await ticks(5)
	var start := Engine.get_physics_frames()
	await fsm.wait("A", 0.25)
	check_equal(Engine.get_physics_frames() - start, 15)
	await ticks(2)
	fsm.change_state(state)
	await ticks(10)
	check_equal(state.count, 10)


## The twin's dictionary has been handed out, so it never rests.
func test_random_machines_do_what_their_restless_twins_do():
	var random := RandomNumberGenerator.new()
	for number in 30:
		var twins := [_random_machine(number), _random_machine(number)]
		check(twins[1].db.is_empty())
		random.seed = number
		for tick in 150:
			var roll := random.randi() % 40
			for fsm in twins:
				if roll < 4:
					fsm.set_value(["x", "y"][roll % 2], roll > 1)
				elif roll == 4:
					fsm.send_event("poke")
			await ticks()
		check_equal(twins[0].get_history(), twins[1].get_history(), "machine %d" % number)
		check_equal(twins[0].save_state(), twins[1].save_state(), "machine %d" % number)
		for fsm in twins:
			fsm.get_parent().free()


func _random_machine(number: int) -> CustomStateMachine:
	var random := RandomNumberGenerator.new()
	random.seed = number
	var fsm := _plain(["A", "B", "C"])
	fsm.random_seed = 1 + number
	for i in 6:
		var settings := {condition = ["", "x", "y", "x and not y"][random.randi() % 4]}
		settings.event = "poke" if i == 0 else ""
		if not settings.condition or random.randi() % 2:
			settings.delay = random.randf_range(0.05, 0.4)
			settings.delay_max = 0.5 * (random.randi() % 2)
		var from := "." if i == 5 else "ABC"[i % 3]
		link(fsm, from, "ABC"[(i + 1 + random.randi() % 2) % 3], settings).name = "T%d" % i
	return spawn(fsm)


func _nest_a_machine(fsm: CustomStateMachine):
	var inner := _plain(["Inner"])
	inner.set_value("go", true)
	fsm.add_child(inner)


func _resting(settings: Dictionary) -> CustomStateMachine:
	var fsm := _plain(["A", "B"])
	link(fsm, "A", "B", settings)
	return spawn(fsm)


func _plain(states: Array) -> CustomStateMachine:
	var fsm := CustomStateMachine.new()
	for state in states:
		add(Node.new(), fsm).name = state
	return fsm
