@tool
extends RefCounted
# Keeps the edited scene's node paths and animation tracks true while the panel renames or moves
# nodes, as the Scene dock does for its own edits. Make one before the edit.

const WitsStep := preload("../step.gd")

# Each is {base, target, path}, with a `property` of the base, or an `animation` and its `track`.
var _links: Array[Dictionary] = []


func _init() -> void:
	for node: Node in WitsStep.branch_of(EditorInterface.get_edited_scene_root()):
		if not WitsStep.is_editable(node):
			continue
		for property: Dictionary in node.get_property_list():
			if property.type == TYPE_NODE_PATH and property.usage & PROPERTY_USAGE_STORAGE:
				_note(node, node.get(property.name), {"property": property.name})
		if node is AnimationMixer and node.has_node(node.root_node):
			_note_tracks(node)


func follow(step: WitsStep) -> void:
	for link: Dictionary in _links:
		var is_gone: bool = not (link.base.is_inside_tree() and link.target.is_inside_tree())
		if is_gone or link.base.get_node_or_null(link.path) == link.target:
			continue
		var path := String(link.base.get_path_to(link.target))
		if link.path.get_subname_count():
			path += ":" + link.path.get_concatenated_subnames()
		if "property" in link:
			step.assign(link.base, link.property, NodePath(path))
		else:
			step.assign(link.animation, "tracks/%d/path" % link.track, NodePath(path))


func _note_tracks(mixer: AnimationMixer) -> void:
	for title: String in mixer.get_animation_list():
		var animation := mixer.get_animation(title)
		for track: int in animation.get_track_count():
			var place := {"animation": animation, "track": track}
			_note(mixer.get_node(mixer.root_node), animation.track_get_path(track), place)


func _note(base: Node, path: Variant, place: Dictionary) -> void:
	if path is NodePath and base.has_node(path):
		_links.append(place.merged({"base": base, "target": base.get_node(path), "path": path}))
