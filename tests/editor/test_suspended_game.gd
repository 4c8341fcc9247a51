@tool
extends "editor_case.gd"
## Nodes that are added while the editor has the game suspended run once it goes on.

const Files := preload("../lib/files.gd")
const Latecomers := preload("latecomers.gd")
const Machines := preload("machines.gd")

const PATIENCE := 30.0
const ANSWER_MSEC := 10_000

var _session: EditorDebuggerSession


func clean_up():
	await super()
	await until(func(): return not _session.is_active(), PATIENCE)
	DirAccess.remove_absolute(Latecomers.REPORT)


func test_the_first_nodes_of_a_game_run_afterwards():
	await _add_while_suspended(Node2D.new())


func test_nodes_that_join_running_ones_run_afterwards():
	var game := Node2D.new()
	var enemy := Machines.state(game, "Early", Machines.enemy())
	Machines.state(enemy, "Eyes", WitsRangeSensor2D.new())
	Machines.state(enemy, "Mover", WitsMover2D.new())
	await _add_while_suspended(game)


func _add_while_suspended(game: Node):
	game.name = "Game"
	game.set_script(Latecomers)
	var settings := EditorInterface.get_editor_settings()
	settings.set("network/debug/remote_host", "127.0.0.1")
	settings.set("network/debug/remote_port", int(Files.argument("debug-port")))
	ProjectSettings.set("editor/run/main_run_args", "--headless")
	await frames()
	_session = find_part("plugin.gd")._sessions.get_session(0)
	EditorInterface.play_custom_scene(store(game))
	await until(func(): return _session.is_active() and _report() == "ready", PATIENCE, "the game")
	_session.send_message("scene:suspend_changed", [true])
	_session.send_message("latecomers:add", [])
	await get_tree().create_timer(0.3).timeout
	await _see("seen: ")
	_session.send_message("scene:suspend_changed", [false])
	await _see("seen: running thought sensed moved")


func _see(expected: String):
	var deadline := Time.get_ticks_msec() + ANSWER_MSEC
	var seen := ""
	while seen != expected and Time.get_ticks_msec() < deadline:
		_session.send_message("latecomers:look", [])
		await get_tree().create_timer(0.1).timeout
		seen = _report()
	check_equal(seen, expected)


func _report() -> String:
	var exists := FileAccess.file_exists(Latecomers.REPORT)
	return FileAccess.get_file_as_string(Latecomers.REPORT) if exists else ""
