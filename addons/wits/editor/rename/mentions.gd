@tool
extends RefCounted
# Finds what names a state, an event or a value, and is not for the editor to rewrite.
# A mention is {title, text} with a script's `path` and `line`, a `scene`'s path, or a node's `id`.

const WitsCatalog := preload("../graph/catalog.gd")
const WitsNames := preload("names.gd")
const WitsStep := preload("../step.gd")

const PATTERNS := {
	"event": "[\"']NAME[\"']",
	"value": "[\"']NAME[\"']|\\bdb\\.NAME\\b",
	"state": "[\"'/]NAME[\"'/]|[$%/]NAME\\b",
}
# A script of another scene counts only where it speaks to some machine.
const CALLS := {
	"event": "(?i)(send|relay)_?event",
	"value": "(?i)[gs]et_?value|\\bdb\\b",
	"state": "(?i)(change_?|in_?|push_?active_?)state|\\bwait\\(",
}


# The edited scene's come first.
static func find(kind: String, title: String) -> Array[Dictionary]:
	var literal := "\\Q%s\\E" % title.replace("\\E", "\\E\\\\E\\Q")
	var pattern := RegEx.create_from_string(PATTERNS[kind].replace("NAME", literal))
	var found: Array[Dictionary] = []
	var read := {}
	for node: Node in WitsStep.branch_of(EditorInterface.get_edited_scene_root()):
		var script: Script = node.get_script()
		while script and script.resource_path not in read:
			read[script.resource_path] = true
			found += _in_text(script.resource_path, script.source_code, [pattern])
			script = script.get_base_script()
		if node is AnimationMixer and _has_call(node, kind, pattern):
			found.append(of_node(node, "An animation calls the machine with this name."))
		if node is WitsSquad and kind == "value" and title in node.shared_keys:
			found.append(of_node(node, "The squad shares this value among all its members."))
	var patterns: Array[RegEx] = [pattern, RegEx.create_from_string(CALLS[kind])]
	for path: String in WitsCatalog.find_files(["GDScript", "CSharpScript"]):
		if path not in read:
			found += _in_text(path, FileAccess.get_file_as_string(path), patterns)
	return found + _in_scenes(RegEx.create_from_string("(?m)^(?!\\[ext_).*\\b%s\\b" % literal))


static func of_node(node: Node, text := "It belongs to another scene.") -> Dictionary:
	var path := EditorInterface.get_edited_scene_root().get_path_to(node)
	return {"title": String(path), "text": text, "id": node.get_instance_id()}


# The scenes that inherit or instance the edited one, and have the name in their own text.
static func _in_scenes(pattern: RegEx) -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	var edited := EditorInterface.get_edited_scene_root().scene_file_path
	var is_edited := func(needed: String) -> bool:
		return needed.get_slice("::", 2) == edited or needed == edited
	for path: String in WitsCatalog.find_files(["PackedScene"]):
		if (
			path.get_extension() == "tscn"
			and Array(ResourceLoader.get_dependencies(path)).any(is_edited)
		):
			if pattern.search(FileAccess.get_file_as_string(path)):
				var text := "It is built on this scene, and has the name too."
				found.append({"title": path.get_file(), "text": text, "scene": path})
	return found


static func _in_text(path: String, source: String, patterns: Array[RegEx]) -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	var lines := source.split("\n") if patterns[0].search(source) else PackedStringArray()
	for index: int in lines.size():
		var text := lines[index].strip_edges()
		var fits := patterns.all(func(it: RegEx) -> bool: return it.search(text) != null)
		if fits and not text.begins_with("#"):
			var title := "%s:%d" % [path.get_file(), index + 1]
			found.append({"title": title, "text": text, "path": path, "line": index + 1})
	return found


static func _has_call(mixer: AnimationMixer, kind: String, pattern: RegEx) -> bool:
	for title: String in mixer.get_animation_list():
		var animation := mixer.get_animation(title)
		for track: int in animation.get_track_count():
			if animation.track_get_type(track) != Animation.TYPE_METHOD:
				continue
			for key: int in animation.track_get_key_count(track):
				var is_ours: bool = (
					animation.method_track_get_name(track, key) in WitsNames.METHODS[kind]
				)
				if is_ours and pattern.search(str(animation.method_track_get_params(track, key))):
					return true
	return false
