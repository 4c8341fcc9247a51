@tool
extends RefCounted
# What can be added to a brain: the built-in kinds, and the project's own scripts and branches.
# An entry is {title, class, kind, hint}, and may have `settings` and a file's `path`.

const WitsChart := preload("chart.gd")

# The title, class, kind, hint and settings of each.
const BUILT_IN := [
	["State", "Node", "state", "Lasts until a transition leaves it"],
	["Machine", "CustomStateMachine", "machine", "A state with states of its own"],
	["Action", "WitsAction", "action", "Walks, animates, calls a script or waits"],
	["Selector", "WitsSelector", "selector", "Behavior tree: the first child that can run"],
	["Sequence", "WitsSequence", "sequence", "Behavior tree: each child in order"],
	["Parallel", "WitsParallel", "parallel", "Behavior tree: all children at once"],
	["Utility", "WitsSelector", "utility", "Utility AI: the best score", {"pick": 1}],
	["Random", "WitsSelector", "random", "A random child, weighted by score", {"pick": 2}],
	["Planner", "WitsPlanner", "planner", "GOAP: finds the actions that reach a goal"],
	["Query", "WitsQuery", "query", "Finds the best place or target"],
	["Patrol", "WitsPatrol", "patrol", "Walks a route, or wanders"],
	["Search", "WitsSearch", "search", "Looks around for a lost target"],
	["Take Cover", "WitsTakeCover", "take cover", "Hides, then runs its children"],
	["Take Turn", "WitsTakeTurn", "take turn", "Waits for its turn, then runs its children"],
	["Use Object", "WitsUseObject", "use object", "Walks to a smart object and uses it"],
	["Regions", "CustomStateMachine", "machine", "A parallel machine", {"parallel": true}],
]
# A scene's root comes after its resources, of which a branch has few.
const MOST_HEADER_LINES := 200


# States come first for a machine, and tasks for a tree.
static func list(is_for_tree: bool, must_take_children: bool) -> Array:
	var entries := []
	for row: Array in BUILT_IN:
		var entry := {"title": row[0], "class": row[1], "kind": row[2], "hint": row[3]}
		entry.settings = row[4] if row.size() > 4 else {}
		entries.append(entry)
	if is_for_tree:
		entries = entries.slice(2) + entries.slice(0, 2)
	if must_take_children:
		return entries.filter(
			func(entry: Dictionary) -> bool:
				return entry.kind == "machine" or entry["class"] in WitsChart.COMPOSITES
		)
	var open_scene := EditorInterface.get_edited_scene_root().scene_file_path
	var pattern := RegEx.create_from_string(
		'^(?:\\[node .*?type="|(?:class_name \\w+ )?extends )(\\w+)'
	)
	for path: String in find_files(["PackedScene", "GDScript"]):
		var base := _base_of(path, pattern) if path.get_extension() in ["tscn", "gd"] else ""
		if base and path != open_scene:
			var title := path.get_file().get_basename().capitalize()
			entries.append(
				{"title": title, "class": base, "kind": "own", "hint": path, "path": path}
			)
	return entries


# Null if its file does not load.
static func make(entry: Dictionary) -> Node:
	var resource: Resource = load(entry.path) if "path" in entry else null
	var node: Node
	if resource is PackedScene:
		node = resource.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	elif resource is Script or "path" not in entry:
		node = ClassDB.instantiate(entry["class"])
		node.set_script(resource)
	if node:
		node.name = entry.title.replace(" ", "")
		for property: String in entry.get("settings", {}):
			node.set(property, entry.settings[property])
	return node


# The project's files of these types, apart from those of Wits itself.
static func find_files(types: Array[String]) -> PackedStringArray:
	var paths := PackedStringArray()
	var waiting := [EditorInterface.get_resource_filesystem().get_filesystem()]
	while waiting:
		var folder: EditorFileSystemDirectory = waiting.pop_front()
		if folder == null or folder.get_path().ends_with("addons/wits/"):
			continue
		for index: int in folder.get_subdir_count():
			waiting.append(folder.get_subdir(index))
		for index: int in folder.get_file_count():
			if String(folder.get_file_type(index)) in types:
				paths.append(folder.get_file_path(index))
	return paths


# The class that a script extends or a scene starts with, if it can be part of a brain. The text is
# read, because loading every scene of a project would take far too long.
static func _base_of(path: String, pattern: RegEx) -> String:
	var file := FileAccess.open(path, FileAccess.READ)
	for count: int in MOST_HEADER_LINES if file else 0:
		var line := file.get_line().trim_prefix("\ufeff")
		var found := pattern.search(line)
		var base := found.get_string(1) if found else ""
		if ClassDB.class_exists(base) and ClassDB.can_instantiate(base):
			var is_task := ClassDB.is_parent_class(base, "WitsTask")
			return base if is_task or base in ["CustomStateMachine", "WitsState"] else ""
		if found or line.begins_with("[node ") or file.eof_reached():
			break
	return ""
