extends "brain_case.gd"


class LateEnemy:
	extends Node
	var setup := func(): pass
	@onready var weapon := "sword"

	func _ready():
		setup.call()


class Scripted:
	extends CustomStateMachine

	func _ready():
		set_value("ready", true)

	func _physics_process(_delta):
		pass


class Foreign:
	extends Node
	var fsm: AnimationTree

	func process():
		pass


class Sleeper:
	extends Node
	var fsm: CustomStateMachine

	func enter_state():
		await get_tree().physics_frame
		fsm.change_state("B")


func test_a_wrongly_declared_member_gets_one_error():
	var fsm := build([])
	fsm.add_child(Foreign.new())
	spawn(fsm)
	check_error("var fsm: CustomStateMachine")
	await ticks(3)
	check_error("func process(delta: float)")


func test_a_state_that_resumes_after_its_exit_may_still_change_state():
	var fsm := build(["A", "B"])
	var sleeper: Sleeper = add(Sleeper.new(), fsm)
	spawn(fsm).change_state(sleeper)
	fsm.change_state("A")
	await ticks()
	check_trace("-A +A -A +B")


func test_a_state_may_remove_and_free_itself():
	var fsm := spawn(build(["A", "B"]))
	fsm.change_state("B")
	var doomed := fsm.current_state
	doomed.on.update = func():
		fsm.remove_child(doomed)
		doomed.queue_free()
	await ticks(2)
	check_trace("-A +B -B +A")
	fsm.current_state.free()
	await ticks()
	check_equal([fsm.current_state, fsm.state_list], [null, {}])


func test_the_entry_state_sees_its_enemy_ready():
	var fsm := build(["A"])
	var seen := []
	fsm.get_node("A").on.enter = func(): seen.append(fsm.get_node("A").agent.weapon)
	spawn(fsm, LateEnemy.new())
	check_equal(seen, ["sword"])


func test_calls_from_the_enemys_ready_apply_in_order():
	var fsm := build(["A", "B", "C"])
	link(fsm, "A", "B", {event = "go", condition = "n == 1"})
	var enemy := LateEnemy.new()
	enemy.setup = func():
		fsm.set_value("n", 1)
		fsm.send_event("go")
		fsm.set_value("n", 2)
		fsm.change_state("C")
	enemy.add_child(fsm)
	add(enemy)
	check_trace("+A -A +B -B +C")
	check_equal(fsm.get_value("n"), 2)


func test_changes_from_hooks_and_handlers_wait_their_turn():
	var fsm := spawn(build(["A", "B", "C", "D", "E"]))
	fsm.get_node("A").on.exit = fsm.change_state.bind("C")
	fsm.get_node("B").on.enter = fsm.change_state.bind("D")
	fsm.state_changed.connect(
		func(from, to):
			trace.append(from + ">" + to)
			if to == "B":
				fsm.change_state("E")
	)
	check(fsm.change_state("B"))
	check_trace("-A +B A>B -B +C B>C -C +D C>D -D +E D>E")


func test_an_endless_redirect_is_named_and_the_machine_goes_on():
	var fsm := spawn(build(["A", "B", "C"]))
	fsm.get_node("A").on.enter = fsm.change_state.bind("B")
	fsm.get_node("B").on.enter = fsm.change_state.bind("A")
	fsm.change_state("B")
	check_error("A -> B", "B -> A")
	check(fsm.change_state("C") and fsm.is_in_state("C"))


func test_unknown_state_leaves_the_current_one_running():
	var fsm := spawn(build(["Idle", "Chase"]))
	check(not fsm.change_state("Chace"))
	check_error('no state "Chace". Its states are Idle, Chase.')
	check_trace("")


