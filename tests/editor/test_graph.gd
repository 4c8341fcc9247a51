@tool
extends "panel_case.gd"


func test_selecting_a_machine_shows_its_states_and_transitions():
	await show_brain(Machines.enemy())
	check(view.is_visible_in_tree(), "the panel opens")
	check_equal(view.get_paths(), ["Idle", "Fight", "Fight/Circle", "Fight/Strike", "Die"])
	check_equal(
		edges(),
		[">Die if health <= 0", "Idle>Fight spotted", "Fight/Circle>Fight/Strike after 0.5 s"]
	)
	check(view.get_state_rect("Fight").encloses(view.get_state_rect("Fight/Strike")), "nested")
	check(not view.get_state_rect("Fight").intersects(view.get_state_rect("Idle")), "apart")
	for path in view.get_paths():
		check(view.is_in_view(view.get_state_rect(path)), path + " is in view")


func test_a_task_gets_a_transition_from_its_menu():
	await show_brain(Brains.guard())
	await choose(at("Fight/Attack/Aim"), "Add Transition")
	await click(at("Dead"))
	check(edges().has("Fight/Attack/Aim>Dead at once"), str(edges()))


func test_a_drag_adds_a_transition_that_undo_and_redo_take_and_give_back():
	await show_brain(Machines.enemy())
	var before := saved_text()
	await draw_arrow("Fight/Strike", "Idle")
	var added := scene.get_node_or_null("Brain/Fight/Strike/ToIdle")
	if not check(added is WitsTransition, "the drag added a transition"):
		return
	check_equal(added.to, "Idle")
	check_equal(EditorInterface.get_inspector().get_edited_object(), added)
	check(edges().has("Fight/Strike>Idle at once"), str(edges()))
	var after := saved_text()
	check(after.contains('type="WitsTransition" parent="Brain/Fight/Strike"'), "it is saved")
	await press(KEY_Z | KEY_MASK_CTRL)
	check_equal(edges().size(), 3)
	check_equal(saved_text(), before)
	await press(KEY_Z | KEY_MASK_CTRL | KEY_MASK_SHIFT)
	check_equal(edges().size(), 4)
	check_equal(saved_text(), after)


func test_a_drag_reaches_the_right_one_of_two_states_with_one_name():
	var enemy := Machines.enemy()
	Machines.state(enemy.get_node("Brain/Fight"), "Idle")
	await show_brain(enemy)
	await draw_arrow("Fight/Strike", "Idle")
	await draw_arrow("Die", "Fight/Idle")
	check(edges().has("Fight/Strike>Idle at once"), str(edges()))
	check(edges().has("Die>Fight/Idle at once"), str(edges()))


func test_a_drag_from_any_state_puts_the_transition_under_the_machine():
	await show_brain(Machines.enemy())
	await draw_arrow("", "Idle")
	check(scene.get_node_or_null("Brain/ToIdle") is WitsTransition)


func test_a_drag_to_nowhere_offers_a_new_state_and_escape_changes_nothing():
	await show_brain(Machines.enemy())
	await drag(await handle("Idle", "link"), empty_spot())
	check(dock.commands.picker.visible, "the list shows")
	await press(KEY_ESCAPE)
	check(not history().has_undo())
	await drag(await handle("Idle", "link"), empty_spot())
	await enter("state")
	await enter("Sleep")
	check(edges().has("Idle>Sleep at once"), str(edges()))
	check_equal(names_under("Idle"), ["ToFight", "ToSleep"])


func test_a_double_click_opens_the_script_and_selects_the_state():
	var enemy := Machines.enemy()
	var source := Machines.script("extends Node\n# Strikes.\n")
	enemy.get_node("Brain/Fight/Strike").set_script(source)
	await show_brain(enemy)
	await double_click(at("Fight/Strike"))
	check_equal(EditorInterface.get_script_editor().get_current_script(), source)
	check(EditorInterface.get_script_editor().is_visible_in_tree(), "the script is on screen")
	check_equal(selected(), [scene.get_node("Brain/Fight/Strike")])
	check(view.is_visible_in_tree(), "the graph stays")
	check(not history().has_undo(), "a click is no edit")


