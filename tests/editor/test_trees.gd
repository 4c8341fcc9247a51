@tool
extends "panel_case.gd"
## Editing trees, utility selectors and planners in the Brain panel.


func test_every_kind_of_task_is_drawn_beside_the_machine_s_states():
	await show_brain(Brains.guard())
	var kinds := {}
	for state in view.chart.states:
		kinds[state.path] = state.kind
		check(view.is_in_view(view.get_state_rect(state.path)), state.path + " is in view")
	var paths := ["Rest", "Fight", "Fight/Attack", "Rearm", "Dead"]
	check_equal(
		paths.map(func(path): return kinds[path]),
		["utility", "selector", "sequence", "planner", "state"]
	)
	check_equal(
		view.layout.boxes["Fight/Flee"].state.lines, [["if", "health < 30"], ["wait", "2 s"]]
	)
	check(view.get_state_rect("Fight").encloses(view.get_state_rect("Fight/Attack/Shoot")))
	check_equal(view.layout.boxes["Fight/Attack/Shoot"].number, 2)


func test_the_list_is_searched_and_adds_in_one_step():
	await show_brain(Brains.guard())
	await click(at("Fight"))
	await check_one_step(
		func():
			await press(KEY_A | KEY_MASK_CTRL)
			await type("goap")
			await shot("picker", dock)
			await press(KEY_ENTER)
			await press(KEY_ESCAPE)
	)
	check(part("Fight/Planner") is WitsPlanner)
	check(view.has_focus(), "the keys go to the graph again")


func test_a_brain_is_built_from_nothing_with_the_mouse():
	var enemy := Node2D.new()
	enemy.name = "Enemy"
	Machines.machine(enemy, "Brain")
	await show_brain(enemy)
	await use_tool("Add")
	await _click_entry(0)
	await enter("Idle")
	await drag(await handle("Idle", "link"), at("Idle") + Vector2(300, 0))
	await _click_entry(3)
	await enter("Think")
	await click(await handle("Think", "add"))
	await _click_entry(0)
	await click(empty_spot())
	check_equal(view.get_paths(), ["Idle", "Think", "Think/Action"])
	check_equal(edges(), ["Idle>Think at once"])
	check(part("Think") is WitsSelector)


func test_the_plus_of_a_leaf_adds_after_it_and_asks_for_a_name():
	await show_brain(Brains.guard())
	await check_one_step(
		func():
			await click(await handle("Fight/Attack/Aim", "add"))
			await enter("act")
			await enter("Breathe")
			check_equal(
				EditorInterface.get_inspector().get_edited_object(), part("Fight/Attack/Breathe")
			)
	)
	check_equal(names_under("Fight/Attack"), ["Aim", "Breathe", "Shoot"])


func test_the_list_offers_the_project_s_own_tasks():
	var path := "res://editor/howl_at_moon.gd"
	FileAccess.open(path, FileAccess.WRITE).store_string("\ufeff# Loud.\r\nextends WitsAction\r\n")
	EditorInterface.get_resource_filesystem().update_file(path)
	await show_brain(Brains.guard())
	await click(at("Rest"))
	await use_tool("Add")
	await enter("moon")
	await press(KEY_ENTER)
	check_equal(part("Rest/HowlAtMoon").get_script().resource_path, path)


func test_a_drag_reorders_and_reparents_tasks():
	await show_brain(Brains.guard())
	await check_one_step(drag.bind(at("Fight/Attack/Shoot"), _above("Fight/Attack/Aim")))
	check_equal(names_under("Fight/Attack"), ["Shoot", "Aim"])
	await check_one_step(drag.bind(at("Fight/Flee"), _middle("Fight/Attack")))
	check_equal(names_under("Fight/Attack"), ["Shoot", "Aim", "Flee"])
	await check_one_step(drag.bind(at("Rest/Doze"), _above("Rearm/GetKey")))
	check_equal(names_under("Rearm"), ["Doze", "GetKey", "OpenChest", "ToFight"])


func test_a_task_is_not_dropped_into_itself_and_escape_ends_a_drag():
	await show_brain(Brains.guard())
	await drag(at("Fight/Attack"), _middle("Fight/Attack/Aim"))
	await choose(at("Dead"), "Add Transition")
	await press(KEY_ESCAPE)
	await click(at("Rest"))
	check(not history().has_undo())


func test_keys_walk_and_reorder():
	await show_brain(Brains.guard())
	await click(at("Fight/Attack/Aim"))
	var is_beside: bool = at("Fight/Attack/Shoot").y == at("Fight/Attack/Aim").y
	await press(KEY_RIGHT if is_beside else KEY_DOWN)
	check_equal(selected(), [part("Fight/Attack/Shoot")])
	await check_one_step(press.bind(KEY_UP | KEY_MASK_CTRL))
	check_equal(names_under("Fight/Attack"), ["Shoot", "Aim"])


func test_a_transition_is_dragged_to_another_target_or_priority():
	await show_brain(Brains.guard())
	await check_one_step(drag.bind(at("Fight/ToRearm"), at("Fight/ToRest") + Vector2.UP * 3))
	check_equal(names_under("Fight").slice(0, 2), ["ToRearm", "ToRest"])
	await check_one_step(drag.bind(at("Fight/ToRest"), at("Dead")))
	check_equal(part("Fight/ToDead").to, "Dead")


