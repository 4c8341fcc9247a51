@tool
extends "panel_case.gd"
## What names a state, an event or a value follows its new name.

const SCRIPT := """extends Node
var fsm
func enter_state():
	fsm.change_state("Fight")
	fsm.send_event("spotted")
	fsm.db.health = 1
	# "Fight", "spotted" and "health" in a comment.
"""


func test_a_state_that_is_renamed_in_the_panel_keeps_what_names_it():
	await show_brain(_enemy())
	var before := corners()
	await click(at("Fight"))
	await check_one_step(
		func():
			await press(KEY_F2)
			await enter("Combat")
			await shot("renamed", dock)
			_check_listed(4)
	)
	_check_fight_is("Combat")
	check_equal(corners().Combat, before.Fight)


func test_a_state_that_is_renamed_in_the_scene_dock_keeps_what_names_it():
	await show_brain(_enemy())
	await check_one_step(
		func():
			await _rename_in_scene_dock(part("Fight"), "Combat")
			_check_listed(4)
	)
	_check_fight_is("Combat")


func test_two_renames_in_the_scene_dock_are_two_steps_while_the_panel_is_shut():
	await open_new(_enemy())
	scene = EditorInterface.get_edited_scene_root()
	await check_one_step(_rename_in_scene_dock.bind(part("Fight"), "Combat"))
	await check_one_step(_rename_in_scene_dock.bind(part("Combat"), "War"))
	await show_open()
	_check_fight_is("War")


func test_a_state_that_is_moved_in_the_scene_dock_keeps_its_arrows():
	var enemy := Machines.enemy()
	Machines.transition(enemy.get_node("Brain/Idle"), "Fight/Strike")
	await show_brain(enemy)
	await check_one_step(
		func():
			await choose(await _find_in_scene_dock(part("Fight/Strike")), "Reparent...")
			var dialog: AcceptDialog = get_tree().root.get_embedded_subwindows().back()
			var tree: Tree = dialog.find_children("*", "Tree", true, false)[0]
			tree.get_root().get_first_child().select(0)
			await click(Vector2(dialog.position) + middle_of(dialog.get_ok_button()))
	)
	check(edges().has("Idle>Strike at once"), str(edges()))
	check(edges().has("Fight/Circle>Strike after 0.5 s"), str(edges()))


func test_of_two_states_with_one_name_only_the_renamed_one_is_followed():
	var enemy := Machines.enemy()
	Machines.state(enemy.get_node("Brain/Fight"), "Idle")
	Machines.transition(enemy.get_node("Brain/Fight/Strike"), "Idle")
	Machines.transition(enemy.get_node("Brain/Die"), "Idle")
	await show_brain(enemy)
	await _rename("Fight/Idle", "Pause")
	check_equal([part("Fight/Strike/ToPause").to, part("Die/ToIdle").to], ["Pause", "Idle"])


func test_a_new_name_does_not_steal_the_arrows_of_another_state():
	var enemy := Machines.enemy()
	Machines.transition(enemy.get_node("Brain/Fight/Strike"), "Idle")
	await show_brain(enemy)
	await _rename("Fight/Circle", "Idle")
	check(edges().has("Fight/Strike>Idle at once"), str(edges()))


func test_a_taken_or_empty_name_and_escape_change_nothing():
	await show_brain(Machines.enemy())
	await _rename("Idle", "Die")
	check_notice("has a child called Die already")
	await _rename("Idle", " ")
	await press(KEY_F2)
	await type("Rest")
	await press(KEY_ESCAPE)
	check(not history().has_undo() and view.has_focus())


func test_an_event_is_renamed_in_transitions_sensors_and_connections():
	await show_brain(_enemy())
	await check_one_step(
		func():
			await choose(at("Idle/ToFight"), 'Rename Event "spotted"...')
			await enter("saw_player")
			_check_listed(5)
	)
	check_equal(part("Idle/ToFight").event, "saw_player")
	check_equal(scene.get_node("Eyes").found_event, "saw_player")
	check(saved_text().contains('binds= ["saw_player"]'), saved_text())


