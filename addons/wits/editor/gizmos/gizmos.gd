@tool
extends Node
# The gizmos' share of the plugin, whose child this is. plugin.gd forwards its virtuals here.
# It follows the selection and the edits, and has the 2D and 3D views drawn again.

const WitsCanvasGizmos := preload("canvas_gizmos.gd")
const WitsGridPreview := preload("grid_preview.gd")
const WitsReach := preload("reach.gd")
const WitsSpatialGizmos := preload("spatial_gizmos.gd")

var plugin: EditorPlugin
var preview := WitsGridPreview.new()

var _canvas: WitsCanvasGizmos
var _spatial: WitsSpatialGizmos
# The only selected node, if there is just one.
var _selected: Node
# What the selected sensor's gizmo was drawn from. No signal tells of a drag of its parent.
var _drawn_from := []
var _is_stale := false


func _enter_tree() -> void:
	var undo := plugin.get_undo_redo()
	_canvas = WitsCanvasGizmos.new(undo)
	_spatial = WitsSpatialGizmos.new(undo, preview)
	plugin.add_node_3d_gizmo_plugin(_spatial)


func _ready() -> void:
	plugin.get_undo_redo().version_changed.connect(_on_edited)
	plugin.get_undo_redo().history_changed.connect(_on_edited)
	EditorInterface.get_inspector().property_edited.connect(_on_edited.unbind(1))
	EditorInterface.get_selection().selection_changed.connect(_on_selection_changed)
	preview.changed.connect(_redraw)


func _exit_tree() -> void:
	plugin.remove_node_3d_gizmo_plugin(_spatial)


func _process(delta: float) -> void:
	preview.tick(delta)
	var sensor := _selected_sensor()
	var shape := []
	if sensor:
		shape = WitsReach.PROPERTIES.map(sensor.get) + [sensor.get(&"global_transform")]
	if _is_stale:
		_redraw()
	elif shape != _drawn_from:
		plugin.update_overlays()
		if sensor is Node3D:
			(sensor as Node3D).update_gizmos()
	_drawn_from = shape


func handles(object: Object) -> bool:
	var node := object as Node
	return node is WitsNavGrid2D or (node != null and not _sensors(node, "2D").is_empty())


func edit(_object: Object) -> void:
	_is_stale = true


func draw_over_canvas(overlay: Control) -> void:
	if not is_instance_valid(_selected):
		return
	if preview.grid == _selected and WitsCanvasGizmos.is_on_canvas(_selected):
		_canvas.draw_grid(overlay, preview)
	for sensor in _sensors(_selected, "2D"):
		if WitsCanvasGizmos.is_on_canvas(sensor):
			_canvas.draw_sensor(overlay, sensor as Node2D, sensor == _selected)


func take_canvas_input(event: InputEvent) -> bool:
	var sensor := _selected_sensor() as Node2D
	if not WitsCanvasGizmos.is_on_canvas(sensor) or not _canvas.take_input(event, sensor):
		return false
	plugin.update_overlays()
	return true


func _on_edited() -> void:
	preview.outdate()
	_is_stale = true


func _on_selection_changed() -> void:
	var nodes := EditorInterface.get_selection().get_selected_nodes()
	_canvas.cancel()
	_selected = nodes[0] if nodes.size() == 1 else null
	preview.show_grid(_selected if WitsGridPreview.is_grid(_selected) else null)
	_is_stale = true


func _selected_sensor() -> Node:
	var lives := is_instance_valid(_selected) and _selected.is_inside_tree()
	return _selected if lives and WitsReach.has_reach(_selected) else null


func _redraw() -> void:
	_is_stale = false
	plugin.update_overlays()
	var scene := EditorInterface.get_edited_scene_root()
	if scene:
		for node: Node3D in _among(scene, "WitsNavGrid3D") + _sensors(scene, "3D"):
			node.update_gizmos()


func _sensors(top: Node, dimension: String) -> Array[Node]:
	var found: Array[Node] = []
	for kind in WitsReach.CLASSES:
		found += _among(top, kind + dimension)
	return found


func _among(top: Node, type: String) -> Array[Node]:
	var found := top.find_children("*", type)
	if top.is_class(type):
		found.append(top)
	return found
