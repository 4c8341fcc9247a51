extends "brain_case.gd"
## Signals in and out, input, and what the editor shows.

signal rang
signal saw(target)
signal struck(by, damage, where)
signal said(line)


class Hooked:
	extends Node
	var trace: Array

	func input(_event):
		trace.append("input")

	func unhandled_input(_event):
		trace.append("unhandled")


class Native:
	extends Node
	var trace: Array

	func _input(_event):
		trace.append("input")

	func _shortcut_input(_event):
		trace.append("shortcut")

	func _unhandled_key_input(_event):
		trace.append("key")

	func _unhandled_input(_event):
		trace.append("unhandled")


class SelfManaged:
	extends Node
	var trace: Array

	func _ready():
		set_process_input(false)

	func _input(_event):
		trace.append("input")


func test_input_hooks_run_only_while_active_and_unpaused():
	var fsm := _with_listener(Hooked.new())
	await ticks()
	_check_key("")
	fsm.change_state("Listen")
	_check_key("input unhandled")
	fsm.process_mode = Node.PROCESS_MODE_DISABLED
	_check_key("")


func test_godots_own_input_reaches_a_state_only_while_active():
	var fsm := _with_listener(Native.new())
	_check_key("")
	fsm.change_state("Listen")
	_check_key("input shortcut key unhandled")
	fsm.stop()
	_check_key("")
	fsm.start()
	fsm.get_node("Listen").reparent(self)
	await ticks()
	_check_key("input shortcut key unhandled")


func test_without_the_filter_a_state_listens_all_the_time():
	_with_listener(Native.new()).filter_input = false
	await ticks()
	_check_key("input shortcut key unhandled")


func test_input_that_a_state_switched_off_stays_off():
	var fsm := _with_listener(SelfManaged.new())
	fsm.change_state("Listen")
	_check_key("")
	fsm.current_state.set_process_input(true)
	_check_key("input")


func test_a_signal_may_connect_to_send_event_or_relay_event():
	for method in ["send_event", "relay_event"]:
		var fsm := build(["A", "B"])
		link(fsm, ".", "B", {event = "go"})
		spawn(fsm)
		var cases := [[rang, [], null], [saw, [self], self], [saw, [null], null]]
		cases.append([struck, [self, 5, "back"], [self, 5, "back"]])
		for case in cases:
			fsm.restart()
			case[0].connect(Callable(fsm, method).bind(&"go"), CONNECT_ONE_SHOT)
			case[0].emit.callv(case[1])
			check_equal([fsm.get_active_path(), fsm.payload], ["B", case[2]], method)


func test_a_miswired_signal_is_told_the_mend():
	var fsm := build(["A", "B"])
	link(fsm, "A", "B", {event = "go"})
	saw.connect(spawn(fsm).send_event)
	saw.emit(self)
	check_error("extra call argument")
	rang.connect(fsm.relay_event)
	rang.emit()
	check_error("extra call argument")
	said.connect(fsm.send_event.bind("go"))
	said.emit("hello")
	check_warning('"hello"', "relay_event")
	check_trace("")


func test_a_sensor_that_is_wired_in_a_scene_sends_its_event():
	var enemy := Node3D.new()
	var fsm: CustomStateMachine = add(CustomStateMachine.new(), enemy)
	fsm.name = "Brain"
	for state in ["Idle", "Chase"]:
		add(Node.new(), fsm).name = state
	link(fsm, "Idle", "Chase", {event = "seen"})
	var sensor: WitsRangeSensor3D = add(WitsRangeSensor3D.new(), enemy)
	sensor.target_group = "prey"
	sensor.target_entered.connect(fsm.send_event.bind("seen"), CONNECT_PERSIST)
	for node in enemy.find_children("*", "", true, false):
		node.owner = enemy
	var scene := PackedScene.new()
	scene.pack(enemy)
	enemy.free()
	fsm = add(scene.instantiate()).get_node("Brain")
	var prey: Node = add(Node3D.new())
	prey.add_to_group("prey")
	await until(fsm.is_in_state.bind("Chase"), 1.0)
	check_equal(fsm.payload, prey)


func test_states_drive_an_animation_player():
	var player: AnimationPlayer = add(AnimationPlayer.new())
	var library := AnimationLibrary.new()
	for title in ["Idle", "Walk", "wave"]:
		library.add_animation(title, Animation.new())
	player.add_animation_library("", library)
	var fsm := build(["Idle", "Walk"])
	fsm.state_entered.connect(player.play)
	fsm.state_exited.connect(player.stop.unbind(1))
	spawn(fsm)
	check_equal(player.current_animation, "Idle")
	fsm.change_state("Walk")
	check_equal(player.current_animation, "Walk")
	fsm.stop()
	check(not player.is_playing())
	fsm = build(["A"])
	var state: WitsState = add(WitsState.new(), fsm)
	state.entered.connect(player.play.bind("wave"))
	state.exited.connect(player.stop)
	spawn(fsm).change_state(state)
	check_equal(player.current_animation, "wave")
	fsm.change_state("A")
	check(not player.is_playing())


func test_entry_state_offers_the_states_inside_its_machine():
	var fsm := spawn(build(["A", "F/B", "F/C"]))
	check_equal(_property(fsm, "entry_state").hint_string, "A,F,F/B,F/C")
	check_equal(_property(fsm.get_node("F"), "entry_state").hint_string, "B,C")
	check(_property(fsm, "autostart").usage & PROPERTY_USAGE_EDITOR)
	check(not _property(fsm.get_node("F"), "autostart").usage & PROPERTY_USAGE_EDITOR)


func test_a_machine_warns_of_the_usual_mistakes():
	var nest_under_a_leaf := func(fsm): fsm.get_node("A").add_child(Probe.new())
	var mistakes := {
		"no states": func(fsm): fsm.get_node("A").free(),
		"Its states are A": func(fsm): fsm.entry_state = "Z",
		"Agent Path": func(fsm): fsm.agent_path = "../Nobody",
		"never run": nest_under_a_leaf,
		"Clear Entry State": func(fsm): fsm.parallel = true,
	}
	for words in mistakes:
		var fsm := build(["A"])
		fsm.entry_state = "A"
		check_equal(fsm._get_warnings().size(), 0)
		mistakes[words].call(fsm)
		var warnings := fsm._get_warnings()
		check(warnings.size() == 1 and warnings[0].contains(words), "%s: %s" % [words, warnings])
		fsm.free()


func _with_listener(state: Node) -> CustomStateMachine:
	var fsm := build(["A"])
	state.name = "Listen"
	state.trace = trace
	fsm.add_child(state)
	return spawn(fsm)


func _check_key(expected: String):
	trace.clear()
	get_viewport().push_input(InputEventKey.new())
	check_trace(expected)


func _property(node: Node, title: String) -> Dictionary:
	return node.get_property_list().filter(func(p): return p.name == title)[0]
