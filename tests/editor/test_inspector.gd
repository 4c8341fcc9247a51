@tool
extends "editor_case.gd"

const Machines := preload("machines.gd")


func test_state_names_are_picked_from_dropdowns():
	var scene := await open_new(Machines.enemy())
	await select(scene.get_node("Brain"))
	check_equal(_choices("entry_state"), ["Idle", "Fight", "Fight/Circle", "Fight/Strike", "Die"])
	var transition := scene.get_node("Brain/Fight/Circle/ToStrike")
	await select(transition)
	check_equal(_choices("to"), ["Circle", "Strike", "Idle", "Fight", "Die"])
	var menu := _dropdown("to")
	menu.item_selected.emit(menu.item_count - 1)
	await frames()
	check_equal(transition.to, "Die")


func test_the_scene_dock_warns_when_a_rename_breaks_a_transition_until_it_is_undone():
	var scene := await open_new(Machines.enemy())
	check_equal(_warnings_shown(), "")
	scene.get_node("Brain/Die").name = "Dead"
	await until(func(): return _warnings_shown().contains('o state "Die"'), 5.0)
	scene.get_node("Brain/Dead").name = "Die"
	await until(func(): return _warnings_shown().is_empty(), 5.0)


func test_a_property_that_the_agent_lacks_warns_until_its_name_is_fixed():
	var enemy := Machines.enemy()
	enemy.set_script(Machines.script("extends Node2D\nconst MOST := 9\nvar hunger := 0"))
	var slip := {"condition": "agent.hungr > agent.MOST"}
	Machines.transition(enemy.get_node("Brain/Idle"), "Die", slip)
	Machines.state(enemy.get_node("Brain"), "Eat", WitsAction.new()).score = "1 + agent.scal.x"
	var scene := await open_new(enemy)
	await until(func(): return _warnings_shown().contains('"scal"'), 5.0)
	var shown := _warnings_shown().replace("\n", " ")
	check(shown.contains("column 7") and shown.contains("column 11"), shown)
	check(shown.contains('"hungr"') and not shown.contains("MOST"), shown)
	scene.get_node("Brain/Idle/ToDie").condition = "agent.hunger > agent.MOST"
	scene.get_node("Brain/Eat").score = "1 + agent.scale.x"
	await until(func(): return _warnings_shown().is_empty(), 5.0)


func test_a_condition_on_a_value_that_nothing_sets_warns_until_a_sensor_is_assigned():
	var enemy := Machines.enemy()
	var idle := enemy.get_node("Brain/Idle")
	idle.set_script(
		Machines.script('extends Node\nfunc f(fsm): fsm.db.mad = fsm.get_value("target")')
	)
	Machines.transition(idle, "Die", {"condition": "mad and target != null"})
	Machines.state(enemy, "Sight", WitsSightSensor2D.new())
	var scene := await open_new(enemy)
	await until(func(): return _warnings_shown().contains('sets "target"'), 5.0)
	check(not _warnings_shown().contains('"mad"'))
	var undo := EditorInterface.get_editor_undo_redo()
	undo.create_action("Assign")
	undo.add_do_property(scene.get_node("Sight"), "state_machine", scene.get_node("Brain"))
	undo.commit_action()
	await until(func(): return _warnings_shown().is_empty(), 5.0)


func _dropdown(property: String) -> OptionButton:
	for row in EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false):
		if row.get_edited_property() == property:
			return row.find_children("*", "OptionButton", true, false)[0]
	return null


func _choices(property: String) -> Array:
	var menu := _dropdown(property)
	return range(menu.item_count).map(menu.get_item_text).filter(func(text): return text != "")


func _warnings_shown() -> String:
	var dock := get_tree().root.find_children("*", "SceneTreeDock", true, false)[0]
	var shown := ""
	for editor in dock.find_children("*", "SceneTreeEditor", true, false):
		var item: TreeItem = editor.find_children("*", "Tree", false, false)[0].get_root()
		while item and editor.is_visible_in_tree():
			for button in item.get_button_count(0):
				if item.get_button_tooltip_text(0, button).contains("warning"):
					shown += item.get_button_tooltip_text(0, button)
			item = item.get_next_in_tree()
	return shown
