@tool
extends "live_case.gd"
## How the characters play is tested in cases/templates.

const MENU := "Add Wits Character"


func test_each_character_is_one_step_without_a_warning_and_works_when_played():
	var cases := [
		[false, "Guard", "Guard", "Think/Attack"],
		[true, "Guard", "Guard", "Think/Attack"],
		[false, "Platformer Walker", "Walker", "Think/Attack"],
		[false, "Companion", "Companion", "Think/Follow"],
		[true, "Companion", "Companion", "Think/Follow"],
	]
	for case in cases:
		scene = await open_new(_make_level(case[0]))
		await check_one_step(_add_by_menu.bind(case[1]))
		var body := scene.get_node(case[2])
		check_equal(scene.get_node("NavGrid").get("side_view") == true, case[2] == "Walker")
		for node in scene.find_children("*"):
			if node.has_method("_get_warnings"):
				check_equal(Array(node._get_warnings()), [], node.name)
		check(body.has_meta("_edit_group_"), "a click picks the whole of it")
		check(not saved_text().contains("addons/wits"), "the scene needs no file of the addon")
		body.position = Vector3(0, 0, 5) if case[0] else Vector2(-150, -40)
		saved_text()
		await select(body.get_node("Brain"))
		await play(scene.scene_file_path)
		await show_live()
		await until(func(): return case[3] in lit(), PATIENCE, str(case))
		if case[2] == "Companion":
			await until(func(): return "leader|Player" in rows(live.details.values), PATIENCE)
		await shot("template-%s-%s" % [case[2], case[0]])
		check_game_is_clean()
		await clean_up()


func test_a_second_guard_goes_beside_the_first_on_the_floor_and_shares_its_grid():
	var level := _make_level(true)
	level.get_node("Floor").position.y += 0.75
	scene = await open_new(level)
	await _add_by_menu("Guard")
	await _add_by_menu("Guard")
	var names := scene.get_children().map(func(child): return String(child.name))
	check_equal(names, ["Floor", "Player", "NavGrid", "Guard", "Guard2"])
	for title in ["NavGrid", "Guard2"]:
		check_near(scene.get_node(title).position.y, 0.75, 0.011, title)
	check(scene.get_node("Guard").position != scene.get_node("Guard2").position)
	check_equal(scene.get_node("Guard2/Eyes").state_machine, scene.get_node("Guard2/Brain"))


func test_the_tools_menu_offers_both_dimensions_to_a_bare_unsaved_scene_and_adds_no_grid():
	var bare := Node.new()
	bare.name = "Level"
	EditorInterface.add_root_node(bare)
	scene = bare
	await frames()
	var menu: PopupMenu = find_part("plugin.gd")._template_menu
	menu.popup_centered()
	var titles := range(menu.item_count).map(menu.get_item_text)
	check_equal(
		titles, ["Guard 2D", "Platformer Walker 2D", "Companion 2D", "Guard 3D", "Companion 3D"]
	)
	await _pick(menu, "Guard 3D")
	check_equal(
		scene.get_children().map(func(child): return child.get_class()), ["CharacterBody3D"]
	)
	EditorInterface.save_scene_as("res://editor/was_unsaved.tscn", false)
	check(FileAccess.get_file_as_string(scene.scene_file_path).contains("func die()"), "its script")


## Right-clicks the selected node in the Scene dock, or else the root.
func _add_by_menu(title: String):
	var scene_dock := get_tree().root.find_children("*", "SceneTreeDock", true, false)[0]
	var editor := scene_dock.find_children("*", "SceneTreeEditor", true, false)[0]
	var tree: Tree = editor.find_children("*", "Tree", false, false)[0]
	await frames()
	var item := tree.get_next_selected(null) if selected() else tree.get_root()
	var point := tree.global_position + tree.get_item_area_rect(item).get_center()
	await choose(point, MENU)
	await until(func(): return get_tree().root.get_embedded_subwindows().size() == 2, 5.0, MENU)
	await shot("template-menu")
	await _pick(get_tree().root.get_embedded_subwindows().back(), title)


func _pick(menu: PopupMenu, title: String):
	var titles := range(menu.item_count).map(menu.get_item_text)
	for attempt in titles.size():
		if menu.get_focused_item() != titles.find(title):
			await press(KEY_DOWN)
	await press(KEY_ENTER)


func _make_level(is_3d: bool) -> Node:
	var level: Node = Node3D.new() if is_3d else Node2D.new()
	level.name = "Level"
	var ground := Machines.state(
		level, "Floor", StaticBody3D.new() if is_3d else StaticBody2D.new()
	)
	var shape := Machines.state(
		ground, "Shape", CollisionShape3D.new() if is_3d else CollisionShape2D.new()
	)
	shape.shape = BoxShape3D.new() if is_3d else RectangleShape2D.new()
	shape.shape.size = Vector3(30, 1, 30) if is_3d else Vector2(900, 32)
	ground.position.y = -0.5 if is_3d else 32.0
	Machines.state(level, "Player", Node3D.new() if is_3d else Node2D.new()).add_to_group(
		"player", true
	)
	return level
