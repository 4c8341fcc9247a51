@tool
extends "editor_case.gd"

const Machines := preload("machines.gd")

var scene: Node
var dock: Control
var view: GraphEdit


func test_selecting_a_machine_shows_its_states_and_transitions():
	await _show(Machines.enemy())
	check(view.is_visible_in_tree(), "the panel opens")
	check_equal(view.state_cards.keys(), ["Idle", "Fight", "Fight/Circle", "Fight/Strike", "Die"])
	check_equal(
		_edges(), [">Die if health <= 0", "Idle>Fight spotted", "Fight/Circle>Fight/Strike 0.5 s"]
	)
	check(view.get_state_rect("Fight").encloses(view.get_state_rect("Fight/Strike")), "nested")
	check(not view.get_state_rect("Fight").intersects(view.get_state_rect("Idle")), "apart")
	for card in view.state_cards.values():
		check(view.get_global_rect().has_point(middle_of(card)), card.key + " is in view")


func test_a_tree_shows_its_tasks_inside_each_other_from_the_top_down():
	var enemy := Machines.enemy()
	var think := Machines.state(enemy.get_node("Brain"), "Think", WitsSelector.new())
	var flee := Machines.state(think, "Flee", WitsSequence.new())
	flee.condition = "health < 30"
	Machines.state(flee, "Shout", WitsAction.new()).effect = "alarms += 1"
	Machines.state(flee, "Run", WitsAction.new())
	Machines.state(think, "Rest", WitsAction.new())
	await _show(enemy)
	check_equal(Array(view.state_cards["Think/Flee"].lines), ["Flee (sequence)", "if health < 30"])
	var paths := ["Think", "Think/Flee", "Think/Flee/Run", "Think/Rest"]
	var boxes := paths.map(view.get_state_rect)
	check(boxes[0].encloses(boxes[1]) and boxes[1].encloses(boxes[2]), "nested")
	check(boxes[1].end.y <= boxes[3].position.y, "in order")
	await drag(_at("Think/Flee/Run"), _at("Die"))
	check(_edges().has("Think/Flee/Run>Die at once"), str(_edges()))


func test_a_drag_adds_a_transition_that_undo_and_redo_take_and_give_back():
	await _show(Machines.enemy())
	var before := _saved_text()
	await drag(_at("Fight/Strike"), _at("Idle"))
	var added := scene.get_node_or_null("Brain/Fight/Strike/ToIdle")
	if not check(added is WitsTransition, "the drag added a transition"):
		return
	check_equal(added.to, "Idle")
	check_equal(EditorInterface.get_inspector().get_edited_object(), added)
	check(_edges().has("Fight/Strike>Idle at once"), str(_edges()))
	var after := _saved_text()
	check(after.contains('type="WitsTransition" parent="Brain/Fight/Strike"'), "it is saved")
	await press(KEY_Z | KEY_MASK_CTRL)
	check_equal(_edges().size(), 3)
	check_equal(_saved_text(), before)
	await press(KEY_Z | KEY_MASK_CTRL | KEY_MASK_SHIFT)
	check_equal(_edges().size(), 4)
	check_equal(_saved_text(), after)


func test_a_drag_reaches_the_right_one_of_two_states_with_one_name():
	var enemy := Machines.enemy()
	Machines.state(enemy.get_node("Brain/Fight"), "Idle")
	await _show(enemy)
	await drag(_at("Fight/Strike"), _at("Idle"))
	await drag(_at("Die"), _at("Fight/Idle"))
	check(_edges().has("Fight/Strike>Idle at once"), str(_edges()))
	check(_edges().has("Die>Fight/Idle at once"), str(_edges()))


func test_a_drag_from_any_state_puts_the_transition_under_the_machine():
	await _show(Machines.enemy())
	await drag(middle_of(view.any_cards[""]), _at("Idle"))
	check(scene.get_node_or_null("Brain/ToIdle") is WitsTransition)


func test_a_drag_to_nowhere_changes_nothing():
	await _show(Machines.enemy())
	await drag(_at("Idle"), view.get_global_rect().end - Vector2(30, 30))
	check(not history().has_undo())


func test_a_double_click_opens_the_script_and_selects_the_state():
	var enemy := Machines.enemy()
	var source := Machines.script("extends Node\n# Strikes.\n")
	enemy.get_node("Brain/Fight/Strike").set_script(source)
	await _show(enemy)
	await double_click(_at("Fight/Strike"))
	check_equal(EditorInterface.get_script_editor().get_current_script(), source)
	check(EditorInterface.get_script_editor().is_visible_in_tree(), "the script is on screen")
	check_equal(_selected(), [scene.get_node("Brain/Fight/Strike")])
	check(view.is_visible_in_tree(), "the graph stays")
	check(not history().has_undo(), "a click is no edit")


