@tool
extends "editor_case.gd"
## Typing expressions, events and the names of values into the inspector.

const Machines := preload("machines.gd")

const GUARD := """extends CharacterBody2D
var hunger := 0
var weapon: Sprite2D
func _ready():
	$Brain.set_value("tired", true)
	$Brain.send_event("wake_up")
"""


func test_a_value_a_function_and_a_property_are_completed_and_the_edit_is_undone():
	var scene := await open_new(_guard())
	var field := await _focus(scene.get_node("Brain/Idle/ToDie"), "condition")
	await _type("dist")
	check_equal(_offered(field), ["distance"])
	await press(KEY_ENTER)
	await _type("t")
	check_equal(_offered(field).slice(0, 3), ["target", "tired", "true"])
	await shot("completion")
	await press(KEY_TAB)
	await press(KEY_END)
	await _type(" < agent.")
	check_equal(_offered(field).slice(0, 2), ["hunger", "weapon"])
	await _type("veloc")
	await press(KEY_TAB)
	await _type(".")
	check_equal(_offered(field), ["x", "y"])
	await press(KEY_DOWN)
	await press(KEY_ENTER)
	await press(KEY_ENTER)
	check_equal(scene.get_node("Brain/Idle/ToDie").condition, "distance(target) < agent.velocity.y")
	check_equal(field.mistake, {})
	while history().has_undo():
		history().undo()
	await frames(6)
	check_equal(field.editor.text, "")


func test_a_state_is_completed_and_a_choice_can_be_clicked():
	var scene := await open_new(_guard())
	var field := await _focus(scene.get_node("Brain/Idle/ToDie"), "condition")
	await _type("in_s")
	await press(KEY_ENTER)
	var row := _offered(field).find("Fight/Strike")
	await click(field.list.global_position + field.list.get_item_rect(row).get_center())
	check_equal(scene.get_node("Brain/Idle/ToDie").condition, 'in_state("Fight/Strike")')
	check(field.editor.has_focus())


func test_enter_keeps_a_whole_name_that_begins_a_longer_one():
	var guard := _guard()
	guard.get_node("Brain").initial_values = {"hp_max": 9, "hp": 1}
	var scene := await open_new(guard)
	await _focus(scene.get_node("Brain/Idle/ToDie"), "condition")
	await _type("hp")
	await press(KEY_ENTER)
	check_equal(scene.get_node("Brain/Idle/ToDie").condition, "hp")


func test_a_mistake_is_underlined_while_it_is_typed():
	var scene := await open_new(_guard())
	var field := await _focus(scene.get_node("Brain/Idle/ToDie"), "condition")
	await _type("health = 0")
	check_equal(_underlined(field), ["=", true])
	check(field.message.visible and field.message.text.contains("=="), field.message.text)
	await shot("mistake")
	for wrong in [["helth > 0", "helth", false], ["1 < agent.hungr ", "hungr", false]]:
		await press(KEY_A | KEY_MASK_CTRL)
		await _type(wrong[0])
		check_equal(_underlined(field), wrong.slice(1))
	await press(KEY_A | KEY_MASK_CTRL)
	await _type("haelth ")
	check(field.message.text.contains('Did you mean "health"?'), field.message.text)
	await press(KEY_A | KEY_MASK_CTRL)
	await _type("health > 0")
	check(not field.message.visible)


func test_each_kind_of_text_is_read_by_its_own_rules():
	var guard := _guard()
	Machines.state(guard.get_node("Brain"), "Spot", WitsQuery.new())
	var scene := await open_new(guard)
	for text in [["filter", "sees(it)", ""], ["around", "it", "it"], ["effect", "health = 0", ""]]:
		var field := await _focus(scene.get_node("Brain/Spot"), text[0])
		await _type(text[1] + " ")
		check_equal(_underlined(field)[0], text[2], text[0])


func test_a_goal_of_a_planner_is_completed():
	var guard := _guard()
	Machines.state(guard.get_node("Brain"), "Plan", WitsPlanner.new()).goals = [""]
	var scene := await open_new(guard)
	await select(scene.get_node("Brain/Plan"))
	var orphans := Node.get_orphan_node_ids()
	await click(middle_of(_row("goals").find_children("*", "Button", true, false)[0]))
	var field := find_part("expressions/field.gd", _row("goals"))
	await click(middle_of(field.editor))
	await _type("tir")
	await press(KEY_ENTER)
	check_equal(scene.get_node("Brain/Plan").goals, PackedStringArray(["tired"]))
	# Godot 4.6 never frees the buttons of the unused rows of any array in the inspector.
	await select(scene)
	for id in Node.get_orphan_node_ids():
		var orphan := instance_from_id(id) as Button
		if orphan and not id in orphans and orphan.get_parent() == null:
			orphan.free()


