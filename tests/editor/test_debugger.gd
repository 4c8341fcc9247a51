@tool
extends "editor_case.gd"
## Each test runs a real game, which reports to this editor over loopback.

const Files := preload("../lib/files.gd")
const Machines := preload("machines.gd")

const PATIENCE := 30.0

var tab: Control
var debugger: Control
var traffic := []


func clean_up():
	debugger.debug_data.disconnect(_count)
	await super()
	await until(func(): return not tab._session.is_active(), PATIENCE)


func test_the_watched_agent_shows_its_states_values_senses_and_causes():
	await _play()
	await _watch("Game/A/Brain")
	await _see(_lit, ["Idle"])
	_order('get_node("A/Brain").send_event("spotted")')
	await _see(_lit, ["Fight", "Fight/Strike"])
	_order('get_node("A/Brain").change_state("Idle")')
	await _see(_lit, ["Idle"])
	var seen: Array = tab.view.chart.edges.filter(func(edge): return edge.kind == "script")
	check_equal(seen.map(func(edge): return [edge.from, edge.to]), [["Fight/Strike", "Idle"]])
	_order('get_node("A/Brain").set_value("health", 0)')
	await _see(_lit, ["Die"])
	await _see(_rows.bind(tab.values), ["health|0"])
	var causes := _rows(tab.changes).map(func(row): return row.split("|", true, 1)[1])
	var expected := [
		"Idle → Die|if health <= 0",
		"Fight/Strike → Idle|change_state",
		"Fight/Circle → Fight/Strike|delay",
		"Idle → Fight/Circle|event spotted",
		"→ Idle|start",
	]
	check_equal(causes, expected)
	var lit: Array = tab.view.edge_cards.values().filter(func(card): return card.is_lit)
	check_equal(lit.map(func(card): return card.lines[0]), ["if health <= 0"])
	await _see(_rows.bind(tab.senses), ["Eyes|senses Player, 30.0 away", "Skin|nothing"])
	_order('get_node("A/Skin").register_hit(get_node("Player"), 7.5, Vector2())')
	_order('get_node("Player").set_position(Vector2(9000, 0))')
	await until(func(): return str(_rows(tab.senses)).contains("remembers Player"), PATIENCE)
	check(str(_rows(tab.senses)).contains("hit by Player for 7.5"), str(_rows(tab.senses)))
	_check_game_is_clean()


func test_only_the_watched_agent_sends_data():
	await _play()
	await _pause(1.5)
	check_equal(traffic.map(func(message): return message[0]), ["wits:hello", "wits:agents"])
	await _watch("Game/B/Brain")
	var id: int = tab.agents.get_item_metadata(1)
	_order('get_node("A/Brain").send_event("spotted")')
	await _pause(1.0)
	check(traffic.size() > 4, "reports came")
	check(traffic.slice(2).all(func(message): return message[1][0] == id), "all are of B")
	check_equal(_lit(), ["Idle"])
	await _click_agent(1)
	await _pause(1.0)
	traffic.clear()
	await _pause(1.0)
	check_equal(traffic, [], "after a second click")


func test_awkward_values_a_breakpoint_and_a_freed_agent_are_survived():
	await _play()
	await _watch("Game/A/Brain")
	_order("store_awkward_values()")
	await until(func(): return _rows(tab.values).size() == 5, PATIENCE)
	var expected := [
		"health|100",
		"gone|(freed)",
		"circle|[[[… 1 in all]]]",
		"huge|[0, 1, 2, 3, 4, 5, 6, 7, … 1000000 in all]",
		"player|Player",
	]
	check_equal(_rows(tab.values), expected)
	_order("stop_at_breakpoint()")
	await until(tab._session.is_breaked, PATIENCE)
	await _see(_lit, ["Die"])
	tab._session.send_message("continue", [])
	_order('get_node("A").queue_free()')
	await _see(func(): return tab.status.text, "Game/A/Brain was freed.")
	_show_tab()
	await _see(func(): return tab.agents.item_count, 1)
	_order("get_tree().reload_current_scene()")
	await _see(_lit, ["Idle"])
	_check_game_is_clean()


func test_the_monitors_show_the_time_of_each_part():
	await _play()
	var profiler := debugger.find_children("*", "EditorPerformanceProfiler", true, false)[0]
	var tree: Tree = profiler.find_children("*", "Tree", true, false)[0]
	var read := func():
		for group in tree.get_root().get_children():
			if group.get_text(0) == "Wits":
				return group.get_children().map(func(item): return item.get_text(0))
		return []
	await _see(read, ["Brains (µs)", "Senses (µs)", "Legs (µs)", "Tactics (µs)"])
	var senses := tree.get_root().get_child(-1).get_child(1)
	await until(func(): return senses.get_text(1).to_int() > 0, PATIENCE, "a figure above 0")


func _play():
	var game := Node2D.new()
	game.name = "Game"
	for title in ["A", "B"]:
		var enemy := Machines.state(game, title, Machines.enemy())
		Machines.state(enemy, "Eyes", WitsSightSensor2D.new()).target_group = &"player"
		Machines.state(enemy, "Skin", WitsHitSensor2D.new())
	var player := Machines.state(game, "Player", Node2D.new())
	player.position.x = 30.0
	player.add_to_group("player", true)
	game.set_script(load("res://editor/puppet.gd"))
	var settings := EditorInterface.get_editor_settings()
	settings.set("network/debug/remote_host", "127.0.0.1")
	settings.set("network/debug/remote_port", int(Files.argument("debug-port")))
	ProjectSettings.set("editor/run/main_run_args", "--headless")
	await frames()
	tab = find_part("debugger/tab.gd")
	debugger = tab.get_parent().get_parent()
	debugger.debug_data.connect(_count)
	tab.watch(0)
	EditorInterface.play_custom_scene(store(game))
	await until(func(): return traffic.size() > 0, PATIENCE, "the game's hello")
	_show_tab()
	await _see(func(): return tab.agents.item_count, 2)


func _show_tab():
	var node: Node = tab
	while node.get_parent():
		if node.get_parent() is TabContainer:
			node.get_parent().current_tab = node.get_parent().get_tab_idx_from_control(node)
		node = node.get_parent()


func _watch(path: String):
	for index in tab.agents.item_count:
		if tab.agents.get_item_tooltip(index) == path:
			await _click_agent(index)
	await until(func(): return tab.status.text.begins_with(path), PATIENCE, "a report")


func _click_agent(index: int):
	await frames()
	await click(tab.agents.global_position + tab.agents.get_item_rect(index).get_center())


func _order(expression: String):
	tab._session.send_message("puppet:run", [expression])


func _count(message: String, data: Array):
	if message.begins_with("wits:"):
		traffic.append([message, data])


func _see(read: Callable, expected):
	await until(func(): return read.call() == expected, PATIENCE)
	check_equal(read.call(), expected)


func _pause(seconds: float):
	await get_tree().create_timer(seconds).timeout


func _lit() -> Array:
	return tab.view.state_cards.keys().filter(func(path): return tab.view.state_cards[path].is_lit)


func _rows(table: Tree) -> Array:
	var read := func(item): return "|".join(range(table.columns).map(item.get_text))
	return table.get_root().get_children().map(read)


func _check_game_is_clean():
	var titles := tab.get_parent().get_children().map(func(page): return String(page.name))
	check(titles.has("Errors"), "the game reported no error: %s" % [titles])
