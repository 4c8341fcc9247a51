extends "brain_case.gd"

signal struck(by, damage, where)


class Listener:
	extends WitsState
	var heard := 0

	func unhandled_input(_event):
		heard += 1


func test_an_event_moves_each_parallel_region_with_its_payload():
	var fsm := build(["Legs/Stand", "Legs/Run", "Arms/Rest", "Arms/Fire"])
	fsm.parallel = true
	link(fsm, "Legs/Stand", "Run", {event = "go"})
	link(fsm, "Arms/Rest", "Fire", {event = "go"})
	struck.connect(spawn(fsm).relay_event.bind("go"))
	struck.emit(null, 5, "back")
	check_equal(Array(fsm.get_active_paths()), ["Legs/Run", "Arms/Fire"])
	check_equal(fsm.get_node("Arms").payload, [null, 5, "back"])
	check_equal(fsm.get_history()[-1].cause, "event")
	fsm.send_event("og")
	fsm.send_event("og", 1)
	check_warning('"og"', "go")


func test_a_nested_machine_may_resume():
	var fsm := spawn(build(["F/A", "F/B", "Hurt"]))
	fsm.get_node("F").resume_last_state = true
	for state in ["B", "Hurt", "F"]:
		fsm.change_state(state)
	check_equal([fsm.get_active_path(), fsm.previous_state], ["F/B", "Hurt"])


func test_an_any_state_condition_fires_once_and_order_is_priority():
	var fsm := build(["A", "Flee", "Die"])
	link(fsm, ".", "Die", {condition = "\ufeffhealth\u00a0<= 0\r\nand not target"})
	link(fsm, ".", "Flee", {condition = "health < 30"})
	spawn(fsm).db["target"] = Node.new()
	fsm.db["target"].free()
	fsm.db["health"] = 0
	await ticks(4)
	check_trace("-A +Die")


func test_a_delay_counts_while_its_condition_holds():
	var fsm := build(["A", "B"])
	fsm.tick_mode = CustomStateMachine.TICK_MANUAL
	link(fsm, "A", "B", {condition = "lost", delay = 2})
	spawn(fsm)
	for lost in [true, false, true]:
		fsm.set_value("lost", lost)
		fsm.tick()
	await ticks(2)
	check_equal([fsm.get_active_path(), fsm.time_in_state], ["A", 3.0])
	fsm.tick()
	check_trace("-A +B")


func test_mistakes_are_warned_of_and_names_are_suggested():
	var fsm := build(["A", "F/B"])
	var transition := link(fsm, "A", "F", {condition = "a and quit()"})
	check(transition._get_warnings()[0].contains("column 11: a condition cannot call"))
	var to := transition.get_property_list().filter(func(p): return p.name == "to")
	check_equal(to[0].hint_string, "A,F,F/B")
	check_equal(fsm.get_graph().transitions[0].to, "F")
	spawn(fsm)
	check_error("column 11")


func test_a_crowd_takes_turns():
	var crowd := []
	for i in 60:
		crowd.append(spawn(build(["A"])))
		crowd[-1].update_interval = 0.1
	var total := func(): return crowd.reduce(func(n, m): return n + m.current_state.updates, 0)
	for tick in 12:
		await ticks()
		check_near(total.call(), 10 * (tick + 1), 3)


func test_a_wait_ends_with_its_state():
	var fsm := spawn(build(["A", "B"]))
	fsm.get_node("B").on.enter = func():
		await fsm.wait("B", 0.05)
		trace.append("woke")
	for state in ["B", "A", "B"]:
		fsm.change_state(state)
	await ticks(6)
	check_trace("-A +B -B +A -A +B woke")


func test_a_wait_belongs_to_the_state_that_it_names_whoever_calls():
	var fsm := build(["Fight/Aim", "Fight/Fire", "Dead"])
	fsm.wait(fsm, 1)
	check_error("before its start")
	spawn(fsm)
	var pause := func(state):
		await fsm.wait(state, 0.05)
		trace.append("woke:" + state.name)
	for path in [".", "Fight", "Fight/Aim", "Dead"]:
		pause.call(fsm.get_node(path))
	fsm.change_state("Fire")
	await ticks(6)
	check_trace("-Aim +Fire woke:Brain woke:Fight")


func test_a_transition_takes_a_path_as_godot_would_write_it():
	for path in ["../B", "../../B"]:
		var fsm := build(["A", "B"])
		link(fsm, "A", path, {event = "go"})
		spawn(fsm).send_event("go")
		check_trace("-A +B")


func test_an_agent_path_that_leads_nowhere_gets_one_error():
	var fsm := build(["A"])
	fsm.agent_path = "../Nobody"
	spawn(fsm)
	await ticks(2)
	check_error("agent_path", "../Nobody")


