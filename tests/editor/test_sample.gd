@tool
extends "editor_case.gd"

const Files := preload("../lib/files.gd")
const Machines := preload("machines.gd")


func _init():
	tick_limit *= 5


func test_every_scene_opens_takes_an_edit_and_saves_unchanged():
	var paths := Files.find("res://", "*.tscn").filter(
		func(path): return not path.begins_with("res://editor")
	)
	check(paths.size() > 0, "the sample has scenes")
	for path in paths:
		var before := _contents(path)
		var scene := await open(path)
		check_equal(scene.scene_file_path, path)
		var visited := {}
		for node in [scene] + scene.find_children("*", "", true, true):
			if node.has_method("_get_warnings"):
				check_equal(node._get_warnings(), PackedStringArray(), "%s %s" % [path, node.name])
			var is_ours: bool = node is CustomStateMachine or node.get_class().begins_with("Wits")
			if is_ours and node.owner == scene and node.get_class() not in visited:
				visited[node.get_class()] = true
				await select(node)
				await _edit_and_undo(node)
		EditorInterface.save_scene_as(path, false)
		var after := _contents(path)
		for key in before.merged(after):
			check_equal(after.get(key), before.get(key), "%s %s" % [path, key])
		check_equal(take_errors(), [], path)
		await clean_up()


func test_no_ai_runs_in_the_editor():
	var enemy := Machines.enemy()
	var spy := "@tool\nextends Node\nvar calls := 0\nfunc enter_state():\n\tcalls += 1\n"
	enemy.get_node("Brain/Idle").set_script(Machines.script(spy))
	Machines.state(enemy, "Eyes", WitsRangeSensor2D.new()).target_group = &"player"
	Machines.state(enemy, "Legs", WitsMover2D.new())
	var level := Node2D.new()
	level.name = "Level"
	level.add_child(enemy)
	Machines.state(level, "Player", Node2D.new()).add_to_group("player", true)
	level.get_node("Player").position.x = 50.0
	var scene := await open_new(level)
	scene.get_node("Enemy/Legs").move_to(Vector2(500, 0))
	await ticks(20)
	check_equal(scene.get_node("Enemy/Brain/Idle").calls, 0)
	check_equal(scene.get_node("Enemy/Brain").current_state, null)
	check_equal(scene.get_node("Enemy/Eyes").get_targets().size(), 0)
	check_equal(scene.get_node("Enemy").position, Vector2.ZERO)
	check_equal(get_tree().root.get_node_or_null("WitsDriver"), null)


func test_an_export_holds_the_addon_without_its_editor_folder():
	var presets := ConfigFile.new()
	var preset := {
		"name": "Test",
		"platform": "Linux",
		"runnable": false,
		"export_filter": "all_resources",
		"include_filter": "",
		"exclude_filter": "editor/*",
	}
	for key in preset:
		presets.set_value("preset.0", key, preset[key])
	presets.set_value("preset.0.options", "binary_format/embed_pck", false)
	presets.save("res://export_presets.cfg")
	var folder := ProjectSettings.globalize_path("res://")
	var pack := folder.path_join("../export.zip")
	var output := []
	var arguments := ["--headless", "--path", folder, "--export-pack", "Test", pack]
	OS.execute(OS.get_executable_path(), arguments, output, true)
	var zip := ZIPReader.new()
	if check_equal(zip.open(pack), OK, str(output)):
		var files := Array(zip.get_files())
		check(files.has("addons/wits/wits.gdextension"))
		check_equal(files.filter(func(file): return file.begins_with("addons/wits/editor")), [])


func _edit_and_undo(node: Node):
	for property in ClassDB.class_get_property_list(node.get_class(), true):
		if property.type == TYPE_FLOAT and property.usage & PROPERTY_USAGE_EDITOR:
			var undo := EditorInterface.get_editor_undo_redo()
			undo.create_action("Edit", UndoRedo.MERGE_DISABLE, node)
			undo.add_do_property(node, property.name, node.get(property.name) + 0.25)
			undo.add_undo_property(node, property.name, node.get(property.name))
			undo.commit_action()
			await frames()
			history().undo()
			return


## What the file makes: every node's stored values, groups and connections. The text itself is no
## measure, since the editor adds ids and drops values that equal their defaults.
func _contents(path: String) -> Dictionary:
	var packed: PackedScene = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	var scene := packed.instantiate()
	var contents := {"connections": packed.get_state().get_connection_count()}
	for node in [scene] + scene.find_children("*", "", true, true):
		var place := String(scene.get_path_to(node))
		var groups: Array = node.get_groups().map(str)
		groups.sort()
		contents[place] = [node.get_class(), groups]
		# The editor works out the rest of a control's values by itself.
		if node is Control:
			continue
		for property in node.get_property_list():
			if property.usage & PROPERTY_USAGE_STORAGE:
				contents["%s:%s" % [place, property.name]] = _plain(node.get(property.name))
	scene.free()
	return contents


func _plain(value):
	if value is Array:
		return value.map(_plain)
	if value is Node:
		return String(value.name)
	if value is Object:
		return value.get_class()
	return str(value.snappedf(0.001) if value is Vector3 else value)
