class_name SaveGame
## Saves every node of the group "saved": its place, and whatever its to_save() returns.
## A brain is one call away, in npc.gd. The rest is what any game has to write down.

static var path := "user://quicksave.dat"


static func write(level: Node) -> bool:
	var save := {}
	for node: Node in level.get_tree().get_nodes_in_group(&"saved"):
		var entry := {"scene": node.scene_file_path}
		if node is Node3D:
			entry.transform = node.transform
		if node.has_method(&"to_save"):
			entry.data = node.to_save()
		save[String(level.get_path_to(node))] = entry
	var file := FileAccess.open(path, FileAccess.WRITE)
	return file != null and file.store_var(save)


## Empty when there is no save.
static func read() -> Dictionary:
	var file := FileAccess.open(path, FileAccess.READ)
	var save: Variant = file.get_var() if file else null
	return save if save is Dictionary else {}


## Brings a fresh [param level] to where [param save] left off.
static func restore(level: Node, save: Dictionary) -> void:
	for node: Node in level.get_tree().get_nodes_in_group(&"saved"):
		if not save.has(String(level.get_path_to(node))):
			node.free()
	for place: String in save:
		var entry: Dictionary = save[place]
		var node := level.get_node_or_null(place)
		# Arrows, bombs and hearts came during play.
		if node == null:
			node = load(entry.scene).instantiate()
			node.name = place.get_file()
			level.get_node(place.get_base_dir()).add_child(node)
		if entry.has("transform"):
			node.transform = entry.transform
		if entry.has("data"):
			node.from_save(entry.data)