func test_the_delete_key_never_reaches_a_script():
	var enemy := Machines.enemy()
	var source := 'extends Node\nvar fsm\nfunc enter_state():\n\tfsm.change_state("Fight")\n'
	var script := Machines.script(source)
	for path in ["Idle", "Die", "Fight/Strike"]:
		enemy.get_node("Brain/" + path).set_script(script)
	await _show(enemy)
	await double_click(_at("Idle"))
	var text: CodeEdit = EditorInterface.get_script_editor().get_current_editor().get_base_editor()
	await press(KEY_DELETE)
	check(not scene.has_node("Brain/Idle"), "the state that was opened is deleted")
	await click(middle_of(text))
	check(text.has_focus(), "the user is writing")
	text.set_caret_line(0)
	await click(_at("Fight/Strike"))
	await press(KEY_DELETE)
	check(not scene.has_node("Brain/Fight/Strike"), "the state that was clicked is deleted")
	await double_click(middle_of(view.edge_cards["Die:Fight"]))
	await press(KEY_DELETE)
	check(scene.has_node("Brain/Die"), "a call in a script is nothing to delete")
	check_equal(text.text, source)


func test_the_delete_key_removes_the_clicked_state_and_undo_restores_it_whole():
	await _show(Machines.enemy())
	var before := _saved_text()
	await click(_at("Fight"))
	await press(KEY_DELETE)
	check_equal(view.state_cards.keys(), ["Idle", "Die"])
	history().undo()
	await frames()
	check_equal(_saved_text(), before)


func test_a_click_on_a_label_selects_the_transition():
	await _show(Machines.enemy())
	var transition := scene.get_node("Brain/Idle/ToFight")
	await click(middle_of(view.edge_cards["Idle/ToFight"]))
	check_equal(_selected(), [transition])


func test_the_graph_follows_edits_made_elsewhere_and_marks_mistakes():
	await _show(Machines.enemy())
	scene.get_node("Brain/Die").name = "Dead"
	await until(func(): return "Dead" in view.state_cards, 5.0)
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
	await _show(enemy)
	var found: Array = view.chart.edges.filter(func(edge): return edge.kind == "script")
	check_equal(found.map(func(edge): return edge.to), ["Fight/Circle"])
	await double_click(middle_of(view.edge_cards[found[0].id]))
	var text: CodeEdit = EditorInterface.get_script_editor().get_current_editor().get_base_editor()
	check(text.get_line(text.get_caret_line()).contains("Circle"), "the caret is on the call")


func test_the_menu_adds_a_state_and_makes_it_the_entry():
	await _show(Machines.enemy())
	await click(_at("Fight"), MOUSE_BUTTON_RIGHT)
	await _choose("Add State...")
	var dialog: AcceptDialog = dock.find_children("*", "ConfirmationDialog", false, false)[0]
	dialog.find_children("*", "LineEdit", false, false)[0].text = "Taunt"
	dialog.get_ok_button().pressed.emit()
	await frames(6)
	await click(_at("Fight/Taunt"), MOUSE_BUTTON_RIGHT)
	await _choose("Start Here")
	check_equal(scene.get_node("Brain/Fight").entry_state, "Taunt")
	var entries: Array = view.chart.states.filter(func(state): return state.is_entry)
	check_equal(entries.map(func(state): return state.path), ["Idle", "Fight/Taunt"])


func test_a_state_of_an_instanced_scene_takes_no_transition_that_would_be_lost():
	var inner := CustomStateMachine.new()
	inner.name = "Flee"
	Machines.state(inner, "Hide")
	var enemy := Machines.enemy()
	Machines.state(enemy.get_node("Brain"), "Flee", load(store(inner)).instantiate())
	await _show(enemy)
	await drag(_at("Flee/Hide"), _at("Idle"))
	check_warning("Hide belongs to another scene")
	check(not history().has_undo())


func test_a_state_of_an_inherited_scene_is_not_deleted():
	EditorInterface.open_scene_from_path(store(Machines.enemy()), true)
	await frames()
	EditorInterface.save_scene_as("res://editor/heir.tscn", false)
	await _show_open()
	await click(_at("Idle"))
	await press(KEY_DELETE)
	check_warning("Idle comes from another scene")
	check(scene.has_node("Brain/Idle"))


func test_the_panel_goes_with_its_scene():
	await _show(Machines.enemy())
	EditorInterface.close_scene()
	await until(func(): return not dock.is_inside_tree(), 5.0)


func _show(enemy: Node):
	await open_new(enemy)
	await _show_open()


func _show_open():
	scene = EditorInterface.get_edited_scene_root()
	await select(scene.get_node("Brain"))
	dock = find_part("graph/dock.gd")
	view = dock.view


func _at(path: String) -> Vector2:
	return middle_of(view.state_cards[path])


func _edges() -> Array:
	return view.chart.edges.map(func(edge): return "%s>%s %s" % [edge.from, edge.to, edge.text])


func _selected() -> Array:
	return EditorInterface.get_selection().get_selected_nodes()


func _saved_text() -> String:
	EditorInterface.save_scene_as(scene.scene_file_path, false)
	return FileAccess.get_file_as_string(scene.scene_file_path)


func _choose(title: String):
	var menu: PopupMenu = dock.find_children("*", "PopupMenu", false, false)[0]
	check(menu.visible, "the menu shows")
	menu.hide()
	for index in menu.item_count:
		if menu.get_item_text(index) == title:
			menu.index_pressed.emit(index)
	await frames(6)
