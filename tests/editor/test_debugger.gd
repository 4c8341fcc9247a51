@tool
extends "live_case.gd"


func test_the_watched_agent_shows_its_states_values_senses_and_causes():
	await _start()
	await see(lit, ["Idle"])
	var reasons := [
		"→ Die|health is 100, so health <= 0 is false", "Idle → Fight|waits for the event spotted"
	]
	check_equal(rows(live.details.reasons), reasons)
	order('get_node("A/Brain").send_event("spotted")')
	await see(lit, ["Fight", "Fight/Strike"])
	order('get_node("A/Brain").change_state("Idle")')
	await see(lit, ["Idle"])
	var seen: Array = view.chart.edges.filter(func(edge): return edge.kind == "script")
	check_equal(seen.map(func(edge): return [edge.from, edge.to]), [["Fight/Strike", "Idle"]])
	order('get_node("A/Brain").set_value("health", 0)')
	await see(lit, ["Die"])
	await see(rows.bind(live.details.values), ["health|0"])
	await open_page("History")
	var expected := [
		"Idle → Die: if health <= 0",
		"Strike → Idle: change_state",
		"Circle → Strike: delay",
		"Idle → Circle: event spotted",
		"→ Idle: start",
	]
	check_equal(rows(live.details.history).map(func(row): return row.get_slice("|", 1)), expected)
	check(view.is_lit("ToDie") and not view.is_lit("Idle/ToFight"), "the last arrow is lit")
	var senses := rows.bind(live.details.senses)
	await see(senses, ["Eyes|senses Player, 30.0 away", "Skin|nothing"])
	order('get_node("A/Skin").register_hit(get_node("Player"), 7.5, Vector2())')
	order('get_node("Player").set_position(Vector2(9000, 0))')
	await until(func(): return str(senses.call()).contains("remembers Player"), PATIENCE)
	check(str(senses.call()).contains("hit by Player for 7.5"), str(senses.call()))
	check_game_is_clean()


func test_only_the_watched_agent_sends_data():
	await play(store(make_game()))
	await pause(1.5)
	check(not dock.is_visible_in_tree(), "a panel that was closed stays closed")
	check_equal(traffic.map(func(message): return message[0]), ["wits:hello"])
	await show_live()
	await watch("B")
	traffic.clear()
	order('get_node("A/Brain").send_event("spotted")')
	await until(func(): return traffic.size() > 4, PATIENCE, "reports")
	check(traffic.all(func(message): return message[1][0] == game.ids[1]), "all are of B")
	check_equal(lit(), ["Idle"])
	await use("agent")
	var list: ItemList = live.agent_list.list
	check_equal(range(3).map(list.get_item_text), ["A/Brain", "B/Brain", "Nobody"])
	var corner := Vector2(live.agent_list.position) + list.global_position
	await click(corner + list.get_item_rect(2).get_center())
	await pause(1.0)
	traffic.clear()
	await pause(1.0)
	check_equal(traffic, [], "with nobody watched")


