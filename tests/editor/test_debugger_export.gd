@tool
extends "live_case.gd"

const MAIN_SCENE := "application/run/main_scene"

var _process := 0
var _server_is_open := false


func clean_up():
	if _process and OS.is_process_running(_process):
		OS.kill(_process)
	if _server_is_open:
		_toggle_server()
	await super()


func test_an_exported_debug_build_is_watched_edited_and_paused():
	if OS.get_name() != "Windows" and lacks("linux"):
		return
	var program := await _export(true)
	_toggle_server()
	var address := "tcp://127.0.0.1:" + Files.argument("debug-port")
	_process = OS.create_process(program, ["--headless", "--remote-debug", address])
	await until(func(): return game.is_running, PATIENCE, "the game's hello")
	await show_live()
	await see(lit, ["Idle"])
	check("→ Die|health is 100, so health <= 0 is false" in rows(live.details.reasons))
	order('get_node("A/Brain").set_value("is_export", is_export())')
	await see(rows.bind(live.details.values), ["health|100", "is_export|true"])
	await send_event("spotted")
	await see(lit, ["Fight", "Fight/Strike"])
	await choose(at("Die"), "Pause Here")
	await set_value("health", "0")
	await see(status, "Paused at Die.")
	await use("continue")
	check_game_is_clean()
	order("get_tree().quit()")
	await see(status, "The game has ended.")


func test_a_second_game_gets_a_tab_of_its_own():
	var path := store(make_game())
	_toggle_server()
	await play(path)
	var address := "tcp://127.0.0.1:" + Files.argument("debug-port")
	var project := ProjectSettings.globalize_path("res://")
	var arguments := ["--headless", "--path", project, "--remote-debug", address, path]
	_process = OS.create_process(OS.get_executable_path(), arguments)
	await show_live()
	var pages: TabContainer = live.get_parent()
	await see(pages.get_tab_count, 2)
	await send_event("spotted")
	await see(lit, ["Fight", "Fight/Strike"])
	var bar := pages.get_tab_bar()
	await click(bar.global_position + bar.get_tab_rect(1).get_center())
	var second := pages.get_current_tab_control()
	await see(func(): return second.game.now.get("active"), ["Idle"])
	second.game.session.send_message("puppet:run", ["get_tree().quit()"])
	await see(func(): return second.game.is_running, false)
	check(game.is_running and second.is_visible_in_tree())
	await frames()
	await click(middle_of(second.buttons.close))
	check(live.is_visible_in_tree() and not pages.tabs_visible)


func test_a_release_build_has_nothing_of_the_editor_folder():
	var reader := ZIPReader.new()
	reader.open(await _export(false))
	var files := Array(reader.get_files())
	check(files.any(func(file): return file.contains("puppet")), "it holds the game")
	check_equal(files.filter(func(file): return file.begins_with("addons/wits/editor/")), [])


## Returns the program of a debug build, or a zip with the files of a release build.
func _export(is_debug: bool) -> String:
	var main_scene = ProjectSettings.get_setting(MAIN_SCENE)
	ProjectSettings.set_setting(MAIN_SCENE, store(make_game()))
	var files := EditorInterface.get_resource_filesystem()
	files.update_file(ProjectSettings.get_setting(MAIN_SCENE))
	var is_windows := OS.get_name() == "Windows"
	var type := "EditorExportPlatformWindows" if is_windows else "EditorExportPlatformLinuxBSD"
	var platform: EditorExportPlatform = ClassDB.instantiate(type)
	var preset := platform.create_preset()
	preset.set("custom_template/debug", Files.argument("debug-template"))
	preset.set("binary_format/architecture", Engine.get_architecture_name())
	preset.set("application/modify_resources", false)
	var folder := OS.get_cache_dir().path_join("export")
	DirAccess.make_dir_recursive_absolute(folder)
	var path := folder.path_join("game.exe" if is_windows else "game.x86_64")
	if is_debug:
		check_equal(platform.export_project(preset, true, path), OK)
		# Only the editor's own exporter does this by itself.
		FileAccess.set_unix_permissions(path, 0b111_101_101)
	else:
		path = folder.path_join("game.zip")
		check_equal(platform.export_zip(preset, false, path), OK)
	ProjectSettings.set_setting(MAIN_SCENE, main_scene)
	await frames()
	return path


func _toggle_server():
	_server_is_open = not _server_is_open
	for menu in get_tree().root.find_children("Debug", "PopupMenu", true, false):
		for item in menu.item_count:
			if menu.get_item_text(item) == "Keep Debug Server Open":
				menu.id_pressed.emit(menu.get_item_id(item))