func test_a_redirect_or_deep_jump_skips_the_default_child():
	var fsm := spawn(build(["Idle", "F/A", "F/B"]))
	fsm.change_state("F/B")
	fsm.get_node("F/B").fsm.change_state("Idle")
	check_trace("-Idle +F +B -B -F +Idle")
	fsm.get_node("F").on.enter = fsm.get_node("F").change_state.bind("B")
	fsm.change_state("F")
	check_trace("-Idle +F +B")


func test_a_parents_change_ends_the_childs_updates():
	var fsm := spawn(build(["F/A", "F/B"]))
	fsm.get_node("F").on.update = fsm.change_state.bind("F/B")
	await ticks()
	check_equal([fsm.get_node("F/A").updates, fsm.get_node("F/B").updates], [0, 0])


func test_a_pooled_or_reparented_enemy_keeps_its_state():
	var fsm := spawn(build(["A", "B"]))
	var enemy := fsm.get_parent()
	fsm.change_state("B")
	remove_child(enemy)
	await ticks(2)
	add_child(enemy)
	enemy.reparent(add(Node.new()))
	await ticks(3)
	check_trace("-A +B")
	check_equal(fsm.current_state.updates, 3)


func test_a_hook_may_free_its_machine_or_enemy():
	for hook in ["enter", "exit", "update"]:
		for victim in [".", ".."]:
			var fsm := spawn(build(["A", "B"]))
			var doomed := fsm.get_node(victim)
			link(fsm, "A", "B", {delay = 0.03})
			fsm.get_node("A" if hook == "exit" else "B").on[hook] = func(): doomed.free()
			await ticks(4)
			check(not is_instance_valid(fsm))


func test_the_machine_follows_freed_added_and_renamed_states():
	var fsm := spawn(build(["A", "B"]))
	fsm.change_state("B")
	fsm.current_state.on.update = fsm.current_state.queue_free
	await ticks(3)
	check_equal(fsm.current_state.name, "A")
	build(["C"], fsm).get_node("C").name = "D"
	check(fsm.change_state("D"))
	fsm.current_state.name = "E"
	check_equal(fsm.state_list.keys(), ["A", "E"])
	check_equal(fsm.current_state.fsm, fsm)


func test_stop_exits_once_and_start_is_fresh():
	var fsm := spawn(build(["A", "B"]))
	fsm.change_state("B")
	fsm.stop()
	fsm.stop()
	check_trace("-A +B -B")
	fsm.start()
	fsm.restart()
	check_trace("+A -A +A")


func test_an_early_or_outdated_save_restores_what_it_can():
	var early := build(["A", "B"])
	early.set_value("n", 3)
	var saved := early.save_state()
	spawn(early).change_state("B")
	var fsm := spawn(build(["C", "A"]))
	check(fsm.load_state(saved))
	check_equal([fsm.get_active_path(), fsm.get_value("n")], ["C", 3])
	check(fsm.load_state(early.save_state()))
	check_warning("missing state B")
	check_equal(fsm.get_active_path(), "C")


func test_two_instances_share_no_values():
	var fsm := CustomStateMachine.new()
	fsm.initial_values = {bag = []}
	var scene := PackedScene.new()
	scene.pack(add(fsm))
	add(scene.instantiate()).db.bag.append(1)
	check_equal(add(scene.instantiate()).db, {bag = []})


func test_a_scripted_machine_with_a_timer_child_runs_and_pauses():
	var fsm := Scripted.new()
	fsm.add_child(Timer.new())
	spawn(build(["A"], fsm))
	await ticks(2)
	get_tree().paused = true
	await ticks(2)
	get_tree().paused = false
	fsm.process_mode = Node.PROCESS_MODE_DISABLED
	await ticks(2)
	fsm.process_mode = Node.PROCESS_MODE_INHERIT
	await ticks()
	check_equal([fsm.current_state.updates, fsm.db.ready], [3, true])


func test_a_machine_may_be_set_up_after_it_is_added():
	var fsm := build(["A", "B"], add(CustomStateMachine.new()))
	fsm.entry_state = "B"
	await ticks()
	check_trace("+B")