func test_a_wrapper_takes_the_place_and_the_score_of_its_task():
	await show_brain(Brains.guard())
	await click(at("Rest/Eat"))
	await check_one_step(_wrap_in.bind("seq"))
	check_equal(names_under("Rest"), ["Sequence", "Doze", "ToFight"])
	check_equal(names_under("Rest/Sequence"), ["Eat"])
	check_equal(part("Rest/Sequence").score, "ramp(hunger, 20, 100)")


func test_wrapped_states_keep_their_arrows():
	await show_brain(Brains.eight_states())
	await click(at("Chase"))
	await click(at("Attack"), MOUSE_BUTTON_LEFT, KEY_MASK_SHIFT)
	await check_one_step(_wrap_in.bind("machine"))
	check_equal(names_under("Machine"), ["Chase", "Attack"])
	check(edges().has("Idle>Machine/Chase spotted"), str(edges()))
	check(edges().has("Machine/Attack>Flee if health < 30"), str(edges()))
	check_equal(view.chart.edges.filter(func(edge): return edge.warning or not edge.to), [])


func test_a_wrapped_entry_state_is_still_where_its_machine_starts():
	var enemy := Brains.guard()
	enemy.get_node("Brain").entry_state = "Fight"
	await show_brain(enemy)
	await click(at("Fight"))
	await check_one_step(_wrap_in.bind("parallel", "Both"))
	check_equal(scene.get_node("Brain").entry_state, "Both")
	check(edges().has("Rest>Both if target != null"), str(edges()))


func test_a_state_turns_into_a_tree_with_its_name_arrows_and_script():
	var enemy := Brains.eight_states()
	var script := Machines.script("extends Node\n# Runs away.\n")
	enemy.get_node("Brain/Flee").set_script(script)
	await show_brain(enemy)
	var before := edges()
	for path in ["Idle", "Flee"]:
		await check_one_step(
			func():
				await choose(at(path), "Turn Into Tree...")
				await enter("selector")
		)
		check(part(path) is WitsSelector, path)
	check_equal(edges(), before)
	check_equal(names_under("Idle"), ["ToPatrol", "ToChase"])
	check_equal(part("Flee/Flee").get_script(), script)


func test_a_task_that_is_dropped_on_a_plain_state_stays_and_the_panel_says_why():
	await show_brain(Brains.guard())
	await drag(at("Rest/Doze"), at("Dead"))
	check_notice("Dead takes no children")
	check(not history().has_undo())


func test_a_duplicate_has_the_whole_branch_and_its_connections():
	var enemy := Brains.guard()
	enemy.get_node("Brain/Fight/Attack/Aim").renamed.connect(enemy.hide, CONNECT_PERSIST)
	await show_brain(enemy)
	await click(at("Fight/Attack"))
	await check_one_step(press.bind(KEY_D | KEY_MASK_CTRL))
	check_equal(names_under("Fight").slice(2), ["Flee", "Attack", "Attack2"])
	check_equal(part("Fight/Attack2/Shoot").effect, "ammo -= 1")
	check(saved_text().contains('from="Brain/Fight/Attack2/Aim" to="." method="hide"'))


func test_a_branch_is_saved_as_a_scene_that_the_list_offers_and_the_panel_edits():
	await show_brain(Brains.guard())
	var paths: Array = view.get_paths()
	await check_one_step(
		func():
			await choose(at("Fight/Attack"), "Save Branch as Scene...")
			await enter("volley")
	)
	check_equal(part("Fight/Attack").scene_file_path, "res://editor/volley.tscn")
	check_equal(view.get_paths(), paths)
	await click(await handle("Rest", "add"))
	await enter("volley")
	await press(KEY_ENTER)
	check_equal(part("Rest/Volley/Shoot").effect, "ammo -= 1")
	await double_click(at("Rest/Volley"))
	await show_open()
	check_equal(view.get_paths(), ["Attack", "Attack/Aim", "Attack/Shoot"])
	await check_one_step(drag.bind(at("Attack/Shoot"), _above("Attack/Aim")))
	check_equal(scene.get_child(0).name, "Shoot")


func test_a_fold_hides_a_branch_and_is_no_edit():
	await show_brain(Brains.guard())
	await click(on_screen(view.layout.boxes["Fight"].fold_rect().get_center()))
	check(not view.get_paths().has("Fight/Flee"))
	await click(on_screen(view.layout.boxes["Fight"].fold_rect().get_center()))
	check(view.get_paths().has("Fight/Flee"))
	check(not history().has_undo())


func _click_entry(index: int):
	var picker: Popup = dock.commands.picker
	var row: Rect2 = picker.list.get_item_area_rect(picker.list.get_root().get_child(index))
	await click(Vector2(picker.position) + picker.list.global_position + row.get_center())


func _wrap_in(kind: String, title := ""):
	await press(KEY_G | KEY_MASK_CTRL)
	await enter(kind)
	await enter(title)


func _above(path: String) -> Vector2:
	return on_screen(view.layout.boxes[path].card.position + Vector2(40, 2))


func _middle(path: String) -> Vector2:
	return on_screen(view.layout.boxes[path].card.get_center())
