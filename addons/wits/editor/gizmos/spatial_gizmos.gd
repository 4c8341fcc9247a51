@tool
extends EditorNode3DGizmoPlugin
# Ranges, cones and the grid preview in the 3D view.

const WitsGridPreview := preload("grid_preview.gd")
const WitsHandle := preload("handle.gd")
const WitsReach := preload("reach.gd")

# Keeps a cone's fill from flickering in the floor.
const LIFT := Vector3(0.0, 0.02, 0.0)

var _undo: EditorUndoRedoManager
var _preview: WitsGridPreview
var _materials := {}


func _init(undo: EditorUndoRedoManager, preview: WitsGridPreview) -> void:
	_undo = undo
	_preview = preview
	create_handle_material("handles")


func _get_gizmo_name() -> String:
	return "Wits"


func _has_gizmo(node: Node3D) -> bool:
	return WitsReach.has_reach(node) or WitsGridPreview.is_grid(node)


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var node := gizmo.get_node_3d()
	if not node.is_inside_tree() or node.global_basis.determinant() == 0.0:
		return
	var to_local := node.global_transform.affine_inverse()
	if WitsReach.has_reach(node):
		_draw_reach(gizmo, to_local * WitsReach.frame_3d(node))
	elif node == _preview.grid:
		for part: String in _preview.parts:
			var points: PackedVector3Array = _preview.parts[part]
			var color: Color = WitsGridPreview.COLORS[part]
			var kind := Mesh.PRIMITIVE_LINES if part == "edges" else Mesh.PRIMITIVE_TRIANGLES
			# Wall cells lie inside the walls, and a floor may be a little above the grid.
			_add(gizmo, kind, to_local * points, _material(color, true))


func _get_handle_name(gizmo: EditorNode3DGizmo, id: int, _secondary: bool) -> String:
	return _handle(gizmo, id).property.capitalize()


func _get_handle_value(gizmo: EditorNode3DGizmo, id: int, _secondary: bool) -> Variant:
	return _handle(gizmo, id).value()


func _set_handle(
	gizmo: EditorNode3DGizmo, id: int, _secondary: bool, camera: Camera3D, pixel: Vector2
) -> void:
	var handle := _handle(gizmo, id)
	var to_view := WitsReach.frame_3d(gizmo.get_node_3d()).affine_inverse()
	var from := to_view * camera.project_ray_origin(pixel)
	var along := to_view.basis * camera.project_ray_normal(pixel)
	# An angle turns in its own plane. A length slides along X, in the plane that faces the camera.
	var normal := Vector3.RIGHT.cross(handle.opening)
	var is_length := normal == Vector3.ZERO
	if is_length:
		normal = Vector3(0.0, along.y, along.z).normalized()
	var hit: Variant = Plane(normal, 0.0).intersects_ray(from, along)
	if hit is Vector3:
		var to: Vector3 = hit
		handle.drag_to(to * Vector3.RIGHT if is_length else to, Input.is_key_pressed(KEY_CTRL))


func _commit_handle(
	gizmo: EditorNode3DGizmo, id: int, _secondary: bool, restore: Variant, cancel: bool
) -> void:
	var handle := _handle(gizmo, id)
	var before: float = restore
	if cancel:
		handle.sensor.set(handle.property, before)
	else:
		handle.commit(_undo, before)


func _handle(gizmo: EditorNode3DGizmo, id: int) -> WitsHandle:
	return WitsHandle.all_of(gizmo.get_node_3d())[id]


func _draw_reach(gizmo: EditorNode3DGizmo, frame: Transform3D) -> void:
	var sensor := gizmo.get_node_3d()
	var reach := WitsReach.new(sensor)
	var is_selected := sensor in EditorInterface.get_selection().get_selected_nodes()
	var edge := _material(Color(WitsReach.COLOR, 1.0 if is_selected else 0.4), is_selected)
	_add(gizmo, Mesh.PRIMITIVE_LINES, frame * reach.edges(), edge)
	if not is_selected:
		return
	var fill := _material(Color(WitsReach.COLOR, 0.15))
	_add(gizmo, Mesh.PRIMITIVE_TRIANGLES, frame.translated(LIFT) * reach.triangles(), fill)
	_add(gizmo, Mesh.PRIMITIVE_LINES, frame * reach.cage(), _material(Color(WitsReach.COLOR, 0.5)))
	var points := PackedVector3Array()
	for handle in WitsHandle.all_of(sensor):
		points.append(frame * handle.point)
	gizmo.add_handles(points, get_material("handles", gizmo), [])


func _add(
	gizmo: EditorNode3DGizmo, kind: Mesh.PrimitiveType, points: PackedVector3Array, look: Material
) -> void:
	if points.is_empty():
		return
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = points
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(kind, arrays)
	gizmo.add_mesh(mesh, look)


func _material(color: Color, is_on_top := false) -> Material:
	var key := [color, is_on_top]
	if key not in _materials:
		var material := StandardMaterial3D.new()
		material.albedo_color = color
		material.no_depth_test = is_on_top
		material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
		material.cull_mode = BaseMaterial3D.CULL_DISABLED
		material.disable_fog = true
		_materials[key] = material
	return _materials[key]