func test_the_delete_key_never_reaches_a_script():
	var enemy := Machines.enemy()
	var source := 'extends Node\nvar fsm\nfunc enter_state():\n\tfsm.change_state("Fight")\n'
	var script := Machines.script(source)
	for path in ["Idle", "Die", "Fight/Strike"]:
		enemy.get_node("Brain/" + path).set_script(script)
	await show_brain(enemy)
	await double_click(at("Idle"))
	var text: CodeEdit = EditorInterface.get_script_editor().get_current_editor().get_base_editor()
	await press(KEY_DELETE)
	check(not scene.has_node("Brain/Idle"), "the state that was opened is deleted")
	await click(middle_of(text))
	check(text.has_focus(), "the user is writing")
	text.set_caret_line(0)
	await click(at("Fight/Strike"))
	await press(KEY_DELETE)
	check(not scene.has_node("Brain/Fight/Strike"), "the state that was clicked is deleted")
	await double_click(at("Die:Fight"))
	await press(KEY_DELETE)
	check(scene.has_node("Brain/Die"), "a call in a script is nothing to delete")
	check_equal(text.text, source)


func test_the_delete_key_removes_the_clicked_state_and_undo_restores_it_whole():
	await show_brain(Machines.enemy())
	var before := saved_text()
	await click(at("Fight"))
	await press(KEY_DELETE)
	check_equal(view.get_paths(), ["Idle", "Die"])
	check_equal(edges(), [">Die if health <= 0"], "the arrow to it goes too:")
	history().undo()
	await frames()
	check_equal(saved_text(), before)


func test_a_click_on_a_label_selects_the_transition():
	await show_brain(Machines.enemy())
	var transition := scene.get_node("Brain/Idle/ToFight")
	await click(at("Idle/ToFight"))
	check_equal(selected(), [transition])


func test_the_graph_follows_edits_made_elsewhere_and_marks_mistakes():
	await show_brain(Machines.enemy())
	scene.get_node("Brain/Die").name = "Dead"
	await until(func(): return "Dead" in view.get_paths(), 5.0)
	var lost: Dictionary = view.chart.edges[0]
	check_equal(lost.to, "")
	check(lost.warning.contains('No state "Die"'), lost.warning)


func test_change_state_in_a_script_is_an_edge_that_opens_its_line():
	var enemy := Machines.enemy()
	var source := (
		'extends Node\nvar fsm\nfunc enter_state():\n\t# fsm.change_state("Die")\n'
		+ '\tfsm.change_state(&"Circle")\n'
	)
	enemy.get_node("Brain/Fight/Strike").set_script(Machines.script(source))
	await show_brain(enemy)
	var found: Array = view.chart.edges.filter(func(edge): return edge.kind == "script")
	check_equal(found.map(func(edge): return edge.to), ["Fight/Circle"])
	await double_click(at(found[0].id))
	var text: CodeEdit = EditorInterface.get_script_editor().get_current_editor().get_base_editor()
	check(text.get_line(text.get_caret_line()).contains("Circle"), "the caret is on the call")


func test_the_menu_adds_a_state_and_makes_it_the_entry():
	await show_brain(Machines.enemy())
	await choose(at("Fight"), "Add to Fight...")
	await enter("")
	await enter("Taunt")
	await check_one_step(choose.bind(at("Fight/Taunt"), "Start Here"))
	check_equal(scene.get_node("Brain/Fight").entry_state, "Taunt")
	var entries: Array = view.chart.states.filter(func(state): return state.is_entry)
	check_equal(entries.map(func(state): return state.path), ["Idle", "Fight/Taunt"])


func test_a_state_of_an_instanced_scene_takes_no_transition_that_would_be_lost():
	var inner := CustomStateMachine.new()
	inner.name = "Flee"
	Machines.state(inner, "Hide")
	var enemy := Machines.enemy()
	Machines.state(enemy.get_node("Brain"), "Flee", load(store(inner)).instantiate())
	await show_brain(enemy)
	await draw_arrow("Flee/Hide", "Idle")
	check_notice("Hide belongs to another scene")
	check(not history().has_undo())


func test_a_state_of_an_inherited_scene_is_not_deleted():
	EditorInterface.open_scene_from_path(store(Machines.enemy()), true)
	await frames()
	EditorInterface.save_scene_as("res://editor/heir.tscn", false)
	await show_open()
	await click(at("Idle"))
	await press(KEY_DELETE)
	check_notice("Idle comes from another scene")
	check(scene.has_node("Brain/Idle"))


func test_the_panel_goes_with_its_scene():
	await show_brain(Machines.enemy())
	EditorInterface.close_scene()
	await until(func(): return not dock.is_inside_tree(), 5.0)
