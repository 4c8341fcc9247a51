@tool
extends "panel_case.gd"
## The base of the tests that run a real game, which reports to this editor over loopback.

const Files := preload("../lib/files.gd")

const PATIENCE := 30.0

var live: Control
var game: RefCounted
var debugger: Control
var traffic := []


func _ready():
	tick_limit *= 2
	var settings := EditorInterface.get_editor_settings()
	settings.set("network/debug/remote_host", "127.0.0.1")
	settings.set("network/debug/remote_port", int(Files.argument("debug-port")))
	ProjectSettings.set("editor/run/main_run_args", "--headless")
	var plugin := find_part("plugin.gd")
	dock = plugin._dock
	live = plugin._sessions._views[0]
	view = live.view
	game = live.game
	game._wanted_path = null
	game.pause_points = []
	live.details.current_tab = 0
	debugger = get_tree().root.find_children("*", "ScriptEditorDebugger", true, false)[0]
	debugger.debug_data.connect(_count)


func clean_up():
	await super()
	await until(func(): return not game.session.is_active(), PATIENCE)
	live.close_requested.emit()


## After one failure, the test's other waits would only take time.
func until(condition: Callable, seconds: float, what := "the condition") -> bool:
	return await super(condition, minf(seconds, 3.0) if failures else seconds, what)


## A game of puppet.gd, with two enemies of machines.gd and a player.
func make_game() -> Node:
	var level := Node2D.new()
	level.name = "Game"
	for title in ["A", "B"]:
		var enemy := Machines.state(level, title, Machines.enemy())
		Machines.state(enemy, "Eyes", WitsSightSensor2D.new()).target_group = &"player"
		Machines.state(enemy, "Skin", WitsHitSensor2D.new())
	var player := Machines.state(level, "Player", Node2D.new())
	player.position.x = 30.0
	player.add_to_group("player", true)
	level.set_script(load("res://editor/puppet.gd"))
	return level


func play(path: String):
	await frames()
	EditorInterface.play_custom_scene(path)
	await until(func(): return game.is_running, PATIENCE, "the game's hello")


## Opens the Brain panel by its button, unless it shows, and waits for the first report.
func show_live():
	dock.custom_minimum_size.y = 520.0
	await frames()
	var bar: TabBar = dock.find_parent("*EditorBottomPanel*").get_tab_bar()
	for tab in bar.tab_count:
		if bar.get_tab_title(tab) == "Brain" and not dock.is_visible_in_tree():
			await click(bar.global_position + bar.get_tab_rect(tab).get_center())
	await until(func(): return not lit().is_empty(), PATIENCE, "a report")
	await pause(0.4)


func watch(title: String):
	await use("agent")
	await enter(title + "/")
	await until(func(): return game.watched_path.contains(title + "/") and lit(), PATIENCE, title)
	await frames()


func use(tool: String):
	var button: Button = live.buttons[tool]
	await until(func(): return button.visible and not button.disabled, PATIENCE, tool)
	await frames()
	await click(middle_of(button))


func open_page(title: String):
	var bar: TabBar = live.details.get_tab_bar()
	var tab: int = live.details.get_node(title).get_index(false)
	await click(bar.global_position + bar.get_tab_rect(tab).get_center())


func click_row(table: Tree, start: String):
	var index := rows(table).find_custom(func(row): return row.contains(start))
	if check(index >= 0, "%s is not in %s" % [start, rows(table)]):
		var area := table.get_item_area_rect(table.get_root().get_child(index))
		await click(table.global_position + area.get_center())


func set_value(title: String, text: String):
	await open_page("Values")
	await click(middle_of(live.details.value_name))
	await press(KEY_A | KEY_MASK_CTRL)
	await enter(title)
	await press(KEY_A | KEY_MASK_CTRL)
	await enter(text)


func send_event(title: String):
	await use("event")
	for count in game.events.find(title) + 1:
		await press(KEY_DOWN)
	await press(KEY_ENTER)


## Has puppet.gd run an expression.
func order(expression: String):
	game.session.send_message("puppet:run", [expression])


func see(read: Callable, expected):
	await until(func(): return read.call() == expected, PATIENCE)
	check_equal(read.call(), expected)


func pause(seconds: float):
	await get_tree().create_timer(seconds).timeout


func lit() -> Array:
	return view.get_paths().filter(view.is_lit)


func status() -> String:
	return live.status.text


func rows(table: Tree) -> Array:
	var read := func(item): return "|".join(range(table.columns).map(item.get_text))
	return table.get_root().get_children().map(read)


func check_game_is_clean():
	var pages := debugger.get_child(0).get_children().map(func(page): return String(page.name))
	check(pages.has("Errors"), "the game reported no error: %s" % [pages])


func _count(message: String, data: Array):
	if message.begins_with("wits:"):
		traffic.append([message, data])
