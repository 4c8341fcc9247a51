extends "recipe_case.gd"
## Holds each recipe to its page, and to its promise of needing nothing around it.

const Files := preload("res://lib/files.gd")
const Page := preload("../manual/page.gd")

const MOST_AI_LINES := 60

var _docs := ProjectSettings.globalize_path("res://").path_join("../docs/recipes")


func test_a_page_quotes_whole_scripts_and_they_are_short():
	for folder in _folders():
		var lines := []
		for example in _page(folder).examples:
			for title in example.scripts:
				var source := FileAccess.get_file_as_string("%s/%s/%s" % [RECIPES, folder, title])
				check_equal(example.scripts[title], "# %s\n%s" % [title, source.replace("\r", "")])
				lines += Array(source.split("\n", false))
		var code := lines.filter(func(line): return not line.strip_edges().begins_with("#"))
		check(code and code.size() <= MOST_AI_LINES, "%s has %d lines" % [folder, code.size()])


func test_the_nodes_and_settings_on_a_page_are_those_of_the_scenes():
	var script_name := RegEx.create_from_string(", \\w+\\.gd\\)")
	for folder in _folders():
		var page = _page(folder)
		for example in page.examples.filter(func(it): return not it.scene.is_empty()):
			var lines := Array(example.scene).map(func(it): return script_name.sub(it, ")"))
			var drawn: Node = page.build({scene = lines, scripts = {}})
			var file := "%s/%s/%s.tscn" % [RECIPES, folder, drawn.name.to_snake_case()]
			var real: Node = load(file).instantiate()
			var parts := [drawn] + drawn.find_children("*")
			for i in parts.size():
				_check_same(parts[i], real.get_node(drawn.get_path_to(parts[i])), example.scene[i])
			drawn.free()
			real.free()
		check_equal(page.problems, [], folder)


func test_no_recipe_has_a_global_name_an_action_or_an_absolute_path():
	# A user's class_name would replace a script that is used as a type.
	var banned := RegEx.create_from_string(
		"class_name|res://|uid://|is_action|get_vector|const \\w*[a-z]\\w* :?= preload"
	)
	for path in Files.find(RECIPES, "*.gd") + Files.find(RECIPES, "*.tscn"):
		var found := banned.search(FileAccess.get_file_as_string(path))
		check(found == null, "%s holds %s" % [path, found.get_string() if found else ""])


func test_no_recipe_has_a_configuration_warning_and_each_restarts():
	for folder in _folders():
		await open(folder)
		for part in lesson.find_children("*"):
			if part.has_method("_get_warnings"):
				check_equal(part._get_warnings(), PackedStringArray(), str(part.get_path()))
		var first = lesson.get_instance_id()
		node("Hud").end_game("Over")
		await tap(KEY_R)
		check(lesson.get_instance_id() != first and not get_tree().paused, folder)
		await tap(KEY_F3)
		check(node("Hud/DebugDraw").enabled, folder)


func _check_same(drawn: Node, real: Node, line: String):
	check_equal(real.get_class(), drawn.get_class(), line)
	if line.contains(".gd)"):
		check(line.contains(", %s)" % real.get_script().resource_path.get_file()), line)
	for found in RegEx.create_from_string('(?:\\):|,) (\\w+) = (?:"[^"]*")?').search_all(line):
		var property := found.get_string(1)
		if property == "group":
			check(real.is_in_group(drawn.get_groups()[0]), line)
		elif drawn.get(property) is Node:
			check_equal(real.get(property).name, drawn.get(property).name, line)
		else:
			check_equal(real.get(property), drawn.get(property), "%s, %s" % [line, property])


func _page(folder: String):
	return Page.new(_docs.path_join(folder.replace("_", "-") + ".md"))


func _folders() -> Array:
	var folders := Array(DirAccess.get_directories_at(RECIPES))
	folders.erase("common")
	check_equal(folders.size(), 6)
	return folders