func test_a_save_from_before_an_initial_value_was_added_keeps_that_value():
	var old := spawn(build(["A"]))
	old.set_value("health", 3)
	var fsm := build(["A"])
	fsm.initial_values = {"health": 100, "ammo": 5}
	spawn(fsm).set_value("ammo", 1)
	check(fsm.load_state(old.save_state()))
	check_equal(fsm.db, {"health": 3, "ammo": 5})


func test_a_state_signals_its_entry_and_hears_input_only_while_active():
	var fsm := build(["A"])
	var state: Listener = add(Listener.new(), fsm)
	state.entered.connect(trace.append.bind("entered"))
	spawn(fsm)
	await ticks()
	get_viewport().push_input(InputEventKey.new())
	fsm.change_state(state)
	get_viewport().push_input(InputEventKey.new())
	check_trace("-A entered")
	check_equal(state.heard, 1)


func test_values_keep_their_types_through_every_format():
	var fsm := spawn(build(["A", "B"]))
	var counts: Dictionary[String, int] = {"a": 1}
	var route: Array[Vector3] = [Vector3(0.1, 2, 3)]
	var nodes: Array[Node] = [self]
	fsm.db = {big = (1 << 60) + 1, third = 1.0 / 3, far = INF, c = counts, r = route, n = nodes}
	fsm.db[Vector2i.ONE] = [PackedByteArray([1, 2, 3]), PackedVector2Array([Vector2.UP]), self]
	for type in TYPE_MAX:
		if type not in [TYPE_RID, TYPE_OBJECT, TYPE_CALLABLE, TYPE_SIGNAL]:
			fsm.db[type] = type_convert(null, type)
	fsm.change_state("B", 7)
	var saved := fsm.save_state()
	var file := ConfigFile.new()
	file.set_value("a", "b", saved)
	file.parse(file.encode_to_text())
	var json = JSON.parse_string(JSON.stringify(saved))
	for copy in [json, bytes_to_var(var_to_bytes(saved)), file.get_value("a", "b")]:
		var twin := spawn(build(["A", "B"]))
		check(twin.load_state(copy))
		check_equal([twin.db, twin.payload, twin.get_active_path()], [fsm.db, 7, "B"])
		check(twin.db.r.is_same_typed(route) and twin.db.c.is_same_typed(counts))


func test_what_cannot_be_saved_is_named_and_kept():
	var fsm := spawn(build(["A"]))
	fsm.db = {tool = RefCounted.new(), loop = []}
	fsm.db.loop.append(fsm.db.loop)
	var saved := fsm.save_state()
	check_warning('"tool"', '"loop"')
	check(fsm.load_state(saved) and fsm.db.tool != null)
	fsm.db.loop.clear()


func test_a_damaged_or_newer_save_changes_nothing():
	var fsm := spawn(build(["A"]))
	var good := fsm.save_state()
	var bad := [null, {}, good.merged({version = 2}, true)]
	bad.append(good.merged({values = [["a", {type = "Object", value = "Node"}]]}, true))
	for key in good:
		bad.append(good.merged({key: "nan"}, true))
	for saved in bad:
		check(not fsm.load_state(saved))
		check_error("not loaded")
	check_trace("")


func test_the_version_1_fixture_loads():
	var fsm := build(["Idle", "Fight/Strike", "Fight/Rest"])
	var delay := link(fsm, "Fight/Rest", "Strike", {delay = 1})
	var text := FileAccess.get_file_as_string("res://cases/brain/save_v1.json")
	check(fsm.load_state(JSON.parse_string(text)))
	spawn(fsm)
	check_equal([fsm.get_active_path(), fsm.db.home], ["Fight/Rest", Vector3(1, 0, 2.5)])
	check_equal([fsm.time_in_state, delay.get_time_left()], [2.0, 0.25])


func test_a_loaded_twin_behaves_as_the_original():
	var paths := ["A", "F/B", "F/C", "P/L/D", "P/L/E", "P/R/G", "P/R/H"]
	for round_number in 40:
		var random := RandomNumberGenerator.new()
		var pair := [build(paths), build(paths)]
		var pick := func(from): return from[random.randi() % from.size()]
		for fsm in pair:
			random.seed = round_number
			fsm.get_node("P").parallel = true
			fsm.get_node("F").resume_last_state = true
			for i in 14:
				var settings := {event = "e" if i % 2 else "", delay_max = pick.call([0, 3])}
				settings.condition = pick.call(["", "n > 1", "not n"])
				link(fsm, pick.call(paths + [".", "P"]), pick.call(paths + ["F"]), settings)
			spawn(fsm)
		for step in 60:
			if step == 20:
				pair[1].load_state(JSON.parse_string(JSON.stringify(pair[0].save_state())))
			var calls := [["tick", 0.7], ["send_event", "e"], ["set_value", "n", step % 3]]
			var action: Array = pick.call(calls + [["change_state", pick.call(paths)]])
			var traces := pair.map(
				func(fsm):
					trace.clear()
					fsm.callv(action[0], action.slice(1))
					return trace.duplicate()
			)
			if step >= 20:
				check_equal(traces[1], traces[0], "seed %d" % round_number)