func test_a_value_is_renamed_where_it_is_a_value_and_nowhere_else():
	var enemy := _enemy()
	var texts := {
		"condition": "health < agent.health + max_health and mood != 'health'",
		"effect": "health += 1",
	}
	Brains.task(enemy.get_node("Brain"), "Heal", WitsAction, texts)
	await show_brain(enemy)
	await check_one_step(
		func():
			await choose(at("ToDie"), 'Rename Value "health"...')
			await type("hp")
			await shot("rename_dialog")
			await press(KEY_ENTER)
			_check_listed(6)
	)
	check_equal(part("ToDie").condition, "hp <= 0")
	check_equal(part("Heal").condition, "hp < agent.health + max_health and mood != 'health'")
	check_equal(part("Heal").effect, "hp += 1")
	check_equal(scene.get_node("Brain").initial_values, {"hp": 100})


func test_typing_after_a_click_in_the_list_of_names_gives_the_new_name():
	await show_brain(_enemy())
	await use_tool("List the events")
	var names: ItemList = dock.rename_dialog.names
	var row := names.get_item_rect(range(names.item_count).map(names.get_item_text).find("health"))
	await click(Vector2(dock.rename_dialog.position) + names.global_position + row.get_center())
	await enter("stamina")
	check_equal(part("ToDie").condition, "stamina <= 0")


func test_a_value_takes_no_name_that_an_expression_could_not_read():
	await show_brain(_enemy())
	for title in ["hit points", "and", "2fast", "a.b"]:
		await choose(at("ToDie"), 'Rename Value "health"...')
		await enter(title)
		check(dock.rename_dialog.visible, title + " is refused")
		dock.rename_dialog.hide()
	check(not history().has_undo())


func test_the_scene_dock_s_menu_renames_the_names_that_a_sensor_holds():
	await show_brain(_enemy())
	var item := await _find_in_scene_dock(scene.get_node("Eyes"))
	await choose(item, "Rename Event or Value...")
	await enter("saw_player")
	check_equal(part("Idle/ToFight").event, "saw_player")


func test_a_node_of_another_scene_is_listed_and_left_as_it_is():
	var inner := CustomStateMachine.new()
	inner.name = "Flee"
	Machines.transition(Machines.state(inner, "Hide"), "Idle")
	var enemy := Machines.enemy()
	Machines.state(enemy.get_node("Brain"), "Flee", load(store(inner)).instantiate())
	await show_brain(enemy)
	await _rename("Idle", "Rest")
	check_notice("Brain/Flee/Hide/ToIdle")
	check_equal(part("Flee/Hide/ToIdle").to, "Idle")


func test_a_scene_that_inherits_the_brain_is_listed():
	var base := store(Machines.enemy())
	EditorInterface.open_scene_from_path(base, true)
	await frames()
	scene = EditorInterface.get_edited_scene_root()
	Machines.transition(part("Die"), "Fight/Strike").owner = scene
	EditorInterface.save_scene_as("res://editor/zombie.tscn", false)
	await clean_up()
	await open(base)
	await show_open()
	await _rename("Fight/Circle", "Orbit")
	check(not str(dock.notice.mentions).contains("zombie"), "it does not name that state")
	await _rename("Fight/Strike", "Lunge")
	check_notice("zombie.tscn")
	await _click_link("zombie")
	check_equal(EditorInterface.get_edited_scene_root().scene_file_path, "res://editor/zombie.tscn")