func test_gates_scores_the_plan_and_a_query_are_shown():
	var level := make_game()
	_add_villager(level)
	await _start(level)
	await watch("Villager")
	await see(lit, ["Think", "Think/Needs", "Think/Needs/Work", "Think/Needs/Work/Chop"])
	await until(func(): return "bar" in view.get_marks("Think/Needs/Eat"), PATIENCE, "scores")
	var flee: Dictionary = view.get_marks("Think/Flee")
	check_equal([flee.note, flee.tone], ["fear is 0.2, so fear > 0.5 is false", "bad"])
	var bar := func(title): return snappedf(view.get_marks("Think/Needs/" + title).bar, 0.01)
	check_equal(["Eat", "Nap", "Work"].map(bar), [0.3, 0.1, 0.6].map(snappedf.bind(0.01)))
	var badge := func(title): return view.get_marks("Think/Needs/Work/" + title).get("badge")
	check_equal(["Chop", "Sell", "Steal"].map(badge), ["1, 2", "3", null])
	check("Work|plan: Chop → Chop → Sell" in rows(live.details.reasons))
	await click_row(live.details.reasons, "Flee|")
	check_equal(view.painter.selected.keys(), ["Think/Flee"])
	await shot("live-scores", dock)
	await set_value("hunger", "20")
	await see(lit, ["Think", "Think/Needs", "Think/Needs/Eat"])
	check_equal(["Eat", "Work"].map(bar), [1.0, 0.3].map(snappedf.bind(0.01)))
	await set_value("fear", "1")
	await see(lit, ["Think", "Think/Flee", "Think/Flee/Run"])
	await shot("live-values", dock)
	await open_page("Query")
	var query: Dictionary = live.details.query_map.query
	var is_far := func(point): return point.distance_to(Vector2(30, 0)) > 150.0
	check(query.passed.size() > 20 and Array(query.passed).all(is_far), "the points that passed")
	check(query.dropped.size() > 5 and not Array(query.dropped).any(is_far), "the dropped points")
	check("spot|%.2v" % query.passed[0] in rows(live.details.values), "the first is the pick")
	check(live.details.query_map.get_caption().begins_with("Spot: %d of" % query.passed.size()))
	await shot("live-query", dock)
	check_game_is_clean()


func test_values_are_edited_and_events_sent():
	await _start()
	var values := rows.bind(live.details.values)
	await open_page("Values")
	await click_row(live.details.values, "health|100")
	await enter("7 * 6")
	await see(values, ["health|42"])
	for text in ["lots", "1 +", "$Nobody", ""]:
		await set_value("health", text if text else " ")
		await until(
			func(): return status().contains("no node" if "$" in text else "no value"), 10.0
		)
	await set_value("agent.mana", "1")
	await see(status, 'The agent has no property "mana".')
	await set_value("agent.rotation", '"left"')
	await see(status, "agent.rotation needs a value of the type float.")
	await set_value("target", "$Player")
	await set_value("motto", '"so be it"')
	await see(values, ["health|42", "target|Player", 'motto|"so be it"'])
	await set_value("agent.position", "Vector2(10, 0)")
	await see(func(): return rows(live.details.senses)[0], "Eyes|senses Player, 20.0 away")
	await send_event("spotted")
	await see(lit, ["Fight", "Fight/Strike"])
	await send_event("spotted")
	await see(status, '"spotted" was sent, and has changed no state yet.')
	await choose(at("Idle"), "Change to This State")
	await see(lit, ["Idle"])
	check_game_is_clean()


func test_the_game_pauses_at_a_state_and_goes_on_by_steps():
	await _start()
	var scripts := EditorInterface.get_script_editor().get_open_scripts()
	await choose(at("Fight/Circle"), "Pause Here")
	check(view.get_marks("Fight/Circle").has_breakpoint)
	order('get_node("B/Brain").send_event("spotted")')
	await pause(0.5)
	check(not game.is_paused(), "another agent does not pause it")
	order('get_node("A/Brain").send_event("spotted")')
	await see(status, "Paused at Fight/Circle.")
	await pause(1.0)
	check_equal(lit(), ["Fight", "Fight/Circle"], "past its delay")
	check(live.is_visible_in_tree(), "the panel stays in front")
	check_equal(EditorInterface.get_script_editor().get_open_scripts(), scripts)
	await set_value("health", "5")
	await see(rows.bind(live.details.values), ["health|5"])
	await use("next")
	await see(status, "Paused at Fight/Strike.")
	await use("continue")
	await see(game.is_paused, false)
	await use("pause")
	await see(status, "Paused.")
	await choose(at("Idle"), "Change to This State")
	await see(lit, ["Idle"])
	await choose(at("Fight/Circle"), "Pause Here")
	await use("continue")
	await send_event("spotted")
	await see(lit, ["Fight", "Fight/Strike"])
	check(not game.is_paused())
	check_game_is_clean()


