@tool
extends EditorExportPlugin
# Keeps this folder out of exported games. A debug build gets the game's end of the debugger.

const PROBE: Array[String] = [
	"debugger/probe.gd",
	"debugger/senses.gd",
	"debugger/values.gd",
	"debugger/words.gd",
	"graph/chart.gd",
]

var _folder: String = get_script().resource_path.get_base_dir() + "/"


func _get_name() -> String:
	# Plugins run by name, and the one for GDScript would otherwise take the scripts first.
	return "Addon Wits"


# No scene depends on these scripts, so an export of chosen scenes would never come to them.
func _export_begin(_features: PackedStringArray, is_debug: bool, _to: String, _flags: int) -> void:
	if is_debug:
		for file: String in PROBE:
			add_file(_folder + file, FileAccess.get_file_as_bytes(_folder + file), false)


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if path.begins_with(_folder):
		skip()
