extends RefCounted
# Short texts for a game's values. It runs none of the game's code, whatever the value holds.

const LONGEST := 120
const MOST_ITEMS := 8


static func of(value: Variant, depth := 0) -> String:
	var text := ""
	match typeof(value):
		TYPE_OBJECT:
			text = _of_object(value)
		TYPE_FLOAT:
			text = "%.2f" % value if absf(value) >= 0.01 and absf(value) < 1e9 else str(value)
		TYPE_VECTOR2, TYPE_VECTOR3:
			text = "%.2v" % value
		TYPE_STRING, TYPE_STRING_NAME:
			text = '"%s"' % String(value).left(LONGEST).c_escape()
		TYPE_NIL:
			text = "null"
		TYPE_DICTIONARY:
			text = "{%s}" % _of_items(value, depth)
		_:
			text = "[%s]" % _of_items(value, depth) if typeof(value) >= TYPE_ARRAY else str(value)
	return text if text.length() <= LONGEST else text.left(LONGEST) + "…"


# The scene that holds a node, and its place in that. It is the same in the editor and in the game.
static func origin_of(node: Node) -> String:
	var scene := node.owner if node.owner else node
	return "%s:%s" % [scene.scene_file_path, scene.get_path_to(node)]


static func _of_object(value: Variant) -> String:
	if not is_instance_valid(value):
		return "null" if str(value) == "<Object#null>" else "(freed)"
	return String(value.name) if value is Node and value.name else value.get_class()


static func _of_items(items: Variant, depth: int) -> String:
	var texts := PackedStringArray()
	for item: Variant in items:
		if texts.size() == MOST_ITEMS or depth == 2:
			texts.append("… %d in all" % items.size())
			break
		var after := ": " + of(items[item], depth + 1) if items is Dictionary else ""
		texts.append(of(item, depth + 1) + after)
	return ", ".join(texts)