func test_it_pauses_at_a_task_that_ends_at_once_also_in_the_next_run():
	var level := make_game()
	_add_villager(level)
	var path := store(level)
	await play(path)
	await show_live()
	await watch("Villager")
	await choose(at("Think/Flee/Spot"), "Pause Here")
	EditorInterface.stop_playing_scene()
	await see(status, "The game has ended.")
	await play(path)
	await until(func(): return game.watched_path == "Game/Villager/Brain" and game.now, PATIENCE)
	order('get_node("Villager/Brain").set_value("fear", 1)')
	await see(status, "Paused at Think/Flee/Spot.")
	await open_page("History")
	check("Think/Flee/Spot" in lit())


func test_the_history_tells_why_a_task_took_over_and_what_ran_again_or_ended_at_once():
	var level := make_game()
	var enemy := Machines.state(level, "Slime", Node2D.new())
	var think := _task(Machines.machine(enemy, "Brain"), WitsSelector, "Think")
	_task(think, WitsAction, "Die", {condition = "dead", method = "queue_free"})
	_task(think, WitsAction, "Growl", {condition = "angry", duration = 0.3})
	_task(think, WitsAction, "Rest", {duration = 900.0})
	await _start(level)
	await watch("Slime")
	await open_page("History")
	var texts := func():
		return rows(live.details.history).map(func(row): return row.get_slice("|", 1))
	order('get_node("Slime/Brain").set_value("angry", true)')
	await until(func(): return texts.call()[0].match("Growl started (* times)"), PATIENCE)
	check_equal(texts.call().slice(1), ["Rest → Growl: if angry", "→ Rest: start"])
	order('get_node("Slime/Brain").set_value("dead", true)')
	await see(status, "The agent was freed.")
	check("Die succeeded at once" in texts.call(), str(texts.call()))
	check_equal(lit(), ["Think", "Think/Die"])
	check_game_is_clean()


func test_a_small_window_keeps_the_tools_the_status_and_the_reasons_readable():
	get_tree().root.size = Vector2i(1400, 850)
	var level := make_game()
	_add_villager(level)
	await _start(level)
	await watch("Villager")
	dock.custom_minimum_size.y = 330.0
	await pause(1.5)
	check(view.zoom >= view.painter.OVERVIEW_ZOOM, "zoom %s" % view.zoom)
	check(view.is_in_view(view.layout.find("Think/Needs/Work/Chop").card), "what runs is in view")
	check(live.status.size.x > 250.0 and live.size.x < 850.0, "the status has room")
	check(not live.details.get_tab_bar().get_offset_buttons_visible(), "all tabs show")
	await shot("live-small")
	await use_tool("Show the whole")
	await pause(0.5)
	check(view.is_in_view(view.get_extent()), "Fit still shows all")
	get_tree().root.size = Vector2i(1920, 1080)


func test_the_past_is_stepped_through_with_its_values_also_after_the_game():
	await _start()
	order('get_node("A/Brain").send_event("spotted")')
	await see(lit, ["Fight", "Fight/Strike"])
	order('get_node("A/Brain").set_value("health", -5)')
	await see(lit, ["Die"])
	var seen := func(): return [lit(), rows(live.details.values)]
	await open_page("History")
	await use("back")
	check_equal(seen.call(), [["Fight", "Fight/Strike"], ["health|100"]])
	await use("back")
	check_equal(lit(), ["Fight", "Fight/Circle"])
	check(view.is_lit("Idle/ToFight") and status().begins_with("The past"), status())
	await shot("live-history", dock)
	await use("forward")
	check_equal(lit(), ["Fight", "Fight/Strike"])
	await click_row(live.details.history, "start")
	check_equal(seen.call(), [["Idle"], []])
	await use("now")
	check_equal(seen.call(), [["Die"], ["health|-5"]])
	EditorInterface.stop_playing_scene()
	await see(status, "The game has ended.")
	await show_live()
	await use("back")
	check_equal(lit(), ["Fight", "Fight/Strike"])
	await use("close")
	check(not live.is_inside_tree())