func test_animation_tracks_and_node_paths_follow_a_renamed_or_moved_state():
	var enemy := Machines.enemy()
	var swing := Animation.new()
	swing.track_set_path(swing.add_track(Animation.TYPE_VALUE), "Brain/Fight/Strike:process_mode")
	var library := AnimationLibrary.new()
	library.add_animation("swing", swing)
	Machines.state(enemy, "Player", AnimationPlayer.new()).add_animation_library("", library)
	enemy.get_node("Brain/Die").set_script(
		Machines.script("extends Node\n@export var way: NodePath")
	)
	await show_brain(enemy)
	part("Die").way = ^"../Fight"
	await check_one_step(_rename.bind("Fight", "Combat"))
	swing = scene.get_node("Player").get_animation("swing")
	check_equal(swing.track_get_path(0), ^"Brain/Combat/Strike:process_mode")
	check_equal(part("Die").way, ^"../Combat")
	await check_one_step(drag.bind(at("Die"), at("Combat")))
	check_equal(part("Combat/Die").way, ^"..")


func test_a_listed_script_opens_at_its_line():
	await show_brain(_enemy())
	await _rename("Fight", "Combat")
	await _click_link(part("Die").get_script().resource_path.get_file())
	var text: CodeEdit = EditorInterface.get_script_editor().get_current_editor().get_base_editor()
	check(text.get_line(text.get_caret_line()).contains("change_state"), "the caret is on the call")


func _enemy() -> Node:
	var enemy := Machines.enemy()
	var brain := enemy.get_node("Brain")
	brain.entry_state = "Fight"
	brain.get_node("Die").set_script(Machines.script(SCRIPT))
	var condition := "in_state('Fight/Strike') and not in_state(\"Fight\")"
	Machines.transition(brain, "Fight/Circle", {"condition": condition})
	var eyes := Machines.state(enemy, "Eyes", WitsSightSensor2D.new())
	eyes.state_machine = brain
	eyes.found_event = "spotted"
	var timer := Machines.state(enemy, "Timer", Timer.new())
	timer.timeout.connect(brain.send_event.bind("spotted"), CONNECT_PERSIST)
	return enemy


func _rename(path: String, title: String):
	await click(at(path))
	await press(KEY_F2)
	await enter(title)


func _click_link(title: String):
	var label: RichTextLabel = dock.notice.label
	var text := label.get_parsed_text()
	var line := label.get_character_line(text.find(title))
	var start := label.get_line_range(line).x
	var before := text.substr(start, text.find(title) + 2 - start)
	var font_size := label.get_theme_font_size("normal_font_size")
	var across := label.get_theme_font("normal_font").get_string_size(before, 0, -1, font_size).x
	await click(label.global_position + Vector2(across, label.get_line_offset(line) + 8.0))


func _find_in_scene_dock(node: Node) -> Vector2:
	await select(node)
	var scene_dock := get_tree().root.find_children("*", "SceneTreeDock", true, false)[0]
	var editor := scene_dock.find_children("*", "SceneTreeEditor", true, false).filter(
		func(it): return it.is_visible_in_tree()
	)
	var tree: Tree = editor[0].find_children("*", "Tree", false, false)[0]
	var row := tree.get_item_area_rect(tree.get_next_selected(null))
	return tree.global_position + Vector2(tree.size.x / 2.0, row.get_center().y)


func _rename_in_scene_dock(node: Node, title: String):
	var row := await _find_in_scene_dock(node)
	await select(scene)
	await click(row)
	await press(KEY_F2)
	await enter(title)


func _check_fight_is(title: String):
	check_equal(part("Idle/To" + title).to, title)
	check_equal(part("ToCircle").to, title + "/Circle")
	var condition := "in_state('%s/Strike') and not in_state(\"%s\")" % [title, title]
	check_equal(part("ToCircle").condition, condition)
	check_equal(scene.get_node("Brain").entry_state, title)
	check_equal(part("Die").get_script().source_code, SCRIPT)


func _check_listed(line: int):
	var path: String = part("Die").get_script().resource_path
	check_notice("%s:%d" % [path.get_file(), line])
	var own: Array = dock.notice.mentions.filter(func(it): return it.get("path") == path)
	check_equal(own.size(), 1)
