@tool
extends EditorExportPlugin
# Keeps this folder out of exported games.


func _get_name() -> String:
	# Plugins run by name, and the one for GDScript would otherwise take the scripts first.
	return "Addon Wits"


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if path.begins_with(get_script().resource_path.get_base_dir() + "/"):
		skip()
