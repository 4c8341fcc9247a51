extends "lesson_case.gd"

const MENU := "res://lessons/menu.tscn"
const LESSONS := 14


func test_each_card_opens_its_lesson_and_the_menu_button_returns():
	await open_scene(MENU)
	check_equal(node("%Cards").get_child_count(), LESSONS)
	for i in LESSONS:
		var card = node("%Cards").get_child(i)
		var title = card.title
		check(card.picture != null, title + " has a picture")
		await click(card)
		check_equal(node("Frame/%Title").text, title)
		await click(node("Frame/%Menu"))
		check_equal(lesson.scene_file_path, MENU)


func test_each_recipe_opens_from_its_card_and_escape_returns_with_the_window_as_it_was():
	await open_scene(MENU)
	var size := get_window().content_scale_size
	var folders := Array(DirAccess.get_directories_at("res://addons/wits/recipes"))
	check_equal(node("%Recipes").get_child_count(), folders.size() - 1, "all but common:")
	for i in node("%Recipes").get_child_count():
		var card = node("%Recipes").get_child(i)
		var title = card.title
		check(card.picture != null and card.get_global_rect().end.y <= 720.0, title)
		await click(card)
		check_equal(node("Hud/%Title").text, title)
		await tap(KEY_ESCAPE)
		check_equal(lesson.scene_file_path, MENU)
		check_equal(get_window().content_scale_size, size)


func test_keys_alone_go_through_every_lesson_in_the_menus_order():
	await open_scene(MENU)
	var paths = node("%Cards").get_children().map(func(card): return card.lesson)
	await tap(KEY_RIGHT)
	await tap(KEY_ENTER)
	for i in range(1, LESSONS):
		check_equal(lesson.scene_file_path, paths[i])
		await tap(KEY_N)
	for i in range(LESSONS - 1, -1, -1):
		check_equal(lesson.scene_file_path, paths[i], "N stops at the last lesson")
		await tap(KEY_B)
	check_equal(lesson.scene_file_path, paths[0], "B stops at the first lesson")
	await tap(KEY_ESCAPE)
	check_equal(lesson.scene_file_path, MENU)


func test_the_menu_leads_back_to_the_game_with_the_window_as_it_was():
	var aspect := get_window().content_scale_aspect
	await open("05_range")
	await tap(KEY_ESCAPE)
	await click(node("%Game"))
	check_equal(lesson.scene_file_path, "res://game/arena.tscn")
	check_equal(get_window().content_scale_aspect, aspect)


func test_the_code_on_screen_is_in_the_script_that_it_names():
	for folder in _folders():
		await open(folder)
		var source := ""
		for passage: String in node("Frame/%Code").text.split("\n\n"):
			if passage.begins_with("# "):
				var file := passage.get_slice("\n", 0).trim_prefix("# ")
				source = FileAccess.get_file_as_string("res://lessons/%s/%s" % [folder, file])
				passage = passage.split("\n", true, 1)[1]
			var quoted := false
			for depth in 3:
				quoted = quoted or source.contains("\n%s\n" % passage.indent("\t".repeat(depth)))
			check(
				quoted and passage != "",
				"%s shows other code than it runs:\n%s" % [folder, passage]
			)


func test_every_lesson_says_what_to_do_on_screen_and_has_no_configuration_warning():
	for folder in _folders():
		await open(folder)
		check(node("Frame/%Task").text and node("Frame/%Notice").text, folder)
		check(node("Frame/%Next").get_global_rect().end.y <= 720.0, folder + " fits")
		check_equal(node("Frame/Side").size.x, 480.0, folder + " leaves the stage free")
		for part in lesson.find_children("*"):
			if part.has_method("_get_warnings"):
				check_equal(part._get_warnings(), PackedStringArray(), str(part.get_path()))


func _folders() -> Array:
	var folders := Array(DirAccess.get_directories_at("res://lessons"))
	folders.erase("common")
	check_equal(folders.size(), LESSONS)
	return folders
