@tool
extends "editor_case.gd"

const Machines := preload("machines.gd")


func test_searching_for_wits_lists_the_state_machine():
	# With no help cache yet, Godot reads the keywords of extensions only when they are reloaded.
	EditorInterface.get_script_editor().goto_help("class_name:Node")
	GDExtensionManager.extensions_reloaded.emit()
	EditorInterface.get_script_editor().goto_help("class_name:Node2D")
	await frames(10)
	await select(await open_new(Machines.enemy()))
	var dock := get_tree().root.find_children("*", "SceneTreeDock", true, false)[0]
	var dialog: Window = dock.find_children("*", "CreateDialog", false, false)[0]
	for button in dock.find_children("*", "Button", true, false):
		if button.tooltip_text == "Add/Create a New Node.":
			await click(middle_of(button))
	check(dialog.visible)
	for search in [["Wits", "CustomStateMachine"], ["behavior tree", "WitsSelector"]]:
		var box: LineEdit = dialog.gui_get_focus_owner()
		box.text = search[0]
		box.text_changed.emit(box.text)
		await shot("create_" + search[1])
		check(_listed(dialog).contains(search[1]), _listed(dialog))
	dialog.hide()


func _listed(dialog: Window) -> String:
	var listed := ""
	for tree in dialog.find_children("*", "Tree", true, false):
		var item: TreeItem = tree.get_root()
		while item:
			listed += item.get_text(0) + " "
			item = item.get_next_in_tree()
	return listed
