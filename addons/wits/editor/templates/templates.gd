@tool
extends RefCounted
# Adds a ready-made character to the edited scene, with a nav grid if the level lacks one.

const WitsCharacters := preload("characters.gd")
const WitsStep := preload("../step.gd")

const MENU := "Add Wits Character"
# The title, the node's name and the hint of each.
const KINDS := [
	["Guard", "Guard", "Wanders, chases and strikes the player, and searches for a lost one."],
	["Platformer Walker", "Walker", "Runs, jumps and drops after the player in a 2D side view."],
	["Companion", "Companion", "Follows the player, and keeps out of the way."],
]
const GROUND_2D: Array[String] = ["StaticBody2D", "TileMapLayer", "TileMap"]
const GROUND_3D: Array[String] = ["StaticBody3D", "GridMap", "CSGShape3D"]
const FARTHEST := 200.0

var _undo: EditorUndoRedoManager


func _init(undo: EditorUndoRedoManager) -> void:
	_undo = undo


# The caller owns it. What it adds goes under the selected node.
func make_menu() -> PopupMenu:
	var menu := PopupMenu.new()
	menu.about_to_popup.connect(_fill.bind(menu))
	menu.id_pressed.connect(_on_chosen)
	_fill(menu)
	return menu


func _fill(menu: PopupMenu) -> void:
	menu.clear()
	var parent := _find_parent()
	if parent == null:
		menu.add_item("Make or open a scene first")
		menu.set_item_disabled(0, true)
		return
	var dimensions := _dimensions_at(parent)
	for is_3d: bool in dimensions:
		var suffix := "3D" if is_3d else "2D"
		var icon := EditorInterface.get_editor_theme().get_icon(
			"CharacterBody" + suffix, "EditorIcons"
		)
		for kind: int in KINDS.size():
			if not (is_3d and KINDS[kind][1] == "Walker"):
				var title: String = KINDS[kind][0] + (" " + suffix if dimensions.size() > 1 else "")
				menu.add_icon_item(icon, title, kind * 2 + int(is_3d))
				menu.set_item_tooltip(-1, KINDS[kind][2])


func _on_chosen(id: int) -> void:
	var parent := _find_parent()
	if parent:
		_add(parent, KINDS[id >> 1][1], id & 1 == 1)


func _add(parent: Node, title: String, is_3d: bool) -> void:
	var scene := EditorInterface.get_edited_scene_root()
	var grids := _find(scene, ["WitsNavGrid3D" if is_3d else "WitsNavGrid2D"])
	var has_side_view := not is_3d and grids.any(func(grid: Node) -> bool: return grid.side_view)
	var is_side_view := has_side_view or title == "Walker"
	var characters := WitsCharacters.new(is_3d, is_side_view)
	var is_companion := title == "Companion"
	var body := characters.make_companion(title) if is_companion else characters.make_enemy(title)
	var place: Variant = _middle_3d() if is_3d else _middle_2d()
	var step := WitsStep.new(_undo, "Add " + title)
	var advice := PackedStringArray()
	var has_navmesh := not is_side_view and _has_navmesh(scene, is_3d)
	if grids.is_empty() and not has_navmesh and _has_ground(scene, is_3d):
		var grid := characters.make_grid()
		if is_3d:
			grid.position = _local(scene, Vector3(0.0, place.y, 0.0))
		step.add(scene, grid, -1, [grid])
	elif is_side_view and not has_side_view:
		advice.append("It needs a WitsNavGrid2D under the level, with Side View on.")
	elif grids.is_empty() and not has_navmesh:
		advice.append("To walk round walls, it needs a nav grid or a navmesh in its level.")
	body.position = _local(parent, place)
	var others := _find(parent, [body.get_class()])
	var taken := others.map(func(other: Node) -> Variant: return other.position)
	while body.position in taken:
		body.position.x += 1.0 if is_3d else WitsCharacters.PIXELS
	# The editor gives its own built-in scripts such a path, and complains of one without.
	var script: Script = body.get_script()
	script.resource_scene_unique_id = "GDScript_" + Resource.generate_scene_unique_id()
	var file := scene.scene_file_path if scene.scene_file_path else "res://"
	script.resource_path = "%s::%s" % [file, script.resource_scene_unique_id]
	step.add(parent, body, -1, WitsStep.branch_of(body))
	step.commit()
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(body)
	if not WitsStep.branch_of(scene).any(func(it: Node) -> bool: return it.is_in_group("player")):
		advice.append('It looks for a node in the group "player", and this scene has none.')
	if advice:
		_tell("%s was added. %s" % [body.name, " ".join(advice)])


