extends "rule_case.gd"
## Which members another thread may use. Each call gets an object of its own, so that no error
## counts as the repeat of another.

const REFUSAL := ["another thread", "main thread"]
const STATIC_READS := ["WitsSenses.get_ray_budget", "WitsSenses.get_ray_count"]


class Worker:
	extends Node
	var work: Callable

	func _physics_process(_delta):
		set_physics_process.call_deferred(false)
		work.call()


func _init():
	lacks("threads")


func test_a_node_in_the_tree_refuses_calls_and_setters():
	for title in node_classes():
		for method in Classes.methods(title):
			if is_static(method) or _is_read(title, method.name):
				continue
			var subject := _make_in_tree(title)
			var arguments := arguments_for(method, subject.get_parent())
			if method.args.size() == 1 and method.args[0].type == TYPE_BOOL:
				arguments = [not subject.get(method.name.trim_prefix("set_"))]
			var label := "%s.%s" % [title, method.name]
			var before := snapshot(subject)
			on_thread(func(): subject.callv(method.name, arguments))
			check_our_error(title, REFUSAL, label)
			check_equal(snapshot(subject), before, label)
			subject.get_parent().free()


func test_static_methods_refuse_other_threads():
	for title in Classes.public():
		for method in Classes.methods(title).filter(is_static):
			var label := "%s.%s" % [title, method.name]
			if label not in STATIC_READS:
				var arguments := [title, method.name] + arguments_for(method, add(make_body(title)))
				on_thread(func(): ClassDB.class_call_static.callv(arguments))
				check_our_error(title, REFUSAL, label)
	check_equal(WitsSenses.get_ray_budget(), 0)


func test_the_ray_figures_can_be_read_on_any_thread():
	var s = stage(true)
	s.target(3)
	s.sensor()
	WitsSenses.set_ray_budget(50)
	await ticks(3)
	var read := func(): return [WitsSenses.get_ray_budget(), WitsSenses.get_ray_count()]
	check(WitsSenses.get_ray_count() > 0, "rays were cast")
	check_equal(on_thread(read), [50, WitsSenses.get_ray_count()])


func test_refused_orders_leave_no_trace():
	for s in stages():
		var enemy = add_node(s)
		var player = s.target(3)
		var mover = add_mover(s, enemy)
		var queue = add(WitsAttackQueue.new(), player)
		var point = add_node(s, 1, 0, "WitsCoverPoint")
		var object = add_node(s, 2, 0, "WitsSmartObject")
		var grid = add_grid(s, false)
		var machine := add_machine(enemy, 100)
		var hits := record_signal(s.sensor("Hit", {}, enemy).hit_received)
		var noises := record_signal(s.sensor("Hearing", {}, enemy).noise_heard)
		await ticks(2)
		var orders := [
			func(): mover.move_to(s.at(5)),
			func(): queue.join(enemy),
			func(): point.claim(enemy, player),
			func(): object.claim(enemy),
			func(): grid.bake(),
			func(): machine.change_state("Chase"),
			func(): machine.set_value("seen", true),
			func(): s.call_static("Hit", "deliver_hit", enemy, player, 1.0, s.at(0)),
			func(): s.call_static("Hearing", "make_noise", player, s.at(1), 9 * s.unit),
		]
		for order in orders:
			check(not on_thread(order), "a refused call does not report success")
			check_our_error("", REFUSAL, "order %d" % orders.find(order))
		await ticks(5)
		check_equal([mover.get_status(), queue.is_queued(enemy)], [mover.STATUS_IDLE, false])
		check_equal([point.get_occupant(), object.get_users()], [null, []])
		check_equal([machine.get_active_path(), machine.db], ["Idle", {}])
		check_equal([grid.is_baked(), hits, noises], [false, [], []])


func test_a_sub_thread_process_group_counts_as_another_thread():
	for s in stages():
		var enemy = add_node(s)
		var object = add_node(s, 2, 0, "WitsSmartObject")
		var worker := Worker.new()
		worker.process_thread_group = PROCESS_THREAD_GROUP_SUB_THREAD
		worker.work = func(): call_twin(s, "SmartObject", "find_best", [enemy])
		add(worker)
		await ticks(2)
		check_our_error(object.get_class(), REFUSAL, "find_best")


func test_every_setting_can_be_read_on_any_thread():
	for title in node_classes():
		# These scenes have every setting away from its default.
		var path := "res://cases/api/released/%s.tscn" % title
		var subject: Node
		if ResourceLoader.exists(path):
			subject = add(load(path).instantiate()).find_child("Subject")
		else:
			subject = _make_in_tree(title)
		for property in settings(title):
			var label := "%s.%s" % [title, property.name]
			var read := func(): return subject.get(property.name)
			check_equal(on_thread(read), read.call(), label)
			check_quiet(label)
		get_child(-1).free()


func test_a_nav_grid_gives_any_thread_the_same_answers():
	for s in stages():
		s.wall(4)
		var grid = add_grid(s)
		await grid.baked
		var title: String = grid.get_class()
		for method in Classes.methods(title):
			if _is_read(title, method.name):
				var arguments := arguments_for(method, s.level)
				if method.name == "would_block":
					arguments = [[grid.world_to_cell(s.at(4))], s.at(3), s.at(5)]
				var ask := func(): return grid.callv(method.name, arguments)
				check_equal(on_thread(ask), ask.call(), method.name)
				check_quiet(method.name)


func test_what_is_not_in_the_tree_works_on_any_thread_as_on_the_main_one():
	for title in makeable():
		for method in Classes.methods(title):
			if is_static(method):
				continue
			var outcomes := []
			for threaded in [false, true]:
				var subject = make(title)
				var arguments := arguments_for(method, make_body(title))
				var work := func(): return subject.callv(method.name, arguments)
				var result = on_thread(work) if threaded else work.call()
				if result is Signal:
					result = result.get_name()
				outcomes.append(_without_ids(str([result, snapshot(subject), take_errors()])))
			check_equal(outcomes[1], outcomes[0], "%s.%s" % [title, method.name])


func _is_read(title: String, method: String) -> bool:
	if title.begins_with("WitsNavGrid"):
		var edits := ["bake", "rebake_region", "clear_cell_override", "reset_cell_opaque"]
		return method not in edits and not method.begins_with("set_")
	var gets := func(property): return ClassDB.class_get_property_getter(title, property.name)
	return method == "get_value" or StringName(method) in settings(title).map(gets)


func _make_in_tree(title: String) -> Node:
	var body := make_body(title)
	var subject: Node = add(make(title), body)
	add(body)
	# A node that is out of place, such as a transition without a machine, may say so.
	take_errors()
	return subject


func _without_ids(text: String) -> String:
	return RegEx.create_from_string("-?\\d{9,}").sub(text, "", true)
