@tool
extends "panel_case.gd"
## The layout of the Brain panel fills it, and stays.


func test_a_guard_of_eight_states_is_readable_in_a_low_panel_and_fills_a_tall_one():
	await show_brain(Brains.eight_states(), 300.0)
	_check_readable(0.85)
	var low: Vector2 = view.layout.extent().size
	await resize_panel(700.0)
	_check_readable(1.0)
	check(view.layout.extent().size.y > low.y, "it follows the panel's shape")
	check(not history().has_undo() and not saved_text().contains("metadata"), "looking is no edit")


func test_thirty_states_and_a_hundred_tasks_are_readable():
	for enemy in [Brains.states(30), Brains.hundred_tasks()]:
		await show_brain(enemy, 700.0)
		_check_readable(0.75)
		await clean_up()


func test_a_new_arrow_a_new_state_and_a_deletion_move_no_box():
	await show_brain(Brains.eight_states())
	var before := corners()
	await draw_arrow("Search", "Chase")
	check_equal(corners(), before)
	await choose(empty_spot(), "Add to Brain...")
	await enter("")
	await enter("Sleep")
	await click(at("Patrol"))
	await press(KEY_DELETE)
	before.erase("Patrol")
	before.Sleep = corners().Sleep
	check_equal(corners(), before)


func test_an_edit_in_another_dock_moves_no_box_even_after_reopening():
	await show_brain(Brains.eight_states())
	var before := corners()
	var undo := EditorInterface.get_editor_undo_redo()
	undo.create_action("Set to", UndoRedo.MERGE_DISABLE, scene)
	undo.add_do_property(part("Idle/ToPatrol"), "to", "Flee")
	undo.add_undo_property(part("Idle/ToPatrol"), "to", "Patrol")
	undo.commit_action()
	await frames(6)
	check_equal(corners(), before)
	await _reopen(700.0)
	check_equal(corners(), before)


func test_typing_in_the_inspector_stays_one_step_and_keeps_the_layout():
	await show_brain(Brains.eight_states())
	var before := corners()
	await click(at("Attack/ToFlee"))
	var fields := EditorInterface.get_inspector().find_children("*", "TextEdit", true, false)
	var field: TextEdit = fields.filter(func(it): return it.text == "health < 30")[0]
	await click(field.get_global_rect().get_center())
	await press(KEY_END)
	var text := saved_text()
	await type("0")
	await click(empty_spot())
	check_equal(part("Attack/ToFlee").condition, "health < 300")
	check(saved_text().contains("_wits_place") and corners() == before, "the places are saved")
	await press(KEY_Z | KEY_MASK_CTRL)
	check_equal(saved_text(), text)


func test_a_moved_box_keeps_its_place_in_any_panel_until_arrange():
	await show_brain(Brains.eight_states())
	var before := corners()
	for turn in 2:
		await click(middle_of(view), MOUSE_BUTTON_WHEEL_DOWN)
	var way := Vector2(view.layout.extent().end.x + 50.0 - before.Chase.x, 10.0)
	await check_one_step(drag.bind(at("Chase"), at("Chase") + way * view.zoom))
	var moved := before.duplicate()
	moved.Chase += way
	check_equal(corners(), moved)
	await _reopen(700.0)
	check_equal(corners(), moved)
	await resize_panel(520.0)
	await check_one_step(use_tool.bind("Lay all boxes out"))
	check_equal(corners(), before)


func test_a_drag_at_the_edge_scrolls_to_what_was_out_of_sight():
	await show_brain(Brains.eight_states())
	var edge := Vector2(view.get_global_rect().end.x - 2.0, at("Idle").y)
	await drag(empty_spot(), empty_spot() + Vector2(edge.x - 330.0 - at("Idle").x, 0.0))
	check(at("Flee").x > edge.x, "it is out of sight")
	await choose(at("Idle"), "Add Transition")
	_move_mouse(edge, Vector2.ZERO, 0)
	await until(func(): return at("Flee").x < edge.x - 100.0, 30.0)
	await click(at("Flee"))
	check(edges().has("Idle>Flee at once"), str(edges()))


func test_undo_puts_a_moved_box_back():
	await show_brain(Machines.enemy())
	var before := corners()
	await drag(at("Fight/Circle"), at("Fight/Circle") - Vector2(30, 0))
	check_equal(corners()["Fight/Circle"], before["Fight/Circle"] - Vector2(30, 0))
	await press(KEY_Z | KEY_MASK_CTRL)
	check_equal(corners(), before)


func test_a_state_is_dragged_into_a_machine_and_out_again_with_its_arrows():
	await show_brain(Machines.enemy())
	await check_one_step(drag.bind(at("Die"), at("Fight")))
	check(edges().has(">Fight/Die if health <= 0"), str(edges()))
	await check_one_step(choose.bind(at("Fight/Die"), "Move Out of Fight"))
	check(edges().has(">Die if health <= 0"), str(edges()))


func test_damaged_places_still_give_a_layout():
	var enemy := Machines.enemy()
	var places := {"Idle": Vector2(NAN, INF), "Fight": "left", "Fight/Circle": Vector2(-1e30, 0)}
	for path in places:
		enemy.get_node("Brain/" + path).set_meta("_wits_place", places[path])
	enemy.get_node("Brain").set_meta("_wits_height", NAN)
	await show_brain(enemy)
	_check_readable(0.85)


func test_find_goes_to_each_box_that_holds_the_text():
	await show_brain(Brains.guard())
	await click(middle_of(view.get_menu_hbox().find_children("*", "LineEdit", false, false)[0]))
	await enter("has_key")
	check_equal(selected(), [part("Rearm/GetKey")])
	await press(KEY_ENTER)
	check_equal(selected(), [part("Rearm/OpenChest")])
	for letter in "has_key":
		await press(KEY_BACKSPACE)
	check(part("Rearm/OpenChest") != null and view.painter.found == null)


func _check_readable(least_zoom: float):
	check(view.is_in_view(view.get_extent()), "all of it is in view")
	check(view.zoom >= least_zoom, "a zoom of %.2f in %s" % [view.zoom, view.size])


func _reopen(height: float):
	var path := scene.scene_file_path
	saved_text()
	await clean_up()
	await open(path)
	await show_open(height)
