@tool
extends "editor_case.gd"

const Machines := preload("machines.gd")

const TEMPLATE := "res://script_templates/Node/wits_state.gd"


func clean_up():
	DirAccess.remove_absolute(TEMPLATE)
	await super()


func test_a_new_script_has_the_four_hooks_and_undo_detaches_it():
	var state := await _attach("res://editor/fresh_state.gd")
	var script: GDScript = state.get_script()
	var methods := script.get_script_method_list().map(func(method): return method.name)
	check_equal(methods, ["enter_state", "exit_state", "process", "physics_process"])
	check(script.source_code.begins_with("extends Node\n"), script.source_code)
	check_equal(EditorInterface.get_script_editor().get_current_script(), script)
	history().undo()
	check_equal(state.get_script(), null)


func test_an_action_s_new_script_has_run_in_place_of_the_hooks_that_never_end():
	var enemy := Machines.enemy()
	Machines.state(enemy.get_node("Brain"), "Act", WitsAction.new())
	var action := (await open_new(enemy)).get_node("Brain/Act")
	find_part("state_scripts.gd").attach(action, "res://editor/fresh_action.gd")
	var methods: Array = action.get_script().get_script_method_list().map(func(it): return it.name)
	check_equal(methods, ["run", "exit_state"])


func test_an_existing_file_is_attached_unchanged():
	var mine := Machines.script("extends Node\n# Mine.\n")
	var state := await _attach(mine.resource_path)
	check_equal(state.get_script(), mine)
	check_equal(FileAccess.get_file_as_string(mine.resource_path), "extends Node\n# Mine.\n")


func test_the_template_reaches_the_project_only_on_request_and_attach_script_lists_it():
	check(not FileAccess.file_exists(TEMPLATE), "starting the editor wrote nothing")
	find_part("state_scripts.gd").install_template()
	check(FileAccess.file_exists("res://script_templates/.gdignore"))
	var dialog: ScriptCreateDialog = add(ScriptCreateDialog.new())
	dialog.config("Node", "res://editor/unwritten.gd")
	dialog.popup_centered()
	await frames()
	var titles := []
	for menu in dialog.find_children("*", "OptionButton", true, false):
		titles += range(menu.item_count).map(menu.get_item_text)
	check(titles.has("Node: Wits State"), str(titles))
	dialog.hide()


func test_the_project_s_own_template_is_kept_and_used():
	var scripts := find_part("state_scripts.gd")
	scripts.install_template()
	var own := "# meta-name: Ours\r\nextends _BASE_\r\n# _CLASS_, our way.\r\n"
	FileAccess.open(TEMPLATE, FileAccess.WRITE).store_string(own)
	scripts.install_template()
	check_equal(FileAccess.get_file_as_string(TEMPLATE), own)
	var state := await _attach("res://editor/own_state.gd")
	check_equal(state.get_script().source_code, "extends Node\n# Idle, our way.\n")


## Goes through the file dialog.
func _attach(path: String) -> Node:
	var state := (await open_new(Machines.enemy())).get_node("Brain/Idle")
	var scripts := find_part("state_scripts.gd")
	scripts.ask(state)
	await frames()
	var dialog: EditorFileDialog = scripts.get_child(0)
	check_equal(dialog.current_path, "res://editor/idle.gd")
	dialog.current_path = path
	dialog.get_ok_button().pressed.emit()
	await frames(6)
	return state
