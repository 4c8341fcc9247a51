@tool
extends RefCounted
# The cells of the selected nav grid, baked again shortly after each edit of the scene.

signal changed

const COLORS := {
	"walls": Color(1.0, 0.32, 0.28, 0.35),
	"costly": Color(1.0, 0.78, 0.22, 0.35),
	"edges": Color(0.35, 0.78, 1.0, 0.5),
}
# Seconds without an edit before a bake, so that dragging a slider does not bake at each step.
const CALM_TIME := 0.2
# A large grid is shown around the view, anew when that has moved by this many cells.
const DRIFT := 32.0

var grid: Node
# Global points by the keys of COLORS: pairs for the edges, triangles for the rest.
var parts := {}

var _bake_in := INF
var _is_baked := false
var _middle_cell := Vector2i.ZERO


static func is_grid(node: Object) -> bool:
	return node is WitsNavGrid2D or node is WitsNavGrid3D


func show_grid(node: Node) -> void:
	grid = node
	parts = {}
	_bake_in = 0.0


func outdate() -> void:
	_bake_in = CALM_TIME


func tick(delta: float) -> void:
	if not is_instance_valid(grid) or not grid.is_inside_tree():
		return
	_bake_in -= delta
	var is_due := _bake_in <= 0.0
	if is_due:
		_bake_in = INF
		_bake()
	if not _is_baked:
		return
	var middle: Variant = _middle_of_view()
	var cell: Vector2i = grid.call(&"world_to_cell", middle)
	if is_due or cell.distance_to(_middle_cell) > DRIFT:
		_middle_cell = cell
		parts = WitsDebugDraw._outline_grid(grid, middle)
		changed.emit()


func _bake() -> void:
	# A bake that cannot work would print an error at each edit. The node's warning says why.
	var warnings: PackedStringArray = grid.call(&"_get_warnings")
	if warnings.is_empty():
		grid.call(&"bake")
	_is_baked = warnings.is_empty() and grid.call(&"is_baked")
	grid.update_configuration_warnings()
	if not _is_baked:
		parts = {}
		changed.emit()


func _middle_of_view() -> Variant:
	if grid is Node2D:
		var canvas := EditorInterface.get_editor_viewport_2d()
		return canvas.global_canvas_transform.affine_inverse() * (canvas.size / 2.0)
	var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d().global_transform
	var height := absf(camera.origin.y - (grid as Node3D).global_position.y)
	return camera.origin - camera.basis.z * height / maxf(absf(camera.basis.z.y), 0.25)