# The selected node, unless that is part of a character: a second guard goes beside the first.
static func _find_parent() -> Node:
	var scene := EditorInterface.get_edited_scene_root()
	var selected := EditorInterface.get_selection().get_selected_nodes()
	var parent: Node = selected[0] if selected else scene
	var node := parent
	while node and node != scene:
		if node is CharacterBody2D or node is CharacterBody3D or node is CustomStateMachine:
			parent = node.get_parent()
		node = node.get_parent()
	return parent


# Whether it is 3D, or both answers where nothing tells.
static func _dimensions_at(parent: Node) -> Array:
	if parent is Node2D or parent is Node3D:
		return [parent is Node3D]
	var scene := EditorInterface.get_edited_scene_root()
	var found := [false, true].filter(
		func(is_3d: bool) -> bool:
			return not _find(scene, ["Node3D" if is_3d else "Node2D"]).is_empty()
	)
	return found if found else [false, true]


static func _find(scene: Node, types: Array) -> Array:
	return WitsStep.branch_of(scene).filter(
		func(node: Node) -> bool: return types.any(node.is_class)
	)


static func _has_ground(scene: Node, is_3d: bool) -> bool:
	return _find(scene, GROUND_3D if is_3d else GROUND_2D).any(
		func(node: Node) -> bool: return node.get("use_collision") != false
	)


static func _has_navmesh(scene: Node, is_3d: bool) -> bool:
	return not _find(scene, ["NavigationRegion3D" if is_3d else "NavigationRegion2D"]).is_empty()


static func _local(parent: Node, place: Variant) -> Variant:
	var is_alike := parent is Node3D if place is Vector3 else parent is Node2D
	return parent.to_local(place) if is_alike else place


static func _middle_2d() -> Vector2:
	var view := EditorInterface.get_editor_viewport_2d()
	return (view.global_canvas_transform.affine_inverse() * (Vector2(view.size) / 2.0)).round()


# The ground in the middle of the view. Without any, it is the place at a height of 0.
static func _middle_3d() -> Vector3:
	var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
	var from := camera.global_position
	var to := from - camera.global_basis.z * FARTHEST
	var hit := _cast(camera.get_world_3d(), from, to)
	if hit and hit.normal.y < 0.7:
		from = hit.position + hit.normal
		hit = _cast(camera.get_world_3d(), from, from + Vector3.DOWN * FARTHEST)
	var place: Variant = hit.position if hit else Plane.PLANE_XZ.intersects_segment(from, to)
	return Vector3.ZERO if place == null else place.snappedf(0.01)


# The ray passes through characters.
static func _cast(world: World3D, from: Vector3, to: Vector3) -> Dictionary:
	var bodies := _find(EditorInterface.get_edited_scene_root(), ["CharacterBody3D"])
	var ray := PhysicsRayQueryParameters3D.create(from, to)
	ray.exclude = bodies.map(func(body: CharacterBody3D) -> RID: return body.get_rid())
	return world.direct_space_state.intersect_ray(ray)


static func _tell(text: String) -> void:
	print("Wits: " + text)
	# Godot 4.3 has no toaster for scripts.
	if EditorInterface.has_method("get_editor_toaster"):
		EditorInterface.call("get_editor_toaster").call("push_toast", text)
