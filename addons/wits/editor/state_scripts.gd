@tool
extends Node
# Gives states a script made from the template. It never writes over a file.

const TEMPLATE_NAME := "Node/wits_state.gd"

var plugin: EditorPlugin

var _dialog: EditorFileDialog
var _state: Node


# Asks where the script of `state` should go.
func ask(state: Node) -> void:
	if _dialog == null:
		_dialog = EditorFileDialog.new()
		_dialog.add_filter("*.gd", "GDScript")
		_dialog.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE
		_dialog.disable_overwrite_warning = true
		_dialog.file_selected.connect(_on_file_selected)
		add_child(_dialog)
	_state = state
	var scene := EditorInterface.get_edited_scene_root().scene_file_path
	var folder := scene.get_base_dir() if scene else "res://"
	_dialog.title = "Script for %s (an existing file is attached unchanged)" % state.name
	_dialog.current_path = folder.path_join(String(state.name).to_snake_case() + ".gd")
	_dialog.popup_file_dialog()


# Makes the script at `path` unless it exists, attaches it and opens it.
func attach(state: Node, path: String) -> void:
	if not FileAccess.file_exists(path):
		if not _write(path, _source_for(state)):
			return
		EditorInterface.get_resource_filesystem().update_file(path)
	var script := load(path) as Script
	if script == null:
		return
	var base := script.get_instance_base_type()
	if base and not state.is_class(base):
		push_warning("Wits: %s extends %s, which %s is not." % [path, base, state.name])
		return
	var undo := plugin.get_undo_redo()
	undo.create_action("Attach State Script", UndoRedo.MERGE_DISABLE, state)
	undo.add_do_property(state, "script", script)
	undo.add_undo_property(state, "script", state.get_script())
	undo.commit_action()
	open(script)


# Copies the template to where Attach Script lists it. Only on request, because Godot then
# preselects it for every kind of node.
func install_template() -> void:
	var path := _project_template()
	if FileAccess.file_exists(path):
		print("Wits: %s exists already, and was left as it is." % path)
		return
	var folder := path.trim_suffix(TEMPLATE_NAME)
	# Templates are no valid scripts, so the editor must not scan them.
	if not DirAccess.dir_exists_absolute(folder) and not _write(folder + ".gdignore", ""):
		return
	if _write(path, _read(_own_template())):
		print("Wits: wrote %s. Edit it to change what new states start as." % path)


static func open(script: Script, line := -1) -> void:
	EditorInterface.edit_script(script, line)
	if not EditorInterface.get_editor_settings().get("text_editor/external/use_external_editor"):
		EditorInterface.set_main_screen_editor("Script")


func _on_file_selected(path: String) -> void:
	if is_instance_valid(_state) and _state.is_inside_tree():
		attach(_state, path)


func _source_for(state: Node) -> String:
	var template := _project_template()
	# With a state's hooks, an action would wait for ever to be told that it has ended.
	if state is WitsAction:
		template = _own_template("action")
	elif not FileAccess.file_exists(template):
		template = _own_template()
	var text := _read(template)
	var lines := PackedStringArray()
	for line: String in text.split("\n"):
		if not line.begins_with("# meta-"):
			lines.append(line)
	var settings := EditorInterface.get_editor_settings()
	var indent := "\t"
	if settings.get("text_editor/behavior/indent/type") == 1:
		indent = " ".repeat(settings.get("text_editor/behavior/indent/size"))
	text = "\n".join(lines).replace("_TS_", "\t").replace("\t", indent)
	text = text.replace("_CLASS_SNAKE_CASE_", String(state.name).to_snake_case())
	text = text.replace("_CLASS_", String(state.name).to_pascal_case())
	return text.replace("_BASE_", state.get_class())


func _own_template(kind := "state") -> String:
	return get_script().resource_path.get_base_dir().path_join(kind + "_template.txt")


static func _project_template() -> String:
	var folder: String = ProjectSettings.get_setting("editor/script/templates_search_path")
	return folder.path_join(TEMPLATE_NAME)


static func _read(path: String) -> String:
	return FileAccess.get_file_as_string(path).replace("\r\n", "\n")


static func _write(path: String, text: String) -> bool:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		var cause := error_string(FileAccess.get_open_error())
		push_error("Wits: cannot write %s (%s). Choose a folder that is writable." % [path, cause])
		return false
	file.store_string(text)
	return true