func test_playing_turns_an_open_panel_to_the_edited_brain_and_back():
	var level := make_game()
	var enemy_path := store(Machines.enemy())
	Machines.state(level, "Edited", load(enemy_path).instantiate())
	var path := store(level)
	await select((await open(enemy_path)).get_node("Brain"))
	await play(path)
	await see(func(): return game.watched_path, "Game/Edited/Brain")
	check(live.is_visible_in_tree() and not dock.view.is_visible_in_tree())
	EditorInterface.stop_playing_scene()
	await until(func(): return dock.view.visible and not live.is_visible_in_tree(), PATIENCE)


func test_awkward_values_a_breakpoint_and_a_freed_agent_are_survived():
	await _start()
	order("store_awkward_values()")
	var expected := [
		"health|100",
		"gone|(freed)",
		"circle|[[[… 1 in all]]]",
		"huge|[0, 1, 2, 3, 4, 5, 6, 7, … 1000000 in all]",
		"player|Player",
	]
	await see(rows.bind(live.details.values), expected)
	order("get_tree().set_pause(true)")
	await see(status, "The game has paused or disabled this agent.")
	order("get_tree().set_pause(false)")
	order("stop_at_breakpoint()")
	await until(game.is_paused, PATIENCE)
	await show_live()
	await see(lit, ["Die"])
	await use("continue")
	order('get_node("A").queue_free()')
	await see(status, "The agent was freed.")
	await see(func(): return game.ids.size(), 1)
	check_equal([lit(), game.moments.size()], [[], 2])
	order("get_tree().reload_current_scene()")
	await see(lit, ["Idle"])
	check_game_is_clean()


func test_the_monitors_show_the_time_of_each_part():
	await play(store(make_game()))
	var profiler := debugger.find_children("*", "EditorPerformanceProfiler", true, false)[0]
	var tree: Tree = profiler.find_children("*", "Tree", true, false)[0]
	var read := func():
		for group in tree.get_root().get_children():
			if group.get_text(0) == "Wits":
				return group.get_children().map(func(item): return item.get_text(0))
		return []
	await see(read, ["Brains (µs)", "Senses (µs)", "Legs (µs)", "Tactics (µs)"])
	var senses := tree.get_root().get_child(-1).get_child(1)
	await until(func(): return senses.get_text(1).to_int() > 0, PATIENCE, "a figure above 0")


func _start(level := make_game()):
	await play(store(level))
	await show_live()


func _add_villager(level: Node):
	var villager := Machines.state(level, "Villager", Node2D.new())
	Machines.state(villager, "Mover", WitsMover2D.new()).speed = 5.0
	Machines.state(villager, "Eyes", WitsRangeSensor2D.new())
	var brain := Machines.machine(villager, "Brain")
	villager.get_node("Eyes").state_machine = brain
	brain.initial_values = {fear = 0.2, hunger = 3, wood = 0, gold = 0}
	var think := _task(brain, WitsSelector, "Think")
	var flee := _task(think, WitsSequence, "Flee", {condition = "fear > 0.5"})
	_task(
		flee, WitsQuery, "Spot", {filter = "distance(target, it) > 150", prefer = "-distance(it)"}
	)
	_task(flee, WitsAction, "Run", {go_to = "spot"})
	var needs := _task(think, WitsSelector, "Needs", {pick = WitsSelector.PICK_BEST})
	_task(needs, WitsAction, "Eat", {score = "hunger / 10", duration = 90.0})
	_task(needs, WitsAction, "Nap", {score = "0.1", duration = 90.0})
	var work := _task(needs, WitsPlanner, "Work", {score = "0.6", goals = ["gold >= 5"]})
	_task(work, WitsAction, "Chop", {effect = "wood += 1", duration = 90.0})
	_task(work, WitsAction, "Sell", {condition = "wood >= 2", effect = "gold += 5"})
	_task(work, WitsAction, "Steal", {effect = "gold += 5", cost = "10"})


func _task(parent: Node, type: Variant, title: String, settings := {}) -> Node:
	var task := Machines.state(parent, title, type.new())
	for property in settings:
		task.set(property, settings[property])
	return task