func test_events_are_completed_for_a_transition_and_for_a_sensor():
	var scene := await open_new(_guard())
	var field := await _focus(scene.get_node("Brain/Idle/ToDie"), "event")
	await press(KEY_SPACE | KEY_MASK_CTRL)
	check_equal(_offered(field), ["spotted", "wake_up"])
	await _type("wak")
	await press(KEY_ENTER)
	check_equal(scene.get_node("Brain/Idle/ToDie").event, "wake_up")
	scene.get_node("Brain/Idle/ToDie").event = "gave_up"
	await _focus(scene.get_node("Sight"), "lost_event")
	await _type("gav")
	await press(KEY_ENTER)
	check_equal(scene.get_node("Sight").lost_event, &"gave_up")


func test_a_misspelt_event_warns_unless_a_script_elsewhere_sends_it():
	# In two parts, since this file is one of the project's scripts.
	var misspelt := "spo" + "ted"
	var scene := await open_new(_guard())
	var transition := scene.get_node("Brain/Idle/ToDie")
	var field := await _focus(transition, "event")
	await _type(misspelt)
	check_equal(_underlined(field), [misspelt, false])
	var warnings := "".join(transition._get_warnings())
	check(warnings.contains(misspelt) and warnings.contains("sends spotted"), warnings)
	Machines.script('extends Node\r\nfunc f(brain): brain.send_event(&"%s")\r\n' % misspelt)
	await until(func(): return transition._get_warnings().is_empty(), 5.0)


func test_the_warnings_of_a_large_brain_follow_an_edit():
	var guard := _guard()
	var tree := Machines.state(guard.get_node("Brain"), "Tree", WitsSelector.new())
	for index in 300:
		Machines.state(tree, "Task%d" % index, WitsAction.new()).condition = "wood > %d" % index
	var tasks := (await open_new(guard)).get_node("Brain/Tree").get_children()
	var warns := func(task): return not task._get_warnings().is_empty()
	check(tasks.all(warns))
	tasks[0].effect = "wood += 1"
	await frames(1)
	check(not tasks.any(warns))


func test_what_movers_squads_tasks_and_signals_provide_gets_no_warning():
	var guard := _guard()
	var brain := guard.get_node("Brain")
	var mover := Machines.state(guard, "Mover", WitsMover2D.new())
	mover.state_machine = brain
	mover.stuck_event = "no" + "_headway"
	var task := Machines.state(brain, "Act", WitsAction.new())
	var transitions := [
		Machines.transition(brain, "Idle", {"event": mover.stuck_event, "condition": "moving"}),
		Machines.transition(task, "Idle", {"event": "succeeded", "condition": "leader != null"})
	]
	var bell := Machines.state(guard, "Bell", Timer.new())
	bell.timeout.connect(brain.relay_event.bind("ti" + "me_up"), CONNECT_PERSIST)
	transitions.append(Machines.transition(brain, "Fight", {"event": "ti" + "me_up"}))
	var paths := transitions.map(guard.get_path_to)
	var scene := await open_new(guard)
	for path in paths:
		check_equal(Array(scene.get_node(path)._get_warnings()), [])


func _guard() -> Node:
	var plain := Machines.enemy()
	var guard := CharacterBody2D.new()
	guard.name = "Guard"
	guard.set_script(Machines.script(GUARD))
	plain.get_node("Brain").reparent(guard)
	plain.free()
	Machines.transition(guard.get_node("Brain/Idle"), "Die")
	var sight := Machines.state(guard, "Sight", WitsSightSensor2D.new())
	sight.state_machine = guard.get_node("Brain")
	sight.found_event = "spotted"
	return guard


func _row(property: String) -> EditorProperty:
	for row in EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false):
		if row.get_edited_property() == property:
			return row
	return null


func _focus(node: Node, property: String) -> Control:
	await select(node)
	for section in EditorInterface.get_inspector().find_children(
		"*", "EditorInspectorSection", true, false
	):
		section.unfold()
	await frames()
	var field := find_part("expressions/field.gd", _row(property))
	EditorInterface.get_inspector().ensure_control_visible(field)
	await frames()
	await click(middle_of(field.editor))
	return field


func _type(text: String):
	for letter in text:
		var event := InputEventKey.new()
		event.unicode = letter.unicode_at(0)
		event.pressed = true
		get_tree().root.push_input(event)
		await frames(2)


func _offered(field: Control) -> Array:
	var rows := range(field.list.item_count if field.list.visible else 0)
	return rows.map(func(row): return field.list.get_item_metadata(row).text)


## The underlined text, and whether it is an error.
func _underlined(field: Control) -> Array:
	var from: int = field.mistake.get("from", 0)
	var text: String = field.editor.text.substr(from, field.mistake.get("to", 0) - from)
	return [text, field.mistake.get("is_error")]
